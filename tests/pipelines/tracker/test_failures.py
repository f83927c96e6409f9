"""A tracker that is down, slow to trust or refusing delays only the sync, and a kill loses nothing."""

from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import count

import pytest

from domain.errors import RefusedError
from domain.todos import Status
from pipelines.core.jobs import Job
from pipelines.tracker import syncing
from tests.support.harness import Killed
from tests.support.sample_team import LAUNCH, TOM, march
from tests.support.trackers.fixtures import only_on, sync
from tests.support.trackers.linked import change, dispatched, issue, linked, reminders_on_tuesday, state, told, writes


def test_a_pause_is_kept_across_a_restart_and_at_the_terminal(team, tracker):
    key = linked(team, tracker)
    tracker.fail_next("update", "throttled")
    change(team, status=Status.DONE)
    team.restart()
    requests = len(tracker.requests)
    sync(team, minutes=0.9)
    assert not syncing.run_pass(team.app, "launch", is_asked_for=True)
    assert len(tracker.requests) == requests
    sync(team, minutes=0.2)
    assert (issue(tracker, key).status, state(team).trouble) == (Status.DONE, None)


@only_on("github")
def test_an_outage_is_tried_less_and_less_and_holds_no_reminder(team, tracker):
    key, _ = dispatched(team, tracker, due=march(11))
    tracker.fail_next("read", "outage", times=4)
    before = len(tracker.requests)
    for _ in range(7):
        sync(team)
    assert len(tracker.requests) - before == 3  # in the minutes 1, 2 and 4
    assert [post.chat for post in reminders_on_tuesday(team)] == [LAUNCH]
    team.ask(TOM, "done T-1")
    assert f"The sync with {tracker.settings.title} is behind" in team.digest().text
    sync(team, minutes=15)
    assert issue(tracker, key).status is Status.DONE
    assert "The sync" not in team.digest().text


def test_an_expired_token_is_reported_once_and_deletes_nothing(team, tracker):
    key = linked(team, tracker)
    tracker.token_expired = True
    change(team, status=Status.DONE)
    sync(team, minutes=15)
    assert told(team).count("has stopped") == 1
    assert state(team).trouble.needs_person
    tracker.token_expired = False
    sync(team, minutes=15)
    assert (issue(tracker, key).status, state(team).trouble) == (Status.DONE, None)
    assert "deleted" not in told(team)


@only_on("jira")
def test_a_refused_field_holds_up_neither_the_closure_nor_another_issue(team, tracker, monkeypatch):
    keys, adapter = [linked(team, tracker), linked(team, tracker, "Order the cake")], team.app.tracker(team.config)

    def update(found, fields, changed, real=adapter.update):
        if "due" in changed:
            raise RefusedError("Dates are locked.")
        return real(found, fields, changed)

    with monkeypatch.context() as patch:
        patch.setattr(adapter, "update", update)
        change(team, due=march(20), status=Status.DONE)
        change(team, "T-2", status=Status.DONE)
        sync(team)
        assert [issue(tracker, key).status for key in keys] == [Status.DONE, Status.DONE]
        assert told(team).count("Dates are locked.") == 1
        assert "refuses to sync T-1." in team.digest().text
    sync(team, minutes=15)
    assert issue(tracker, keys[0]).due == march(20)
    assert "refuses" not in team.digest().text


def test_a_lost_reply_does_not_undo_what_was_done_next(team, tracker):
    key = linked(team, tracker)
    tracker.fail_next("update", "lost_reply")
    change(team, status=Status.DONE)
    change(team, status=Status.OPEN)
    assert issue(tracker, key).status is Status.DONE
    sync(team)
    assert (team.todo("T-1").status, issue(tracker, key).status, told(team)) == (Status.OPEN, Status.OPEN, "")


@only_on("linear")
def test_a_fault_of_our_own_is_recorded_and_holds_no_reminder(team, tracker, monkeypatch):
    dispatched(team, tracker, due=march(11))
    monkeypatch.setattr(team.app.tracker(team.config), "get", lambda _: {}["missing"])
    assert [post.chat for post in reminders_on_tuesday(team)] == [LAUNCH]
    assert state(team).trouble.cause == "KeyError"


def is_killed_at_commit(team, number):
    """Run a pass that dies just before its write of this number is committed, if it has so many."""
    commits = count(1)

    @contextmanager
    def write(real=team.db.write):
        with real() as session:
            yield session
            if next(commits) == number:
                raise Killed

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(team.db, "write", write)
        syncing.run_pass(team.app, "launch")
        return False
    return True


@only_on("linear")
def test_no_closure_is_lost_through_a_kill_before_any_commit(team, tracker):
    ours, theirs = linked(team, tracker), linked(team, tracker, "Order the cake")
    for number in count(1):
        status = Status.DONE if number % 2 else Status.OPEN
        team.now += timedelta(minutes=1)
        with team.jobs.held(Job.SYNC):
            change(team, status=status)
        tracker.edit(theirs, status=status)
        was_killed = is_killed_at_commit(team, number)
        team.run_jobs()
        assert [each.status for each in (issue(tracker, ours), *team.ledger().values())] == [status] * 3
        if not was_killed:
            break
    assert number > 6
    assert (len(writes(tracker)), told(team)) == (number, "")


@only_on("linear")
@pytest.mark.both_databases
def test_a_pass_that_another_overtakes_discards_what_it_had_read(team, tracker, monkeypatch):
    key, adapter = linked(team, tracker), team.app.tracker(team.config)

    def overtaken(issue_id):
        monkeypatch.delattr(adapter, "get")
        stale = adapter.get(issue_id)
        tracker.edit(key, title="Book the barn")
        assert syncing.run_pass(team.app, "launch")
        return stale

    tracker.edit(key, title="Book the hall")
    monkeypatch.setitem(vars(adapter), "get", overtaken)
    sync(team)
    assert team.todo("T-1").title == "Book the barn"
