"""Notes what a team's tracker has to hear of, in the transaction that changes the ledger. No request is sent here."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from domain.issue_links import IssueLink, LinkState
from domain.todos import Change, Todo
from domain.trackers import IssueFields, TrackerSettings
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import issue_links

SYNCED = frozenset({"title", "owner", "co_owners", "by_each", "due", "status"})


def note_changes(tx: TeamTransaction, changes: Sequence[Change], proposal: int | None) -> None:
    """Mark each todo that needs an issue, a look-up or a sync. `proposal` is the approved one that they come from."""
    # A linked todo is marked even while the config names no tracker, in case it names that one again.
    changes = [change for change in changes if tx.team.tracker or change.after.issue]
    wanted = (todo for change in changes for todo in (change.id, change.after.continues) if todo)
    links = issue_links.by_todo(tx.session, tx.team.name, wanted)
    for change in changes:
        link, tracker = links.get(change.id), tx.team.tracker
        if link and link.state is LinkState.LINKED:
            if SYNCED.intersection(change.altered):
                request(tx, replace(link, pending=True))
        elif tracker and change.after.issue and not (change.before and change.before.issue):
            request(tx, IssueLink(change.id, LinkState.TO_LOOK_UP, tracker, key=change.after.issue.key))
        elif tracker and not link and _gets_issue(tracker, change, proposal, links.get(change.after.continues)):
            request_creation(tx, tracker, change.id)


def is_wanted(tracker: TrackerSettings, todo: Todo) -> bool:
    """Whether a todo is to get a new issue, by the reviewer's choice or else the team's."""
    is_chosen = not tracker.only_picked if todo.to_tracker is None else todo.to_tracker
    return is_chosen and todo.is_open and todo.issue is None


def request_creation(tx: TeamTransaction, tracker: TrackerSettings, todo: str) -> None:
    request(tx, IssueLink(todo, LinkState.TO_CREATE, tracker, marker=str(uuid4())))


def request(tx: TeamTransaction, link: IssueLink) -> None:
    """Store a link that has work to be done, and queue a sync."""
    issue_links.save(tx.session, tx.team.name, link)
    queue_sync(tx)


def queue_sync(tx: TeamTransaction) -> None:
    """A team that is known only from exports has no running bot, and waits for `weekloop sync`."""
    if tx.team.tracker and tx.row.first_served:
        tx.enqueue(Job.SYNC)


def fields_of(tx: TeamTransaction, tracker: TrackerSettings, todo: Todo) -> IssueFields:
    """A todo as its issue would show it. That has one assignee: the first owner with an account in the tracker."""
    owners = () if todo.by_each else filter(None, map(tx.roster.get, todo.owners))
    assignee = next(filter(None, (owner.tracker_account(tracker.kind) for owner in owners)), None)
    return IssueFields(todo.title, assignee, todo.due, todo.status)


def _gets_issue(tracker: TrackerSettings, change: Change, proposal: int | None, of_series: IssueLink | None) -> bool:
    """Only an approver's press sends a todo. That on a recurring one covers its successors, in the same project."""
    todo, before = change.after, change.before
    if todo.continues and before is None:
        if of_series is None or of_series.state is LinkState.UNLINKED:
            return False
        return of_series.tracker.is_same_project(tracker)
    is_offered = before is None or bool(todo.to_tracker and not before.to_tracker)
    return proposal is not None and is_offered and is_wanted(tracker, todo)
