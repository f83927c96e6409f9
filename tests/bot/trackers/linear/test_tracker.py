"""Linear's ids, states, lists, archive and trash. The people are invented."""

from dataclasses import replace
from datetime import timedelta
from uuid import NAMESPACE_URL, uuid5

import pytest

from domain.errors import RefusedError
from domain.todos import Status
from domain.trackers import IssueFields, Member
from tests.support.trackers.adapters import SOURCE, START, connect, new_issue

HOUR = timedelta(hours=1)


def with_status(linear, issue, status):
    return linear.update(issue, replace(issue.fields, status=status), ["status"])


def keys(updates):
    return {issue.key for issue in updates.issues}


@pytest.mark.parametrize("status", [200, 400])
def test_a_repeated_creation_returns_the_first_issue_as_it_is_now(server, linear, status):
    server.error_status = status
    first = linear.create(wanted := new_issue())
    server.edit(first.key, title="Send the plan")
    again = linear.create(wanted)
    assert (again.id, again.fields.title, len(server.issues())) == (wanted.marker, "Send the plan", 1)


def test_an_issue_that_was_trashed_before_its_creation_was_confirmed_is_not_made_again(server, linear):
    server.delete(linear.create(wanted := new_issue()).key)
    assert linear.find_created(wanted.marker, START).id == linear.create(wanted).id == wanted.marker
    assert server.issues() == []


def test_a_marker_that_is_no_uuid_v4_is_refused(server, linear):
    with pytest.raises(RefusedError, match="UUID"):
        linear.create(replace(new_issue(), marker=str(uuid5(NAMESPACE_URL, "T-1"))))
    assert server.issues() == []


def test_rewritten_markdown_is_no_change(server, linear):
    issue = linear.create(new_issue())
    assert server.issues()[0].description == f"[{SOURCE}](<{SOURCE}>)"
    assert linear.updates(None, START).issues == [issue]


def test_states_are_chosen_by_type_and_position_and_never_triage(linear):
    issue = linear.create(new_issue())
    assert issue.state == "Todo"
    for status, state in [(Status.DONE, "Done"), (Status.CANCELLED, "Canceled"), (Status.OPEN, "Todo")]:
        assert (issue := with_status(linear, issue, status)).state == state


@pytest.mark.parametrize(
    ("state", "status"),
    [("Triage", Status.OPEN), ("In Review", Status.OPEN), ("Released", Status.DONE), ("Duplicate", Status.CANCELLED)],
)
def test_a_state_that_means_the_status_already_is_left_alone(server, linear, state, status):
    issue = linear.look_up(server.add_issue("Send the budget", state=state).key.lower())
    assert issue.fields.status is status
    assert with_status(linear, issue, status).state == state


def test_a_team_without_a_fitting_state_is_told_to_add_one(server, linear):
    for name in ("Canceled", "Duplicate"):
        del server.teams["ENG"]["states_by_name"][name]
    with pytest.raises(RefusedError, match="no status for cancelled"):
        with_status(linear, linear.create(new_issue()), Status.CANCELLED)


def test_members_fill_several_pages_and_leave_out_apps_and_those_who_left(server, linear):
    ana = server.add_member("Ana Ruiz", "ana", "ana@example.com")
    others = {server.add_member(f"Person {number}", f"p{number}") for number in range(260)}
    server.add_member("Bo Lind", "bo", active=False)
    server.add_member("Triage bot", "bot", app=True)
    members = linear.members()
    assert {member.account for member in members} == {ana, *others}
    assert Member(ana, "Ana Ruiz", "ana", "ana@example.com") in members


def test_an_assignee_who_has_left_does_not_hold_up_the_other_fields(server, linear):
    ana, bo = server.add_member("Ana Ruiz", "ana"), server.add_member("Bo Lind", "bo", active=False)
    issue = linear.create(new_issue(assignee=ana))
    kept = linear.update(issue, IssueFields("Send the plan", bo), ["title", "assignee"])
    assert kept.fields == IssueFields("Send the plan", ana)


def test_a_poll_reads_every_page_of_tied_times_and_only_its_own_team(server, linear, clock):
    cursor = linear.updates(None, START).cursor
    clock.advance(HOUR)
    server.move(server.add_issue("Not ours").key)
    added = {server.add_issue("Task").key for _ in range(251)}
    with connect(server, project="eng") as restarted:
        assert keys(restarted.updates(cursor, START)) == added


def test_a_change_that_is_listed_late_is_found_in_the_overlap(server, linear, clock):
    old, known = server.add_issue("Old"), server.add_issue("Known")
    clock.advance(HOUR)
    server.search_lags = True
    late = server.add_issue("Late")
    clock.advance(timedelta(minutes=2))
    server.edit(known.key, title="Edited")
    updates = linear.updates(None, START)
    assert keys(updates) == {old.key, known.key}
    server.search_lags = False
    assert keys(linear.updates(updates.cursor, START)) == {known.key, late.key}


def test_a_poll_finds_archiving_and_trashing_which_leave_the_update_time_alone(server, linear, clock):
    archived, trashed = linear.create(new_issue()), linear.create(new_issue())
    clock.advance(HOUR)
    newest = linear.create(new_issue())
    cursor = linear.updates(None, START).cursor
    clock.advance(HOUR)
    server.archive(archived.key)
    server.delete(trashed.key)
    updates = linear.updates(cursor, START)
    assert (keys(updates), updates.deleted) == ({archived.key, newest.key}, [trashed.id])
    assert linear.recheck([archived.id]) == {archived.id: archived}


def test_an_issue_that_is_gone_for_good_is_found_only_by_rechecking(server, linear):
    gone, kept = linear.create(new_issue()), linear.create(new_issue())
    server.purge(gone.key)
    assert linear.updates(None, START).deleted == []
    assert linear.recheck([gone.id, kept.id]) == {gone.id: None, kept.id: kept}
    with pytest.raises(RefusedError, match="Could not find"):
        linear.update(gone, IssueFields("Send the plan"), ["title"])


def test_an_old_key_finds_a_moved_issue_and_what_is_no_key_finds_nothing(server, linear):
    issue = linear.create(new_issue())
    server.move(issue.key)
    moved = linear.look_up(issue.key)
    assert (moved.id, moved.key) == (issue.id, "OPS-1")
    assert linear.look_up("acme/launch#26") is None


def test_losing_access_to_the_team_is_not_taken_for_no_news_or_a_deletion(server, linear):
    issue = linear.create(new_issue())
    server.hidden_teams.add("ENG")
    for call in (lambda: linear.updates(None, START), lambda: linear.recheck([issue.id]), lambda: linear.get(issue.id)):
        with pytest.raises(RefusedError, match="no Linear team with the key ENG"):
            call()
