"""One message that cannot be stored or read is counted, and costs the digest nothing else."""

import pytest

from agent.perception.classifier import Classifier
from tests.support.sample_team import ANA, LAUNCH, PRIYA, TOM

FAULTY = "I'll feed the walrus by Friday."


def fail_on(monkeypatch, words):
    frame = Classifier.frame

    def faulty(self, event, *more):
        if words in event.text:
            raise ValueError
        return frame(self, event, *more)

    monkeypatch.setattr(Classifier, "frame", faulty)


def test_a_live_message_that_was_not_stored_is_counted_once(team):
    stored = team.say(TOM, "hello")
    for message in ("lost", "lost", stored.message):
        team.inbox.skipped(LAUNCH, message)
    assert "1 malformed message was skipped" in team.digest().text
    team.inbox.skipped(LAUNCH, "lost")
    assert "malformed" not in team.digest().text


@pytest.mark.parametrize("reads_between", [False, True])
def test_messages_on_which_reading_fails_are_counted_and_the_rest_is_read(team, monkeypatch, reads_between):
    fail_on(monkeypatch, "walrus")
    for sender, text in [(TOM, FAULTY), (PRIYA, "I'll send the budget to finance by Thursday."), (TOM, "a walrus!")]:
        team.say(sender, text)
        if reads_between:
            team.follow(hours=1)
    digest = team.digest()
    assert "2 messages were skipped, because reading them failed" in digest.text
    team.press(digest, "Approve all", ANA)

    team.say(TOM, "I'll book the venue by Friday.")  # with those two as its context
    digest = team.digest()
    assert "skipped" not in digest.text
    team.press(digest, "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Send the budget to finance", "Book the venue"]


def test_a_fault_with_every_message_fails_the_digest_and_leaves_them_unread(team, monkeypatch):
    team.say(TOM, FAULTY)
    with monkeypatch.context() as patch:
        fail_on(patch, "")
        with pytest.raises(ValueError):  # noqa: PT011
            team.draft()
    assert [change.after.title for change in team.draft().changes] == ["Feed the walrus"]
