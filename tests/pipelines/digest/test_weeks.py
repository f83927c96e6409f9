from datetime import date, timedelta

import pytest

from bot.cli.demo.script import DemoWeek
from domain.changes import ChangeKind
from domain.errors import DeclinedError
from domain.events import Chat, Event
from domain.proposals import ProposalState
from domain.todos import Status
from pipelines.core.app import TERMINAL
from pipelines.digest import review
from pipelines.ingest.importing import MAX_KEPT, import_chats, summarise_exports
from tests.support.changes import new_todo, news_of
from tests.support.sample_team import LAUNCH, MONDAY, PRIYA, TEAM, TOM, WEI

PROMISE = "I'll send the weekly report to finance by Thursday."


def test_an_export_too_big_to_keep_at_hand_is_stored_whole(team):
    heard = tuple(Event(LAUNCH, str(number), PRIYA, MONDAY, "ok") for number in range(MAX_KEPT + 1))
    found = summarise_exports([DemoWeek(MONDAY.date(), (), (Chat(LAUNCH, "launch"),), heard)], lambda _: None)

    assert found.kept is None
    assert import_chats(team.app, TEAM.name, found, [LAUNCH], lambda _: None) == len(heard)


def test_a_run_that_finds_nothing_keeps_the_revision(team, draft):
    team.wait(days=1)
    team.say(TOM, "Good morning!")
    assert team.draft() == draft


def test_a_later_draft_takes_the_waiting_one_along_without_twins(team, draft):
    draft = team.review(review.drop, draft, "T-3")
    team.wait(days=1)
    team.say(TOM, "I'll fix the signup redirect by Friday.")
    team.wait(days=1)
    team.say(WEI, "I'll book the venue for the launch party by Monday.")
    later = team.draft()

    assert [(change.id, change.kind) for change in later.changes] == [(f"T-{n}", ChangeKind.NEW) for n in (1, 2, 4)]
    assert (later.change("T-2").after.due, later.coverage.messages) == (date(2026, 3, 13), 5)
    with pytest.raises(DeclinedError, match="merged"):
        team.approve(draft)


def test_what_nobody_mentions_is_overdue_or_carried(team, draft):
    team.approve(draft)
    team.wait(days=7)
    moved = news_of(team.ledger()["T-2"], team.say(TOM, "Friday."), due=date(2026, 3, 20))
    second = team.draft(moved)
    assert team.sections(second) == {"changed": ["T-2"], "overdue": ["T-1"], "carried": ["T-3"]}

    (sent,) = team.dispatches(team.approve(second))
    assert "overdue" in sent.card.text
    assert [todo.carried for todo in team.ledger().values()] == [1, 0, 1]


def test_dropping_an_overdue_todo_spares_the_reminder_and_keeps_the_todo(team, draft):
    team.approve(draft)
    team.wait(days=7)
    done = news_of(team.ledger()["T-2"], team.say(TOM, "Fixed."), status=Status.DONE)
    released = team.approve(team.review(review.drop, team.draft(done), "T-1"))

    assert team.dispatches(released) == []
    assert team.ledger()["T-1"].is_open


def test_a_rejection_binds_the_message_and_not_the_work(team):
    promise = team.say(PRIYA, PROMISE)
    team.review(review.reject, team.draft())

    team.edit_message(promise, PROMISE.replace("Thursday", "Friday"))
    assert team.draft().state is ProposalState.QUIET

    team.wait(days=7)
    team.say(PRIYA, PROMISE)
    assert [change.id for change in team.draft().changes] == ["T-2"]


def test_a_promise_made_again_after_it_was_kept_is_a_new_todo(team):
    team.approve(team.draft(new_todo(team.say(PRIYA, PROMISE), "Send the weekly report", status=Status.DONE)))
    team.wait(days=7)
    team.say(PRIYA, PROMISE)
    assert team.sections(team.draft()) == {"new": ["T-2"]}


def restore(team, proposal):
    with team.transaction() as tx:
        return review.restore(tx, proposal, TERMINAL)


def test_what_was_dropped_can_be_restored_once_under_its_id(team, draft):
    released = team.approve(team.review(review.drop, draft, "T-2"))
    restored = restore(team, released)
    assert "T-2" not in team.ledger()

    (sent,) = team.dispatches(team.approve(restored))
    assert ("T-2" in sent.card.text, "T-1" in sent.card.text) == (True, False)
    with pytest.raises(DeclinedError, match="nothing rejected"):
        restore(team, released)


def test_a_todo_silent_for_thirty_days_is_kept_and_not_sent(team):
    old = new_todo(team.say(PRIYA, "I'll send the budget."), "Send the budget")
    team.wait(days=2)
    recent = new_todo(team.say(TOM, "I'll fix the redirect."), "Fix the redirect")
    draft = team.draft(old, recent, until=MONDAY + timedelta(days=31))
    assert team.sections(draft) == {"new": ["T-2"], "old": ["T-1"]}

    team.approve(draft)
    assert [bool(todo.sent_to) for todo in team.ledger().values()] == [False, True]
