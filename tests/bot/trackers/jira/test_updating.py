from dataclasses import replace
from itertools import permutations

import pytest

from agent.language.given_up import means_given_up
from domain.errors import RefusedError, UnreachableError
from domain.todos import Status
from tests.bot.trackers.jira.samples import FRIDAY
from tests.support.trackers.jira_workflows import CHINESE, GERMAN_WITH_REVIEW, SIMPLE, USUAL, Step


@pytest.fixture
def change(server, jira):
    """Adds an issue as `before` says, and changes it through the adapter."""

    def change(before=(), **fields):
        issue = jira.look_up(server.add_issue("Book the venue", **dict(before)).key)
        return jira.update(issue, replace(issue.fields, **fields), fields)

    return change


@pytest.mark.parametrize("workflow", [USUAL, CHINESE, GERMAN_WITH_REVIEW], ids=["usual", "Chinese", "with review"])
def test_every_status_is_reached_from_every_other(server, change, workflow):
    server.workflow = workflow
    for before, after in permutations(Status, 2):
        assert change({"status": before}, status=after).fields.status is after
        assert server.issues()[-1].status is after


def test_cancelling_is_not_called_a_duplicate_and_reopening_does_not_start_the_work(server, change):
    assert server.find(change(status=Status.CANCELLED).key).resolution == "Won't Do"
    assert change({"status": Status.DONE}, status=Status.OPEN).state == "To Do"


def test_a_workflow_that_cannot_cancel_closes_the_issue(server, change):
    server.workflow = SIMPLE
    assert change(status=Status.CANCELLED).fields.status is Status.DONE
    assert change({"status": Status.DONE}, status=Status.CANCELLED).state == "Done"


def test_a_dead_end_is_reported_and_the_issue_is_put_back(server, change):
    server.workflow = replace(USUAL, steps=(Step("In Progress"), Step("To Do")))
    with pytest.raises(RefusedError, match="no way to close ENG-1 from “To Do”"):
        change(status=Status.DONE)
    assert server.find("ENG-1").status == "To Do"


def test_a_transition_that_requires_another_field_names_it(server, change):
    server.workflow = replace(USUAL, steps=(Step("In Progress"), Step("Done", requires="hours spent")))
    with pytest.raises(RefusedError, match="asks for “Hours spent”"):
        change(status=Status.DONE)
    assert server.find("ENG-1").status == "To Do"


def test_an_empty_list_of_transitions_names_the_permission(server, change):
    server.denied.add("TRANSITION_ISSUES")
    with pytest.raises(RefusedError, match="Transition Issues"):
        change(status=Status.DONE)


def test_an_issue_that_is_locked_while_closed_is_edited_while_it_is_open(server, change):
    server.locks_closed_issues = True
    assert change(title="Paint", status=Status.DONE).fields.title == "Paint"
    assert change({"status": Status.DONE}, title="Sand", status=Status.OPEN).fields.title == "Sand"


def test_fields_missing_from_the_edit_screen_do_not_hold_up_the_others(server, change):
    ana = server.add_member("Ana Ruiz", "")
    server.edit_screen = ["summary"]
    kept = change(title="Paint", assignee=ana, due=FRIDAY).fields
    assert (kept.title, kept.assignee, kept.due) == ("Paint", ana, None)
    assert change({"assignee": ana}, assignee=None).fields.assignee is None


def test_an_owner_whom_the_account_may_not_assign_is_left_out(server, change):
    server.edit_screen, server.denied = ["summary"], {"ASSIGN_ISSUES"}
    assert change(assignee=server.add_member("Ana Ruiz", "")).fields.assignee is None


def test_a_refused_title_is_reported_and_does_not_hold_up_the_closure(server, change):
    server.edit_screen = []
    with pytest.raises(RefusedError, match="'summary' cannot be set"):
        change(title="Paint", status=Status.DONE)
    assert server.issues()[0].status is Status.DONE


@pytest.mark.parametrize("fields", [{"title": "Paint"}, {"status": Status.DONE}])
def test_a_conflict_is_left_to_be_tried_again(server, change, fields):
    server.conflicts = 1
    with pytest.raises(UnreachableError, match="tried again"):
        change(**fields)
    assert (server.issues()[0].title, server.issues()[0].status) == ("Book the venue", Status.OPEN)


def test_an_archived_issue_can_be_read_but_not_changed(server, jira):
    server.find(server.add_issue("Paint").key).archived = True
    issue = jira.look_up("ENG-1")
    with pytest.raises(RefusedError, match="may not edit"):
        jira.update(issue, replace(issue.fields, title="Sand"), ["title"])


def test_the_names_of_work_that_was_given_up():
    given_up = [
        "Won’t Do",
        "🚫 Canceled",
        "Cancelled by customer",
        "Duplicate",
        "不予修复",
        "已取消",
        "Abgebrochen",
        "対応しない",
    ]
    assert all(map(means_given_up, given_up))
    assert not any(
        map(means_given_up, ["Done", "Fixed", "Closed", "Cancellation sent", "已完成", "Erledigt", "完了", ""])
    )
