"""Changes travel between a todo and its issue, once, on every tracker."""

from datetime import date

from domain.recurrence import Recurrence
from domain.todos import MAX_TITLE, Status
from pipelines.core.jobs import Job
from storage import audit
from tests.support.sample_team import ANA, FINANCE, PRIYA, REVIEW, TOM, WEI, march
from tests.support.trackers.fixtures import only_on, sync
from tests.support.trackers.linked import TITLE, change, dispatched, issue, linked, reminders_on_tuesday, told, writes


def test_every_field_travels_to_the_tracker_and_does_not_come_back(team, tracker):
    key = linked(team, tracker)
    change(team, title="Book @all *the*  hall #3", owner=ANA, due=march(20))
    shown = issue(tracker, key)
    assert ("hall" in shown.title, shown.assignee, shown.due) == (True, tracker.accounts[ANA], march(20))
    for status in (Status.DONE, Status.OPEN, Status.CANCELLED):
        change(team, status=status)
        assert issue(tracker, key).status is status
    todo, sent = team.todo("T-1"), len(writes(tracker))
    assert sync(team) == []
    assert (team.todo("T-1"), len(writes(tracker)), tracker.side_effects) == (todo, sent, [])
    assert {row.actor for row in team.read(audit.history, "launch", "T-1")} == {ANA}


def test_every_field_travels_from_the_tracker_in_its_name(team, tracker):
    key = linked(team, tracker)
    tracker.edit(key, title="Book the hall " * 12, due=march(20), status=Status.DONE)
    sync(team)
    todo = team.todo("T-1")
    assert (todo.title[:13], todo.due, todo.status) == ("Book the hall", march(20), Status.DONE)
    assert len(todo.title) <= MAX_TITLE
    assert f"marked as done by {tracker.settings.title}" in team.ask(TOM, "why T-1").text
    for status in (Status.OPEN, Status.CANCELLED):
        tracker.edit(key, status=status, due=None if status is Status.OPEN else date(9999, 12, 31))
        sync(team)
        assert (team.todo("T-1").status, team.todo("T-1").due) == (status, None)
    assert (writes(tracker), told(team)) == ([], "")


def test_the_tracker_wins_a_field_that_both_changed_and_the_rest_is_merged(team, tracker):
    key = linked(team, tracker, due=march(12))
    with team.jobs.held(Job.SYNC):
        change(team, due=march(16), owner=ANA)
        tracker.edit(key, due=march(20), title="Book the hall")
    sync(team)
    sync(team)
    assert (team.todo("T-1").title, team.todo("T-1").due) == ("Book the hall", march(20))
    assert (issue(tracker, key).assignee, issue(tracker, key).due) == (tracker.accounts[ANA], march(20))
    [post] = team.posts_in(REVIEW)
    assert post.text.count("wins: due Fri 20 Mar, and not due Mon 16 Mar.") == post.text.count("T-1") == 1


@only_on("linear")
def test_a_list_from_before_our_write_does_not_undo_it(team, tracker, monkeypatch):
    key = linked(team, tracker)
    adapter = team.app.tracker(team.config)
    stale = adapter.updates(None, team.now)
    assert [each.key for each in stale.issues] == [key]
    change(team, status=Status.DONE)
    monkeypatch.setattr(adapter, "updates", lambda *_: stale)
    sync(team)
    assert team.todo("T-1").status is issue(tracker, key).status is Status.DONE


def test_a_moved_issue_is_followed_and_a_deleted_one_is_reported_once(team, tracker):
    old_key = linked(team, tracker)
    key = tracker.move(old_key)
    sync(team)
    assert team.todo("T-1").issue.key == key != old_key
    tracker.edit(key, title="Book the hall")
    sync(team)
    change(team, due=march(20))
    assert (team.todo("T-1").title, issue(tracker, key).due) == ("Book the hall", march(20))
    tracker.delete(key)
    sync(team)
    change(team, due=march(23))
    sync(team)
    assert told(team).count(f"{key} was deleted") == 1
    assert team.todo("T-1").is_open
    assert team.todo("T-1").issue.deleted


@only_on("github")
def test_a_new_owner_hears_of_the_todo_only_after_a_press(team, tracker):
    team.configure_person(ANA, group=FINANCE)
    key, toms = dispatched(team, tracker, due=march(11))
    tracker.edit(key, assignee=tracker.accounts[ANA])
    [card] = sync(team)
    assert (card.chat, team.todo("T-1").owner) == (REVIEW, ANA)
    assert "has not been told" in card.text
    assert "Ana" not in toms.text
    assert reminders_on_tuesday(team) == []
    team.press(card, "Approve all", ANA)
    [hers] = team.posts_in(FINANCE)
    assert TITLE in hers.text
    assert "new" in hers.text
    assert writes(tracker) == []


@only_on("linear")
def test_one_card_asks_about_new_owners_and_follows_the_tracker(team, tracker):
    keys = [linked(team, tracker, title, None) for title in ("Book the venue", "Order the cake")]
    for key in keys:
        tracker.edit(key, assignee=tracker.accounts[TOM])
    [card] = sync(team)
    assert card.text.count("Tom Becker") == 2
    tracker.edit(keys[0], assignee=None)
    tracker.edit(keys[1], assignee=tracker.accounts[ANA])
    [note] = sync(team, minutes=5)
    assert f"Tom Becker was taken off {keys[0]}" in note.text
    team.press(card, "Approve all", ANA)
    assert [todo.owner for todo in team.ledger().values()] == [None, ANA]
    assert "Order the cake" in team.posts[-1].text
    assert "Tom" not in team.posts[-1].text


@only_on("github")
def test_an_unknown_assignee_is_left_alone_until_the_config_names_them(team, tracker):
    key, wei = linked(team, tracker), tracker.add_member("Wei Chen", "wei-c")
    tracker.edit(key, assignee=wei)
    sync(team)
    sync(team)
    assert (team.todo("T-1").owner, told(team).count(f"add {wei} to their accounts")) == (TOM, 1)
    change(team, owner=ANA)
    assert (team.todo("T-1").owner, issue(tracker, key).assignee) == (ANA, wei)
    team.configure_person(WEI, tracker_accounts=(wei,))
    sync(team)
    assert (team.todo("T-1").owner, writes(tracker)) == (WEI, [])


@only_on("jira")
def test_an_owner_without_an_account_stays_the_owner_and_is_assigned_once_they_have_one(team, tracker):
    key = linked(team, tracker)
    change(team, owner=PRIYA)
    sync(team)
    assert (team.todo("T-1").owner, issue(tracker, key).assignee) == (PRIYA, None)
    team.configure_person(PRIYA, tracker_accounts=(priya := tracker.add_member("Priya Nair", "priya-n"),))
    sync(team)
    assert issue(tracker, key).assignee == priya


@only_on("jira")
def test_a_reminder_that_is_due_before_the_next_poll_reads_the_issue_first(team, tracker):
    key, _ = dispatched(team, tracker, due=march(11))
    tracker.edit(key, status=Status.DONE)
    assert reminders_on_tuesday(team) == []
    assert team.todo("T-1").status is Status.DONE


@only_on("github")
def test_shared_todos_keep_their_other_owners(team, tracker):
    joint = linked(team, tracker, co_owners=(PRIYA,))
    group = linked(team, tracker, "Fill in the survey", co_owners=(WEI,), by_each=True)
    tracker.edit(joint, assignee=tracker.accounts[ANA])
    tracker.edit(group, assignee=tracker.accounts[ANA])
    sync(team)
    assert [todo.owners for todo in team.ledger().values()] == [(ANA, PRIYA), (TOM, WEI)]
    for member, status in ((TOM, Status.OPEN), (WEI, Status.DONE)):
        team.ask(member, "done T-2")
        assert issue(tracker, group).status is status
    tracker.edit(group, status=Status.OPEN)
    sync(team)
    assert (team.todo("T-2").status, team.todo("T-2").waiting_for) == (Status.OPEN, (TOM, WEI))


@only_on("jira")
def test_closing_a_recurring_todos_issue_opens_the_next_todo_and_reopening_withdraws_it(team, tracker):
    key = linked(team, tracker, due=march(9), repeats=Recurrence("WEEKLY", weekdays=(0,)))
    tracker.edit(key, status=Status.DONE)
    sync(team)
    assert (team.todo("T-2").due, team.todo("T-2").issue) == (march(16), None)
    tracker.edit(key, status=Status.OPEN)
    sync(team)
    assert [todo.status for todo in team.ledger().values()] == [Status.OPEN, Status.CANCELLED]
