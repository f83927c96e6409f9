"""What gets an issue, and what the issue holds."""

from dataclasses import replace

from domain.changes import Change
from domain.events import Chat
from domain.recurrence import Recurrence
from domain.todos import Status, Todo
from pipelines.core.jobs import Job
from pipelines.privacy import erasure
from pipelines.todos import issue_operations, ledger, proposing
from pipelines.tracker import syncing
from storage import chats
from tests.support.sample_team import ANA, DESIGN, PRIYA, REVIEW, TOM, march
from tests.support.trackers.fixtures import only_on, sync

VENUE = ("Book the venue", TOM, march(20))


def titles(tracker):
    return [issue.title for issue in tracker.issues()]


def approve(team, title, **fields):
    with team.transaction() as tx:
        todo = Todo(title, team.config.watch[0], team.now, tx.next_todo_id(), TOM, **fields)
        proposing.propose_changes(tx, [Change(None, todo)], ANA)
    team.run_jobs()
    team.press(team.posts_in(REVIEW)[-1], "Approve all", ANA)


def approve_as_it_goes_public(team, tracker):
    card = team.propose(VENUE)
    tracker.repository.private = False
    team.press(card, "Approve all", ANA)
    return team.posts_in(REVIEW)[-1]


def test_an_issue_comes_after_the_press_with_its_owner_its_date_and_a_link_but_no_quotation(team, tracker):
    said = team.say(TOM, "I'll book the venue by Friday, the cheap one.")
    card = team.digest()
    sync(team)
    assert tracker.issues() == []

    team.press(card, "Approve all", ANA)

    [issue], todo = tracker.issues(), team.todo("T-1")
    assert (issue.title, issue.assignee, issue.due) == (todo.title, tracker.accounts[TOM], march(13))
    assert said.link in issue.description
    assert "by Friday" not in issue.description
    assert (todo.issue.key, todo.issue.url) == (issue.key, issue.url)


@only_on("github")
def test_nothing_is_created_without_a_card_that_said_so(team, tracker):
    team.configure(tracker=None)
    older_card = team.propose(VENUE)
    team.configure(tracker=tracker.settings)
    team.press(older_card, "Approve all", ANA)
    team.add_todo("Imported from a sheet", TOM)
    approve(team, "Finished already", status=Status.DONE)
    team.press(team.propose(("Rejected", TOM, None)), "Reject all", ANA)
    sync(team)

    assert len(team.ledger()) == 3
    assert tracker.issues() == []


def test_the_first_press_covers_a_series_until_one_of_it_is_unlinked(team, tracker):
    approve(team, "Send the report", due=march(13), repeats=Recurrence("WEEKLY", weekdays=(4,)))
    team.ask(TOM, "done T-1")
    assert [(issue.status, issue.due) for issue in tracker.issues()] == [("done", march(13)), ("open", march(20))]

    with team.transaction() as tx:
        issue_operations.unlink(tx, tracker.settings, team.todo("T-2"), ANA)
    team.ask(TOM, "done T-2")

    assert team.todo("T-3").is_open
    assert len(tracker.issues()) == 2


def test_quotations_are_sent_only_on_request_and_never_from_a_private_chat(team, tracker):
    team.configure(tracker=replace(tracker.settings, quotations=True))
    team.say(TOM, "I'll book the venue by Friday.")
    team.say(PRIYA, "I'll send the budget by Thursday.", chat=DESIGN)
    card = team.digest()
    with team.db.write() as session:
        chats.save(session, team.config.name, Chat(DESIGN, "design", private=True))
    team.press(card, "Approve all", ANA)

    venue, budget = sorted(tracker.issues(), key=lambda issue: issue.title)
    assert "book the venue by Friday" in venue.description
    assert "Thursday" not in budget.description
    assert (budget.assignee, tracker.side_effects) == (None, [])


@only_on("github")
def test_words_that_are_erased_after_the_press_are_not_sent(team, tracker):
    team.configure(tracker=replace(tracker.settings, quotations=True))
    team.say(TOM, "I'll book the venue by Friday.")
    with team.jobs.held(Job.SYNC):
        team.press(team.digest(), "Approve all", ANA)
        erasure.erase(team.app, [TOM], ANA)
    sync(team)

    [issue] = tracker.issues()
    assert "Friday" not in issue.description


@only_on("github")
def test_a_todo_that_changes_before_its_turn_is_sent_as_it_then_is(team, tracker):
    with team.jobs.held(Job.SYNC):
        team.dispatch(VENUE, ("Order the badges", TOM, None))
        team.ask(TOM, "due T-1 March 25")
        team.ask(TOM, "done T-2")
    sync(team)
    assert [(issue.title, issue.due) for issue in tracker.issues()] == [("Book the venue", march(25))]

    team.ask(TOM, "reopen T-2")
    assert titles(tracker) == ["Book the venue", "Order the badges"]


@only_on("github")
def test_a_card_that_named_the_repository_as_public_needs_no_second_press(team, tracker):
    tracker.repository.private = False
    sync(team, minutes=syncing.DESCRIBE_EVERY.total_seconds() / 60)
    team.dispatch(VENUE)

    assert titles(tracker) == ["Book the venue"]


@only_on("github")
def test_a_repository_that_has_become_public_gets_nothing_until_an_approver_agrees(team, tracker):
    question = approve_as_it_goes_public(team, tracker)
    assert "acme/launch is public" in question.text
    assert "T-1" in question.text

    assert "approver" in team.press(question, "Send anyway", TOM)
    assert sync(team) == []
    assert tracker.issues() == []

    team.press(question, "Send anyway", ANA)
    assert titles(tracker) == ["Book the venue"]
    assert question.labels == []


@only_on("github")
def test_todos_that_are_kept_from_a_public_repository_stay_out(team, tracker):
    question = approve_as_it_goes_public(team, tracker)
    stale = question.snapshot()
    team.press(question, "Do not send", ANA)
    assert "settled" in team.press(stale, "Send anyway", ANA)

    team.dispatch(("Order the badges", TOM, None))
    assert titles(tracker) == ["Order the badges"]


@only_on("github")
def test_a_new_title_waits_too_but_a_closure_does_not(team, tracker):
    team.dispatch(VENUE)
    tracker.repository.private = False
    with team.transaction() as tx:
        todo = team.todo("T-1")
        ledger.commit(tx, [Change(todo, replace(todo, title="Book the secret venue", status=Status.DONE))], ANA)
    sync(team)
    assert [(issue.title, issue.status) for issue in tracker.issues()] == [("Book the venue", "done")]

    team.press(team.posts_in(REVIEW)[-1], "Send anyway", ANA)
    assert titles(tracker) == ["Book the secret venue"]
