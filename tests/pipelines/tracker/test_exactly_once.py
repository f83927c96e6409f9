"""No lost reply, kill or lagging search makes a second issue."""

from datetime import timedelta

import pytest

from domain.errors import UnconfirmedError
from domain.todos import IssueRef
from pipelines.core.jobs import Job
from pipelines.todos import issue_operations
from pipelines.tracker import creating, syncing
from tests.support.harness import Killed
from tests.support.sample_team import ANA, REVIEW, TOM, march
from tests.support.trackers.fixtures import only_on, sync

VENUE = ("Book the venue", TOM, march(20))
where_repeats_are_unsafe = pytest.mark.parametrize("tracker", ["github", "jira"], indirect=True)


def questions(team):
    return [post for post in team.posts_in(REVIEW) if "Create it anyway" in post.labels]


def leave_in_doubt(team, tracker, fault):
    """Return the question that the approvers get."""
    tracker.search_lags = True
    tracker.fail_next("create", fault)
    team.dispatch(VENUE)
    sync(team, minutes=5)
    assert questions(team) == []
    sync(team, minutes=6)
    [question] = questions(team)
    return question


def during_creation(team, monkeypatch, act):
    """Act after the tracker has created the next issue, and before the bot has its reply."""
    adapter = team.app.tracker(team.config)
    create = adapter.create

    def interrupted(issue):
        monkeypatch.setattr(adapter, "create", create)
        created = create(issue)
        act()
        return created

    monkeypatch.setattr(adapter, "create", interrupted)


def unlink(team, tracker):
    with team.transaction() as tx:
        issue_operations.unlink(tx, tracker.settings, team.todo("T-1"), ANA)


def test_faults_that_follow_or_replace_a_creation_leave_one_issue_each(team, tracker):
    for fault in ("lost_reply", "server_error", "throttled"):
        tracker.fail_next("create", fault)
        team.dispatch((f"Survive {fault[:4]}", TOM, None))
    sync(team, minutes=2)

    assert [issue.key for issue in tracker.issues()] == [todo.issue.key for todo in team.ledger().values()]
    assert questions(team) == []


def test_changes_on_both_sides_after_a_kill_are_kept(team, tracker, monkeypatch):
    def kill():
        raise Killed

    during_creation(team, monkeypatch, kill)
    with pytest.raises(Killed):
        team.dispatch(VENUE)
    tracker.edit(tracker.issues()[0].key, title="Book the big hall")
    team.restart()
    team.ask(TOM, "done T-1")
    sync(team)

    [issue] = tracker.issues()
    assert (issue.title, issue.status) == (team.todo("T-1").title, "done") == ("Book the big hall", "done")


@only_on("linear")
def test_a_request_is_repeated_where_that_can_make_no_second_issue(team, tracker):
    tracker.search_lags = True
    tracker.fail_next("create", "dropped_request", times=2)
    tracker.fail_next("create", "lost_reply")
    team.dispatch(VENUE)
    sync(team)

    assert [issue.key for issue in tracker.issues()] == [team.todo("T-1").issue.key]


@where_repeats_are_unsafe
def test_an_issue_is_found_though_the_bots_clock_was_ahead_at_its_creation(team, tracker):
    tracker.fail_next("create", "throttled")
    team.dispatch(VENUE)
    tracker.clock = lambda: team.app.clock() - timedelta(hours=30)
    tracker.fail_next("create", "lost_reply")
    sync(team, minutes=31 * 60)
    sync(team, minutes=11)

    [issue] = tracker.issues()
    assert team.todo("T-1").issue.key == issue.key
    assert questions(team) == []


@where_repeats_are_unsafe
def test_the_question_is_withdrawn_when_the_issue_turns_up(team, tracker):
    question = leave_in_doubt(team, tracker, "lost_reply")
    stale = question.snapshot()
    tracker.search_lags = False
    sync(team, minutes=5)

    assert "settled" in team.press(stale, "Create it anyway", ANA)
    [issue] = tracker.issues()
    assert (issue.key in question.text, question.labels) == (True, [])


@only_on("jira")
def test_only_an_approver_can_have_it_created_anyway_and_only_once(team, tracker):
    question = leave_in_doubt(team, tracker, "dropped_request")
    stale = question.snapshot()
    assert "approver" in team.press(question, "Create it anyway", TOM)
    assert tracker.issues() == []

    tracker.fail_next("create", "lost_reply")
    team.press(question, "Create it anyway", ANA)
    sync(team, minutes=11)
    assert "settled" in team.press(stale, "Create it anyway", ANA)

    assert (len(tracker.issues()), len(questions(team))) == (1, 1)


@where_repeats_are_unsafe
@pytest.mark.parametrize("label", ["It is there", "Create it anyway"])
def test_an_issue_that_shows_by_the_time_of_the_answer_is_linked(team, tracker, label):
    question = leave_in_doubt(team, tracker, "server_error")
    tracker.search_lags = False
    team.press(question, label, ANA)

    assert [issue.key for issue in tracker.issues()] == [team.todo("T-1").issue.key]


@only_on("jira")
def test_a_todo_that_is_left_out_gets_no_issue(team, tracker):
    team.press(leave_in_doubt(team, tracker, "outage"), "Leave it out", ANA)
    sync(team, minutes=120)

    assert (tracker.issues(), questions(team), team.todo("T-1").to_tracker) == ([], [], False)


@where_repeats_are_unsafe
def test_closing_a_todo_in_doubt_withdraws_the_question_and_closes_the_issue_if_it_turns_up(team, tracker):
    leave_in_doubt(team, tracker, "lost_reply")
    team.ask(TOM, "done T-1")
    sync(team)
    assert questions(team) == []

    tracker.search_lags = False
    sync(team, minutes=5)
    assert [issue.status for issue in tracker.issues()] == ["done"]


@only_on("jira")
def test_linking_a_todo_in_doubt_withdraws_the_question(team, tracker):
    leave_in_doubt(team, tracker, "dropped_request")
    key = tracker.add_issue("Book the venue").key
    with team.transaction() as tx:
        issue_operations.link(tx, tracker.settings, team.todo("T-1"), IssueRef(key), ANA)
    sync(team)

    assert (questions(team), team.todo("T-1").issue.key, len(tracker.issues())) == ([], key, 1)


@only_on("jira")
def test_sending_a_todo_again_after_it_was_unlinked_in_doubt_makes_no_second_issue(team, tracker):
    leave_in_doubt(team, tracker, "lost_reply")
    unlink(team, tracker)
    with team.transaction() as tx:
        issue_operations.send(tx, tracker.settings, team.todo("T-1"))
    sync(team)

    assert (len(tracker.issues()), len(questions(team))) == (1, 1)


@only_on("jira")
def test_an_issue_whose_todo_is_unlinked_during_the_request_is_reported(team, tracker, monkeypatch):
    during_creation(team, monkeypatch, lambda: unlink(team, tracker))
    team.dispatch(VENUE)

    assert team.todo("T-1").issue is None
    assert tracker.issues()[0].key in team.posts_in(REVIEW)[-1].text


def test_a_second_pass_during_the_request_creates_nothing(team, tracker, monkeypatch):
    tracker.search_lags = True
    during_creation(team, monkeypatch, lambda: syncing.run_pass(team.app, team.config.name, is_asked_for=True))
    team.dispatch(VENUE, ("Order the badges", TOM, None))

    assert [issue.key for issue in tracker.issues()] == [todo.issue.key for todo in team.ledger().values()]


@only_on("jira")
def test_a_failing_tracker_leaves_only_a_few_issues_in_doubt(team, tracker):
    tracker.fail_next("create", "outage", times=creating.MOST_IN_DOUBT)
    with team.jobs.held(Job.SYNC):
        team.dispatch(*((f"Call supplier {letter}", TOM, None) for letter in "ABCDE"))
    sync(team)
    assert tracker.issues() == []

    sync(team, minutes=11)
    assert (len(tracker.issues()), len(questions(team))) == (2, creating.MOST_IN_DOUBT)


@only_on("jira")
def test_a_question_that_may_not_have_arrived_is_asked_again(team, tracker, monkeypatch):
    def lost(*_):
        raise UnconfirmedError

    tracker.fail_next("create", "dropped_request")
    team.dispatch(VENUE)
    with monkeypatch.context() as patch:
        patch.setattr(team.platform, "post", lost)
        patch.setattr(team.platform, "find", lost)
        sync(team, minutes=11)
        sync(team)
    assert questions(team) == []

    sync(team, minutes=10)
    assert len(questions(team)) == 1
