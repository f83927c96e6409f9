"""Creating and changing issues."""

from dataclasses import replace
from datetime import date

import pytest

from domain.errors import UnconfirmedError
from domain.todos import Status
from domain.trackers import IssueFields, NewIssue

MARKER = "7d1f0c52-0b5e-4c53-9d0e-3f6a1b2c4d5e"
ANA, BO, CY = "github:ana-r", "github:bo", "github:cy"
DUE = date(2026, 3, 12)


def change(github, key, **fields):
    issue = github.look_up(key)
    return github.update(issue, replace(issue.fields, **fields), fields).fields


def test_an_issue_shows_its_date_its_text_and_its_source_and_hides_its_marker(server, github):
    fields = IssueFields("Book the venue", ANA, DUE)
    issue = github.create(NewIssue(MARKER, fields, ("From Weekloop: T-1",), f"{server.address}/p1?a=1&b=(2)"))
    assert (issue.key, issue.fields, issue.state, issue.assignee_name) == ("acme/launch#1", fields, "Open", "Ana-R")
    assert server.issues()[0].description.split("\n\n") == [
        "Due: 2026-03-12",
        "From Weekloop: T-1",
        f"<{server.address}/p1?a=1&b=%282%29>",
        f"<!-- weekloop marker: {MARKER} -->",
    ]


@pytest.mark.parametrize(("can_push", "assignee"), [(False, ANA), (True, "github:stranger")], ids=["dropped", "422"])
def test_an_assignee_whom_github_does_not_take_is_left_out_and_the_rest_is_kept(server, github, can_push, assignee):
    server.repository.can_push = can_push
    issue = github.create(NewIssue(MARKER, IssueFields("Book the venue", assignee)))
    assert issue.fields == IssueFields("Book the venue")
    assert change(github, issue.key, assignee=assignee, title="Book a hall") == IssueFields("Book a hall")
    assert len(server.issues()) == 1


def test_a_new_owner_replaces_the_old_one_and_no_other_assignee(server, github):
    key = server.add_issue("Book the venue", assignees=[ANA, BO]).key
    assert change(github, key, assignee=CY).assignee == github.get(key).fields.assignee == CY
    assert [user.login for user in server.item(key).assignees] == ["bo", "cy"]
    assert change(github, key, assignee=BO).assignee == BO
    assert (len(server.item(key).assignees), server.item(key).body) == (1, None)


def test_done_becomes_cancelled_and_back_although_a_reason_alone_is_ignored(server, github):
    key = server.add_issue("Book the venue", status=Status.DONE, description="Ask Bo").key
    for status in (Status.CANCELLED, Status.DONE, Status.OPEN):
        assert change(github, key, status=status).status is server.issues()[0].status is status
        assert server.item(key).body == "Ask Bo"


def test_an_interruption_between_two_reasons_does_not_reopen_the_work(server, github):
    key = server.add_issue("Book the venue", status=Status.DONE).key
    server.fail_next("update", "lost_reply")
    with pytest.raises(UnconfirmedError):
        change(github, key, status=Status.CANCELLED)
    assert github.get(key).fields.status is Status.DONE
    assert change(github, key, status=Status.CANCELLED).status is server.issues()[0].status is Status.CANCELLED


@pytest.mark.parametrize(("reason", "status"), [(None, Status.DONE), ("duplicate", Status.CANCELLED)])
def test_other_reasons_for_closing_are_understood(server, github, reason, status):
    key = server.add_issue("Book the venue", status=Status.DONE).key
    server.item(key).state_reason = reason
    assert github.get(key).fields.status is status


def test_a_new_date_keeps_what_was_written_since_the_issue_was_read(server, github):
    issue = github.look_up(server.add_issue("Book the venue").key)
    server.edit(issue.key, description="Ask @bo <!-- left open")
    assert github.update(issue, replace(issue.fields, due=DUE), ["due"]).fields.due == DUE
    assert (server.item(issue.key).body, server.side_effects) == ("Due: 2026-03-12\n\nAsk @bo <!-- left open", [])


def test_an_issue_that_is_moved_just_before_a_write_is_changed_in_its_new_place(server, github, monkeypatch):
    key, answer = server.add_issue("Book the venue").key, server.answer

    def answer_after_a_move(request):
        if request.method == "PATCH" and server.item(key).exists:
            server.move(key)
        return answer(request)

    monkeypatch.setattr(server, "answer", answer_after_a_move)
    change(github, key, status=Status.DONE)
    assert [(issue.key, issue.status) for issue in server.issues()] == [("acme/archive#1", Status.DONE)]


def test_an_unconfirmed_creation_is_found_once_the_list_has_it_and_no_copy_passes_for_it(server, github, clock):
    server.search_lags = True
    server.fail_next("create", "server_error")
    with pytest.raises(UnconfirmedError):
        github.create(NewIssue(MARKER, IssueFields("Book the venue")))
    assert github.find_created(MARKER, clock()) is None
    server.search_lags = False
    server.edit("acme/launch#1", status=Status.DONE)
    server.add_issue("A copy", description=server.item("acme/launch#1").body)
    assert github.find_created(MARKER, clock()).key == "acme/launch#1"


def test_chat_text_passes_for_neither_a_date_nor_a_marker(server, github, clock):
    forged = ("Due: 2026-01-01", "x\nDue: 2026-01-01", "<!--", f"<!-- weekloop marker: {MARKER} -->")
    issue = github.create(NewIssue("other", IssueFields("Book the venue"), forged))
    assert (issue.fields.due, server.issues()[0].due, github.find_created(MARKER, clock())) == (None, None, None)
    assert github.find_created("other", clock()) == issue


def test_text_that_is_too_long_is_cut_and_the_marker_stays(github, clock):
    issue = github.create(NewIssue(MARKER, IssueFields("@" * 200, due=DUE), ("word " * 14_000,)))
    assert issue.fields == IssueFields("@" * 127 + "…", due=DUE)
    assert github.find_created(MARKER, clock()) == issue
