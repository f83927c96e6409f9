from datetime import date, time

import pytest

from domain.errors import DeclinedError
from domain.todos import Status
from pipelines.digest import review
from storage import audit
from tests.support.changes import new_todo, news_of
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, TEAM, TOM, WEI


def test_an_edit_changes_what_is_approved_and_is_kept_in_the_history(team, draft):
    values = {"title": " Send the  Q2 budget ", "owner": "tom", "due": "friday"}
    team.approve(team.review(review.edit, draft, "T-1", values))

    todo = team.ledger()["T-1"]
    assert (todo.title, todo.owner, todo.due) == ("Send the Q2 budget", TOM, date(2026, 3, 13))
    assert todo.evidence == draft.changes[0].evidence
    edited, entered = team.read(audit.history, TEAM.name, "T-1")
    assert (edited.act, edited.altered["owner"], entered.act) == ("edited", (PRIYA, TOM), "new")


def test_a_todo_whose_owner_was_cleared_is_sent_nowhere(team, draft):
    released = team.approve(team.review(review.edit, draft, "T-3", {"owner": "-"}))

    assert team.ledger()["T-3"].owner is None
    assert [sent.address.chat for sent in team.dispatches(released)] == [LAUNCH]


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
def test_a_correction_that_makes_no_sense_leaves_the_draft_alone(team, draft, act, arguments):
    with pytest.raises(DeclinedError):
        team.review(act, draft, *arguments)
    assert team.stored(draft) == draft


def test_a_dropped_todo_is_neither_stored_nor_sent_unless_put_back(team, draft):
    draft = team.review(review.drop, team.review(review.drop, draft, "T-1"), "T-3")
    released = team.approve(team.review(review.keep, draft, "T-1"))

    assert list(team.ledger()) == ["T-1", "T-2"]
    assert [sent.address.chat for sent in team.dispatches(released)] == [LAUNCH]


def test_an_added_todo_goes_where_its_owners_work_goes(team, draft):
    team.approve(team.review(review.add, draft, {"title": "Order the cake", "owner": "Wei"}))

    todo = team.ledger()["T-4"]
    assert (todo.owner, todo.sent_to) == (WEI, (DESIGN,))


def test_a_merge_joins_the_evidence_fills_blanks_and_retires_an_id(team, draft):
    merged = team.review(review.merge, draft, "T-1", "T-2")
    team.approve(team.review(review.add, merged, {"title": "Order the cake"}))

    ledger = team.ledger()
    assert list(ledger) == ["T-2", "T-3", "T-4"]
    assert (ledger["T-2"].owner, ledger["T-2"].due, len(ledger["T-2"].evidence)) == (TOM, date(2026, 3, 12), 2)


@pytest.mark.parametrize(
    ("kept", "owners", "by_each", "due", "due_time"),
    [
        ({"due": "2026-03-20"}, (TOM,), False, date(2026, 3, 20), None),
        ({"due": "2026-03-12"}, (TOM,), False, date(2026, 3, 12), time(15)),
        ({"owner": "-"}, (PRIYA, TOM), True, date(2026, 3, 12), time(15)),
    ],
)
def test_a_merge_takes_all_owners_or_none_and_a_time_only_with_its_day(
    team, draft, kept, owners, by_each, due, due_time
):
    draft = team.review(review.edit, draft, "T-1", {"co_owners": "Tom", "by_each": "yes", "due_time": "15:00"})
    draft = team.review(review.edit, draft, "T-2", kept)
    todo = team.review(review.merge, draft, "T-1", "T-2").change("T-2").after
    assert (todo.owners, todo.by_each, todo.due, todo.due_time) == (owners, by_each, due, due_time)


def test_a_merge_with_an_approved_todo_keeps_the_approved_id(team, draft):
    team.approve(draft)
    team.wait(days=1)
    second = team.draft(new_todo(team.say(TOM, "I'll repair the login hop."), "Repair the login hop"))
    with pytest.raises(DeclinedError, match="Only a new todo"):
        team.review(review.merge, second, "T-1", "T-2")
    team.approve(team.review(review.merge, second, "T-2", "T-4"))

    assert {name: len(todo.evidence) for name, todo in team.ledger().items()} == {"T-1": 1, "T-2": 2, "T-3": 1}


def test_a_correction_survives_the_next_draft(team, draft):
    corrected = team.review(review.edit, draft, "T-1", {"title": "Send the Q2 budget", "owner": "Wei"})
    team.wait(days=1)
    done = news_of(corrected.change("T-1").after, team.say(WEI, "Sent it."), status=Status.DONE)
    team.approve(team.draft(done))

    todo = team.ledger()["T-1"]
    assert (todo.title, todo.owner, todo.status) == ("Send the Q2 budget", WEI, Status.DONE)


def test_a_correction_survives_a_mended_typo_but_not_a_new_date(team):
    promise = team.say(PRIYA, "I'll send the budgte to finance by Thursday.")
    values = {"title": "Close the books", "owner": "Tom", "due": "2026-03-20"}
    team.approve(team.review(review.edit, team.draft(), "T-1", values))

    team.edit_message(promise, "I'll send the budget to finance by Thursday.")
    assert team.draft().changes == ()

    team.edit_message(promise, "I'll send the budget to finance by Friday.")
    (change,) = team.draft().changes
    assert (change.id, change.differences) == ("T-1", {"due": ("2026-03-20", "2026-03-13")})


@pytest.mark.parametrize("typed", ["#2", "T-2", "2"])
def test_the_merge_button_takes_an_id_however_it_is_typed(team, typed):
    digest = team.digest(
        new_todo(team.say(TOM, "I'll repair the login hop."), "Repair the login hop"),
        new_todo(team.say(TOM, "I'll fix the signup redirect."), "Fix the signup redirect"),
    )
    team.press(digest, "Merge", ANA, todo="T-1", values={"into": typed})
    team.press(digest, "Approve all", ANA)

    assert {name: len(todo.evidence) for name, todo in team.ledger().items()} == {"T-2": 2}
