"""What the Tracker interface promises, on every tracker that has a local server. The people are invented."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from domain.errors import RefusedError, ThrottledError, TokenError, UnconfirmedError, UnreachableError
from domain.todos import Status
from domain.trackers import IssueFields
from tests.support.trackers.adapters import SOURCE, START, Clock, connect, new_issue
from tests.support.trackers.fixtures import KINDS, server_class
from tests.support.trackers.server import PAUSE

DUE = date(2026, 3, 12)
LIVE_TEXT = [
    "Ask @ana-r and @acme/everyone about #26, GH-26 and ENG-1",
    "See https://linear.app/acme/profiles/ana or www.example.com",
    "**Bold** _and_ `code` ~~gone~~ [a link](https://example.com) ![](https://example.com/a.png)",
    "<b>Tags</b> &#64;ana &amp; \\@ana <!-- hidden",
    "+++ 请@安娜 看一下 :tada: [~ana] {code}",
]


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(params=KINDS)
def server(request, clock):
    with server_class(request.param)(clock) as server:
        yield server


@pytest.fixture
def tracker(server):
    with connect(server) as tracker:
        yield tracker


def existing(server, tracker, title="Send the budget", **fields):
    return tracker.look_up(server.add_issue(title, **fields).key)


def test_the_project_is_among_those_that_the_token_reaches(server, tracker):
    assert server.requests == []
    project = tracker.project()
    assert (project.key, project.has_due_dates) == (server.settings.project, True)
    assert project.key in [other.key for other in tracker.projects()]


def test_a_project_that_does_not_exist_is_refused_by_name(server):
    wrong = f"{server.settings.project}X"
    with connect(server, project=wrong) as tracker, pytest.raises(RefusedError, match=wrong):
        tracker.project()


def test_members_have_the_accounts_by_which_issues_are_assigned(server, tracker):
    ana = server.add_member("Ana Ruiz", "ana-r", "ana@example.com")
    assert ana in [member.account for member in tracker.members()]
    issue = existing(server, tracker, assignee=ana)
    assert issue.fields.assignee == ana
    assert issue.assignee_name in ("Ana Ruiz", "ana-r")


def test_a_new_issue_has_its_title_assignee_date_and_source(server, tracker):
    ana = server.add_member("Ana Ruiz", "ana-r")
    issue = tracker.create(new_issue("Send the budget", "Promised on Monday", assignee=ana, due=DUE))
    [stored] = server.issues()
    assert issue.fields == IssueFields("Send the budget", ana, DUE)
    assert (stored.key, stored.url, stored.title) == (issue.key, issue.url, "Send the budget")
    assert (stored.assignee, stored.due, stored.status) == (ana, DUE, Status.OPEN)
    assert "Promised on Monday" in stored.description
    assert SOURCE in stored.description
    assert tracker.get(issue.id) == tracker.look_up(issue.key) == issue


def test_an_assignee_who_is_not_there_gives_an_unassigned_issue(server, tracker):
    issue = tracker.create(new_issue(assignee=f"{server.settings.kind}:nobody"))
    assert issue.fields.assignee is None
    assert len(server.issues()) == 1


@pytest.mark.parametrize("fault", ["lost_reply", "server_error"])
def test_a_creation_that_was_not_confirmed_is_not_repeated_and_is_found(server, tracker, fault):
    tracker.create(new_issue())
    server.fail_next("create", fault)
    with pytest.raises(UnconfirmedError):
        tracker.create(wanted := new_issue())
    _, second = server.issues()
    assert tracker.find_created(wanted.marker, START).key == second.key
    if tracker.creates_once:
        assert tracker.create(wanted).key == second.key
        assert len(server.issues()) == 2


def test_a_creation_that_never_arrived_is_not_taken_for_another_with_its_title(server, tracker):
    tracker.create(new_issue())
    server.fail_next("create", "dropped_request")
    with pytest.raises(UnconfirmedError):
        tracker.create(wanted := new_issue())
    assert tracker.find_created(wanted.marker, START) is None


def test_chat_text_cannot_mention_link_or_format_and_a_title_reads_back(server, tracker):
    for text in LIVE_TEXT:
        issue = tracker.create(new_issue(text, text, f"# {text}\n- {text}\n\n    {text}\n---\n> {text}"))
        assert issue.fields.title == text
        assert tracker.update(issue, IssueFields(f"{text}!"), ["title"]).fields.title == f"{text}!"
    assert server.side_effects == []


@pytest.mark.parametrize("title", ["word " * 80, "@a 🎉" * 80, "Two\nlines "], ids=["long", "escaped", "lines"])
def test_a_title_that_does_not_fit_takes_a_form_that_stays(tracker, title):
    issue = tracker.create(new_issue(title))
    assert issue.fields.title.startswith(title[:3])
    assert tracker.update(issue, issue.fields, ["title"]).fields == issue.fields


def test_an_update_writes_only_the_changed_fields_and_can_clear_them(server, tracker):
    ana = server.add_member("Ana Ruiz", "ana-r")
    issue = existing(server, tracker)
    issue = tracker.update(issue, IssueFields("Not this", ana, DUE, Status.DONE), ["assignee", "due"])
    assert issue.fields == IssueFields("Send the budget", ana, DUE)
    issue = tracker.update(issue, IssueFields("Send the plan"), ["title", "assignee", "due"])
    assert issue.fields == IssueFields("Send the plan")
    assert tracker.get(issue.id) == issue


@pytest.mark.parametrize(("before", "after"), [(a, b) for a in Status for b in Status if a is not b])
def test_every_status_can_follow_every_other(server, tracker, before, after):
    issue = existing(server, tracker, status=before)
    assert issue.fields.status is before
    assert tracker.update(issue, replace(issue.fields, status=after), ["status"]).fields.status is after
    assert server.issues()[0].status is after


def test_a_poll_finds_each_change_even_at_the_time_of_the_last_poll(server, tracker, clock):
    first, second = existing(server, tracker), existing(server, tracker)
    clock.advance(timedelta(hours=1))
    server.edit(first.key, title="Send the plan")
    updates = tracker.updates(None, START)
    assert {issue.id: issue.fields.title for issue in updates.issues}[first.id] == "Send the plan"
    server.edit(second.key, status=Status.DONE)
    updates = tracker.updates(updates.cursor, START)
    assert {issue.id: issue.fields.status for issue in updates.issues}[second.id] is Status.DONE


def test_an_idle_poll_of_2000_issues_takes_at_most_five_requests(server, tracker, clock):
    keys = [server.add_issue(f"Task {number}").key for number in range(2000)]
    clock.advance(timedelta(hours=1))
    updates = tracker.updates(None, START)
    assert {issue.key for issue in updates.issues} == set(keys)
    clock.advance(timedelta(minutes=1))
    server.requests.clear()
    tracker.updates(updates.cursor, START)
    rechecked = tracker.recheck([issue.id for issue in updates.issues])
    assert len(server.requests) <= 5
    assert rechecked
    assert rechecked == {issue.id: issue for issue in updates.issues[: len(rechecked)]}


def test_a_moved_issue_is_followed_and_can_still_be_closed(server, tracker):
    issue = existing(server, tracker)
    new_key = server.move(issue.key)
    moved = tracker.get(issue.id)
    assert moved.key == new_key != issue.key
    assert tracker.recheck([issue.id]) == {issue.id: moved}
    tracker.update(moved, replace(moved.fields, status=Status.DONE), ["status"])
    assert [(stored.key, stored.status) for stored in server.issues()] == [(new_key, Status.DONE)]


def test_a_deleted_issue_is_missing_however_it_is_asked_for(server, tracker):
    issue = existing(server, tracker)
    server.delete(issue.key)
    assert tracker.get(issue.id) is tracker.look_up(issue.key) is None
    assert tracker.recheck([issue.id]) == {issue.id: None}
    assert tracker.look_up(f"{issue.key}999") is None


def test_a_lagging_list_does_not_make_a_new_issue_look_deleted(server, tracker):
    server.search_lags = True
    issue = tracker.create(new_issue())
    assert tracker.recheck([issue.id]) == {issue.id: issue}


def test_an_expired_token_is_never_taken_for_no_news_or_a_deletion(server, tracker):
    issue = existing(server, tracker)
    server.token_expired = True
    for call in (
        tracker.project,
        lambda: tracker.updates(None, START),
        lambda: tracker.recheck([issue.id]),
        lambda: tracker.get(issue.id),
        lambda: tracker.look_up(issue.key),
        lambda: tracker.create(new_issue()),
    ):
        with pytest.raises(TokenError) as raised:
            call()
        assert not any(token in str(raised.value) for token in server.variables.values())


def test_throttling_gives_the_pause_that_was_asked_for(server, tracker, clock):
    server.fail_next("create", "throttled")
    with pytest.raises(ThrottledError) as raised:
        tracker.create(wanted := new_issue())
    assert PAUSE <= timedelta(seconds=raised.value.seconds) < PAUSE * 1.1
    clock.advance(PAUSE)
    tracker.create(wanted)
    assert len(server.issues()) == 1


@pytest.mark.parametrize("fault", ["outage", "lost_reply"])
def test_a_failed_read_may_be_tried_again_but_a_failed_update_is_unconfirmed(server, tracker, fault):
    issue = existing(server, tracker)
    server.fail_next("read", fault)
    with pytest.raises(UnreachableError):
        tracker.get(issue.id)
    server.fail_next("update", fault)
    with pytest.raises(UnconfirmedError):
        tracker.update(issue, IssueFields("Send the plan"), ["title"])
