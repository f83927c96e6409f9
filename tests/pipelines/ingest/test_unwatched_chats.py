"""What is stored of a chat that is taken out of `watch`."""

import pytest

from pipelines.privacy import retention
from storage import conversations, events
from storage.conversations import MessageFilter
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM


@pytest.fixture
def promise(team):
    team.say(TOM, "I'll book the venue by Friday.")
    return team.say(PRIYA, "I'll send the severance letter by tomorrow.", chat=DESIGN)


def test_it_reaches_no_draft_early_card_digest_search_or_tool(team, promise):
    team.follow()
    assert "severance" in team.ask(ANA, "list", chat=REVIEW).text
    team.configure(watch=(LAUNCH,))
    before = len(team.posts)

    team.follow(minutes=30)
    team.ask(ANA, "list", chat=REVIEW)
    team.ask(ANA, "search letter", chat=REVIEW)
    team.press(team.digest(), "Approve all", ANA)

    assert not [post.text for post in team.posts[before:] if "severance" in post.text]
    assert [todo.title for todo in team.ledger().values()] == ["Book the venue"]
    assert not team.read(conversations.latest, "launch", MessageFilter(chats=[DESIGN]), 10)
    assert not team.read(conversations.thread_of, "launch", promise)


def test_a_change_that_waits_already_is_not_approved_with_the_rest(team, promise):
    card = team.digest()
    team.configure(watch=(LAUNCH,))
    team.run_jobs()
    assert "no longer watched" in card.text
    team.press(card, "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Book the venue"]


def test_it_is_read_once_the_chat_is_watched_again(team, promise):
    team.configure(watch=(LAUNCH,))
    team.configure(watch=(LAUNCH, DESIGN))
    assert "severance" in team.ask(ANA, "search letter", chat=REVIEW).text
    assert "severance" in team.digest().text


def test_retention_still_removes_it(team, promise):
    team.configure(watch=(LAUNCH,))
    team.wait(days=100)
    retention.apply(team.app)
    assert [row.event.text for row in team.read(events.rows_of, "launch", [(DESIGN, promise.message)])] == [""]


def test_a_group_that_got_a_new_id_is_still_watched(team, promise):
    team.inbox.moved(DESIGN, "telegram:-1009")
    team.configure(watch=(LAUNCH, "telegram:-1009"))
    assert "severance" in team.digest().text
