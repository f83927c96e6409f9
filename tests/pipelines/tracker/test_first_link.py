"""What linking an existing issue does, and what a change of tracker in the config does to links."""

from dataclasses import replace

import pytest

from domain.todos import Status
from pipelines.core.jobs import Job
from tests.support.sample_team import ANA, TOM, march
from tests.support.settings import as_settings
from tests.support.trackers.fixtures import connect, only_on, server_class, sync
from tests.support.trackers.linked import TITLE, change, issue, link, linked, told, writes


@only_on("linear")
def test_linking_writes_nothing_and_the_todo_takes_only_what_it_lacks(team, tracker):
    theirs = tracker.add_issue("Venue", assignee=tracker.accounts[ANA], due=march(20))
    link(team, team.add_todo(TITLE, TOM).id, theirs.key)
    sync(team)
    todo = team.todo("T-1")
    assert (todo.title, todo.owner, todo.due, todo.issue.url) == (TITLE, TOM, march(20), theirs.url)
    link(team, team.add_todo("Order the cake", TOM).id, tracker.add_issue("Cake", status=Status.DONE).key)
    assert team.todo("T-2").status is Status.DONE
    assert "so I've closed T-2" in told(team)
    assert writes(tracker) == []


@only_on("github")
def test_a_closure_before_the_look_up_reaches_an_issue_in_another_project(team, tracker):
    key = tracker.move(tracker.add_issue("Venue").key)
    with team.jobs.held(Job.SYNC):
        link(team, team.add_todo(TITLE, TOM).id, key)
        change(team, status=Status.DONE)
    team.run_jobs()
    assert (issue(tracker, key).title, issue(tracker, key).status) == ("Venue", Status.DONE)


def test_a_key_that_is_missing_or_taken_is_reported_and_creates_nothing(team, tracker):
    taken = linked(team, tracker)
    link(team, team.add_todo("Order the cake", TOM).id, f"{taken}99")
    link(team, team.add_todo("Visit the venue", TOM).id, taken)
    sync(team)
    assert told(team).count(f"I see no issue {taken}99") == told(team).count("already linked to T-1") == 1
    assert (team.todo("T-2").issue, team.todo("T-3").issue, writes(tracker)) == (None, None, [])


@only_on("github")
def test_a_pull_request_is_not_linked(team, tracker):
    link(team, team.add_todo(TITLE, TOM).id, tracker.add_issue("Fix it", is_pull_request=True).key)
    assert team.todo("T-1").issue is None
    assert "a pull request can't be linked" in told(team)


def another_address(tracker):
    """One at which the same server shows the same issues."""
    if tracker.settings.kind == "github":
        tracker.prefix = "/api/v3"
    return tracker.address + {"github": "/api/v3", "jira": "/rest/api/3", "linear": ""}[tracker.settings.kind]


def test_links_outlast_a_change_of_project_or_of_the_apis_address(team, tracker):
    key, other = linked(team, tracker), tracker.move(tracker.add_issue("Elsewhere").key)
    project = other.partition("#")[0] if "#" in other else other.partition("-")[0]
    team.configure(tracker=replace(tracker.settings, project=project, url=another_address(tracker)))
    tracker.edit(key, status=Status.DONE)
    sync(team)
    assert (team.todo("T-1").status, told(team)) == (Status.DONE, "")


@only_on("jira")
def test_an_approved_issue_is_still_created_after_the_address_is_only_spelled_differently(team, tracker):
    with team.jobs.held(Job.SYNC):
        team.dispatch((TITLE, TOM, None))
        team.configure(tracker=replace(tracker.settings, url=f"{tracker.settings.url.upper()}/"))
    sync(team)
    assert [each.title for each in tracker.issues()] == [TITLE]


@only_on("jira")
@pytest.mark.parametrize("kind", ["linear", "jira"])
def test_links_are_suspended_while_the_config_names_another_tracker(team, tracker, kind):
    key, first = linked(team, tracker), team.config
    with server_class(kind)(lambda: team.now) as other:
        other.add_issue("Somebody else's issue, under the same key")
        connect(team, other)
        change(team, status=Status.DONE)
        sync(team)
        assert (writes(other), team.todo("T-1").title) == ([], TITLE)
        assert told(team).count("1 todo is no longer synced") == 1
    team.variables = as_settings(tracker.variables)
    team.restart()
    team.serve(first)
    sync(team)
    assert issue(tracker, key).status is Status.DONE
