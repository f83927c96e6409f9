from datetime import date

import pytest

from domain.errors import DeclinedError
from domain.todos import Status
from pipelines.digest import review
from storage import audit
from tests.support.office import DESIGN, LAUNCH, PRIYA, TEAM, TOM, WEI, new_todo, news_of


def test_an_edit_changes_what_is_approved_and_is_kept_in_the_history(office, draft):
    values = {"title": " Send the  Q2 budget ", "owner": "tom", "due": "friday"}
    office.approve(office.do(review.edit, draft, "T-1", values))

    todo = office.ledger()["T-1"]
    assert (todo.title, todo.owner, todo.due) == ("Send the Q2 budget", TOM, date(2026, 3, 13))
    assert todo.evidence == draft.changes[0].evidence
    edited, entered = office.read(audit.history, TEAM.name, "T-1")
    assert (edited.act, edited.altered["owner"], entered.act) == ("edited", (PRIYA, TOM), "new")


def test_a_todo_whose_owner_was_cleared_is_sent_nowhere(office, draft):
    released = office.approve(office.do(review.edit, draft, "T-3", {"owner": "-"}))

    assert office.ledger()["T-3"].owner is None
    assert [sent.address.chat for sent in office.dispatches(released)] == [LAUNCH]


@pytest.mark.parametrize(
    ("act", "arguments"),
    [
        (review.edit, ("T-1", {"title": " "})),
        (review.edit, ("T-1", {"title": "x" * 121})),
        (review.edit, ("T-1", {"title": "Fine", "owner": "Bob"})),
        (review.edit, ("T-1", {"due": "2026-02-30"})),
        (review.edit, ("T-9", {"title": "Fine"})),
        (review.add, ({"owner": "Tom"},)),
        (review.drop, ("T-9",)),
        (review.keep, ("T-9",)),
        (review.merge, ("T-1", "T-1")),
        (review.merge, ("T-1", "T-9")),
    ],
)
def test_a_correction_that_makes_no_sense_leaves_the_draft_alone(office, draft, act, arguments):
    with pytest.raises(DeclinedError):
        office.do(act, draft, *arguments)
    assert office.stored(draft) == draft


def test_a_dropped_todo_is_neither_stored_nor_sent_unless_put_back(office, draft):
    draft = office.do(review.drop, office.do(review.drop, draft, "T-1"), "T-3")
    released = office.approve(office.do(review.keep, draft, "T-1"))

    assert list(office.ledger()) == ["T-1", "T-2"]
    assert [sent.address.chat for sent in office.dispatches(released)] == [LAUNCH]


def test_an_added_todo_goes_where_its_owners_work_goes(office, draft):
    office.approve(office.do(review.add, draft, {"title": "Order the cake", "owner": "Wei"}))

    todo = office.ledger()["T-4"]
    assert (todo.owner, todo.sent_to) == (WEI, (DESIGN,))


def test_a_merge_joins_the_evidence_fills_blanks_and_retires_an_id(office, draft):
    merged = office.do(review.merge, draft, "T-1", "T-2")
    office.approve(office.do(review.add, merged, {"title": "Order the cake"}))

    ledger = office.ledger()
    assert list(ledger) == ["T-2", "T-3", "T-4"]
    assert (ledger["T-2"].owner, ledger["T-2"].due, len(ledger["T-2"].evidence)) == (TOM, date(2026, 3, 12), 2)


def test_a_merge_with_an_approved_todo_keeps_the_approved_id(office, draft):
    office.approve(draft)
    second = office.digest(new_todo(office.hear(TOM, "I'll repair the login hop.", day=1), "Repair the login hop"))
    with pytest.raises(DeclinedError, match="Only a new todo"):
        office.do(review.merge, second, "T-1", "T-2")
    office.approve(office.do(review.merge, second, "T-2", "T-4"))

    assert {name: len(todo.evidence) for name, todo in office.ledger().items()} == {"T-1": 1, "T-2": 2, "T-3": 1}


def test_a_correction_survives_the_next_draft(office, draft):
    corrected = office.do(review.edit, draft, "T-1", {"title": "Send the Q2 budget", "owner": "Wei"})
    done = news_of(corrected.change("T-1").after, office.hear(WEI, "Sent it.", day=1), status=Status.DONE)
    office.approve(office.digest(done))

    todo = office.ledger()["T-1"]
    assert (todo.title, todo.owner, todo.status) == ("Send the Q2 budget", WEI, Status.DONE)


def test_a_correction_survives_a_mended_typo_but_not_a_new_date(office):
    promise = office.hear(PRIYA, "I'll send the budgte to finance by Thursday.")
    values = {"title": "Close the books", "owner": "Tom", "due": "2026-03-20"}
    office.approve(office.do(review.edit, office.digest(), "T-1", values))

    office.edit_message(promise, "I'll send the budget to finance by Thursday.")
    assert office.digest().changes == ()

    office.edit_message(promise, "I'll send the budget to finance by Friday.")
    (change,) = office.digest().changes
    assert (change.id, change.differences) == ("T-1", {"due": ("2026-03-20", "2026-03-13")})
