import pytest

from domain.events import Attachment, Chat, Event, Modality
from domain.platforms import Heard
from pipelines.inbox import shortcut
from tests.pipelines.privacy.two_teams import ANA, LAUNCH, PRIYA, REVIEW, TOM
from tests.support.stored_text import files_holding, tables_holding

SECRET = "hunter2zebra"
WORDS = f"the password is {SECRET}"


@pytest.mark.both_databases
def test_no_kind_of_input_lets_a_secret_into_the_database(team):
    team.say(PRIYA, f"I'll move the server by Friday, {WORDS}", links=(f"https://root:{SECRET}@example.com",))
    team.say(PRIYA, "", attachments=(Attachment("F0", Modality.VOICE, transcript=f"密码是{SECRET}"),))
    team.say(PRIYA, "look", shared=[(TOM, WORDS)])
    team.upload(PRIYA, f"From the minutes: {WORDS}.")
    team.ask(ANA, f"search {WORDS}", chat=REVIEW)
    team.ask(TOM, "track this", parent=Event(LAUNCH, "old", PRIYA, team.now, f"Log in, {WORDS}"), reply_to="old")
    unstored = Event(REVIEW, "elsewhere", PRIYA, team.now, f"I'll renew the domain, {WORDS}")
    assert "domain" in shortcut.track(team.app, ANA, REVIEW, Heard(Chat(REVIEW, "review"), unstored, PRIYA)).notice
    team.run_jobs()
    digest = team.digest()
    team.press(digest, "Edit", ANA, values={"title": f"Sign in, {WORDS}"})
    team.press(digest, "Approve all", ANA)

    assert "Sign in, the password is •••••" in [todo.title for todo in team.ledger().values()]
    assert tables_holding(team.db, "•••••") >= {"events", "attachments", "readings", "requests", "todos"}
    assert (tables_holding(team.db, SECRET), files_holding(team.db, SECRET)) == (set(), set())
