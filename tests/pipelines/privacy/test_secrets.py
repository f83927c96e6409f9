import pytest

from domain.events import Attachment, Chat, Event, Modality
from domain.platforms import Heard
from pipelines.inbox import shortcut
from tests.support.house import ANA, LAUNCH, PRIYA, REVIEW, TOM, files_holding

SECRET = "hunter2zebra"
WORDS = f"the password is {SECRET}"


@pytest.mark.both_databases
def test_no_door_lets_a_secret_into_the_database(house):
    house.say(PRIYA, f"I'll move the server by Friday, {WORDS}", links=(f"https://root:{SECRET}@example.com",))
    house.say(PRIYA, "", attachments=(Attachment("F0", Modality.VOICE, transcript=f"密码是{SECRET}"),))
    house.say(PRIYA, "look", shared=[(TOM, WORDS)])
    house.upload(PRIYA, f"From the minutes: {WORDS}.")
    house.ask(ANA, f"search {WORDS}", REVIEW)
    house.ask(TOM, "track this", parent=Event(LAUNCH, "old", PRIYA, house.now, f"Log in, {WORDS}"), reply_to="old")
    unstored = Event(REVIEW, "elsewhere", PRIYA, house.now, f"I'll renew the domain, {WORDS}")
    assert "domain" in shortcut.track(house.app, ANA, REVIEW, Heard(Chat(REVIEW, "review"), unstored, PRIYA)).notice
    house.work()
    digest = house.digest()
    house.press(digest, "Edit", ANA, values={"title": f"Sign in, {WORDS}"})
    house.press(digest, "Approve all", ANA)

    assert "Sign in, the password is •••••" in house.ledger()
    assert house.tables_holding("•••••") >= {"events", "attachments", "readings", "requests", "todos"}
    assert (house.tables_holding(SECRET), files_holding(house.app.db, SECRET)) == (set(), set())
