"""Shortcuts to a todo that is linked to an issue, for tests with the `team` and `tracker` fixtures."""

from dataclasses import replace

from domain.changes import Change
from domain.issue_links import IssueLink, LinkState
from domain.todos import IssueRef
from pipelines.reminders.reminding import remind_owners
from pipelines.todos import issue_operations, ledger
from pipelines.tracker.looking_up import look_up_issues
from pipelines.tracker.sync_pass import SyncPass
from storage import issue_links
from tests.support.sample_team import ANA, TOM, march

TITLE = "Book the venue"


def link(team, todo_id, key):
    with team.transaction() as tx:
        issue_operations.link(tx, team.config.tracker, team.todo(todo_id), IssueRef(key), ANA)
    team.run_jobs()


def _link_quickly(team, todo, key):
    """As `link`, with only the look-up of the pass."""
    settings = team.config.tracker
    with team.transaction() as tx:
        issue_links.save(tx.session, tx.team.name, IssueLink(todo.id, LinkState.TO_LOOK_UP, settings, key))
    look_up_issues(SyncPass(team.app, team.config.name, settings, team.app.tracker(team.config)))


def linked(team, tracker, title=TITLE, owner=TOM, due=None, **fields):
    """Put a todo in the ledger and a matching issue in the tracker, link them, and return the issue's key."""
    todo = team.add_todo(title, owner, due=due, **fields)
    key = tracker.add_issue(title, assignee=None if todo.by_each else tracker.accounts.get(owner), due=due).key
    _link_quickly(team, todo, key)
    return key


def dispatched(team, tracker, due=None):
    """Likewise for T-1, which has been sent to Tom. Return the key and his message."""
    settings = team.config.tracker
    team.configure(tracker=None)
    post = team.dispatch((TITLE, TOM, due))
    team.configure(tracker=settings)
    key = tracker.add_issue(TITLE, assignee=tracker.accounts[TOM], due=due).key
    _link_quickly(team, team.todo("T-1"), key)
    return key, post


def change(team, todo_id="T-1", **fields):
    """An approver alters a todo."""
    with team.transaction() as tx:
        ledger.commit(tx, [Change(todo := team.todo(todo_id), replace(todo, **fields))], ANA)
    team.run_jobs()


def reminders_on_tuesday(team):
    """The posts that the reminders' timer brings when work starts, with no poll before it."""
    before = len(team.posts)
    team.wait_until(march(10))
    remind_owners(team.app)
    team.run_jobs()
    return team.posts[before:]


def issue(tracker, key):
    return next(each for each in tracker.issues() if each.key == key)


def writes(tracker):
    return [request for request in tracker.requests if tracker.operation_of(request) != "read"]


def told(team):
    """Everything that the review chat has been sent."""
    return "\n".join(post.text for post in team.posts_in(team.config.review))


def state(team):
    return team.read(issue_links.last_tracker_state, team.config.name)
