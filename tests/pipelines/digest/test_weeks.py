from datetime import date

import pytest

from bot.cli.demo.script import DemoWeek
from domain.errors import DeclinedError
from domain.events import Chat, Event
from domain.proposals import ProposalState
from domain.todos import ChangeKind, Status
from pipelines.digest import review
from pipelines.ingest.importing import MAX_KEPT, import_chats, summarise_exports
from tests.support.office import LAUNCH, MONDAY, PRIYA, TEAM, TOM, WEI, new_todo, news_of

PROMISE = "I'll send the weekly report to finance by Thursday."


def test_an_export_too_big_to_keep_at_hand_is_stored_whole(office):
    heard = tuple(Event(LAUNCH, str(number), PRIYA, MONDAY, "ok") for number in range(MAX_KEPT + 1))
    found = summarise_exports([DemoWeek(MONDAY.date(), (), (Chat(LAUNCH, "launch"),), heard)], lambda _: None)

    assert found.kept is None
    assert import_chats(office.app, TEAM.name, found, [LAUNCH], lambda _: None) == len(heard)


def test_a_run_that_finds_nothing_keeps_the_revision(office, draft):
    office.hear(TOM, "Good morning!", day=1)
    assert office.digest() == draft


def test_a_later_draft_takes_the_waiting_one_along_without_twins(office, draft):
    draft = office.do(review.drop, draft, "T-3")
    office.hear(TOM, "I'll fix the signup redirect by Friday.", day=1)
    office.hear(WEI, "I'll book the venue for the launch party by Monday.", day=2)
    later = office.digest()

    assert [(change.id, change.kind) for change in later.changes] == [(f"T-{n}", ChangeKind.NEW) for n in (1, 2, 4)]
    assert (later.change("T-2").after.due, later.coverage.messages) == (date(2026, 3, 13), 5)
    with pytest.raises(DeclinedError, match="merged"):
        office.approve(draft)


def test_what_nobody_mentions_is_overdue_or_carried(office, draft):
    office.approve(draft)
    moved = news_of(office.ledger()["T-2"], office.hear(TOM, "Friday.", day=7), due=date(2026, 3, 20))
    second = office.digest(moved)
    assert office.sections(second) == {"changed": ["T-2"], "overdue": ["T-1"], "carried": ["T-3"]}

    (sent,) = office.dispatches(office.approve(second))
    assert "overdue" in sent.card.text
    assert [todo.carried for todo in office.ledger().values()] == [1, 0, 1]


def test_dropping_an_overdue_todo_spares_the_reminder_and_keeps_the_todo(office, draft):
    office.approve(draft)
    done = news_of(office.ledger()["T-2"], office.hear(TOM, "Fixed.", day=7), status=Status.DONE)
    released = office.approve(office.do(review.drop, office.digest(done), "T-1"))

    assert office.dispatches(released) == []
    assert office.ledger()["T-1"].is_open


def test_a_rejection_binds_the_message_and_not_the_work(office):
    promise = office.hear(PRIYA, PROMISE)
    office.do(review.reject, office.digest())

    office.edit_message(promise, PROMISE.replace("Thursday", "Friday"))
    assert office.digest().state is ProposalState.QUIET

    office.hear(PRIYA, PROMISE, day=7)
    assert [change.id for change in office.digest().changes] == ["T-2"]


def test_a_promise_made_again_after_it_was_kept_is_a_new_todo(office):
    office.approve(office.digest(new_todo(office.hear(PRIYA, PROMISE), "Send the weekly report", status=Status.DONE)))
    office.hear(PRIYA, PROMISE, day=7)
    assert office.sections(office.digest()) == {"new": ["T-2"]}


def test_what_was_dropped_can_be_restored_once_under_its_id(office, draft):
    released = office.approve(office.do(review.drop, draft, "T-2"))
    restored = office.restore(released)
    assert "T-2" not in office.ledger()

    (sent,) = office.dispatches(office.approve(restored))
    assert ("T-2" in sent.card.text, "T-1" in sent.card.text) == (True, False)
    with pytest.raises(DeclinedError, match="nothing rejected"):
        office.restore(released)


def test_a_todo_silent_for_thirty_days_is_kept_and_not_sent(office):
    old = new_todo(office.hear(PRIYA, "I'll send the budget."), "Send the budget")
    recent = new_todo(office.hear(TOM, "I'll fix the redirect.", day=2), "Fix the redirect")
    draft = office.digest(old, recent, until=31)
    assert office.sections(draft) == {"new": ["T-2"], "old": ["T-1"]}

    office.approve(draft)
    assert [bool(todo.sent_to) for todo in office.ledger().values()] == [False, True]
