"""Notes what a team's tracker has to hear of, in the transaction that changes the ledger. No request is sent here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from uuid import uuid4

from domain.changes import Change
from domain.issue_links import IssueLink, LinkState
from domain.proposals import Proposal
from domain.todos import Todo
from domain.trackers import IssueFields, TrackerSettings
from pipelines.core import alert_posts
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import issue_links, todos


def note_changes(tx: TeamTransaction, changes: Sequence[Change]) -> None:
    """Mark each todo that needs a look-up or a sync."""
    # A linked todo is marked even while the config names no tracker, in case it names that one again.
    changes = [change for change in changes if tx.team.tracker or change.after.issue]
    links = issue_links.by_todo(tx.session, tx.team.name, (change.id for change in changes))
    for change in changes:
        link, tracker = links.get(change.id), tx.team.tracker
        if link and link.state is LinkState.LINKED:
            if change.altered and fields_of(tx, link.tracker, change.after) != (link.sending or link.ours):
                request(tx, link.with_news())
        elif tracker and change.after.issue and not (change.before and change.before.issue):
            request_look_up(tx, tracker, change.after, change.after.issue.key)
        elif link and link.state is LinkState.CLOSED_FIRST and change.after.is_open:
            request(tx, link.resumed())


def note_approval(tx: TeamTransaction, released: Proposal) -> None:
    """Have the issues created that an approved proposal's card announced, unless the config has changed since."""
    place, tracker = released.issue_destination, tx.team.tracker
    if not (place and tracker and released.new_issues and place.tracker.is_same_project(tracker)):
        return
    if place.is_public:
        accept_public(tx)
    for todo in todos.by_id(tx.session, tx.team.name, released.new_issues).values():
        if todo.issue is None:
            request_creation(tx, place.tracker, todo.id)


def note_successors(tx: TeamTransaction, finished: Iterable[Todo]) -> None:
    """The press that sent a recurring todo covers the next one too, in the same project."""
    if (tracker := tx.team.tracker) is None:
        return
    for todo in finished:
        link = issue_links.get(tx.session, tx.team.name, todo.id) if todo.successor else None
        if link is None or not link.marker or link.state is LinkState.UNLINKED:  # it was not sent, or was taken out
            continue
        if link.tracker.is_same_project(tracker) and not issue_links.get(tx.session, tx.team.name, todo.successor):
            request_creation(tx, link.tracker, todo.successor)


def accept_public(tx: TeamTransaction) -> None:
    """Record that an approver who was told that the project is public has agreed to send todos there."""
    if state := issue_links.tracker_state(tx.session, tx.team, tx.now):
        issue_links.save_tracker_state(tx.session, tx.team.name, replace(state, public_accepted=True))


def request_creation(tx: TeamTransaction, tracker: TrackerSettings, todo: str) -> None:
    """Have a new issue created for a todo. Nothing happens if it has one, or may have one."""
    known = issue_links.get(tx.session, tx.team.name, todo)
    if known and known.state is LinkState.UNLINKED and known.attempted and known.tracker.is_same_project(tracker):
        request(tx, known.resumed())
    elif known is None or known.state in (LinkState.UNLINKED, LinkState.DELETED):
        request(tx, IssueLink(todo, LinkState.TO_CREATE, tracker, marker=str(uuid4())))


def request_look_up(tx: TeamTransaction, tracker: TrackerSettings, todo: Todo, key: str, reply: str = "") -> None:
    wanted = IssueLink(todo.id, LinkState.TO_LOOK_UP, tracker, key, reply=reply, ours=fields_of(tx, tracker, todo))
    if known := issue_links.get(tx.session, tx.team.name, todo.id):
        withdraw_question(tx, known)
        if known.state is not LinkState.UNLINKED and known.tracker.is_same_project(tracker):
            wanted = replace(wanted, marker=known.marker)  # its series is still one that was sent
    request(tx, wanted)


def withdraw_question(tx: TeamTransaction, link: IssueLink) -> None:
    """Take back the question whether a todo's issue exists, if one is open."""
    alert_posts.settle(tx, link.question, tx.say("issue_question_withdrawn", todo=link.todo))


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
