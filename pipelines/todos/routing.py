"""Decides which chat each todo is sent to. These routes are part of what the approver approves."""

from collections.abc import Iterable
from dataclasses import replace

from domain.changes import Change
from domain.issue_links import IssueDestination
from domain.proposals import Proposal
from domain.requests import Request
from domain.todos import NOT_BLOCKED, Status, Todo
from pipelines.core.app import TERMINAL, TeamTransaction
from storage import issue_links, todos


def routes_of(tx: TeamTransaction, todo: Todo) -> dict[str, str]:
    """The chat to send a todo to for each owner who still has to do it: their group, or else where it was raised."""
    present = {owner: person for owner in todo.waiting_for if (person := tx.roster.get(owner)) and not person.left}
    routes = {owner: tx.resolve_chat(person.group or todo.chat) for owner, person in present.items()}
    return {owner: chat for owner, chat in routes.items() if chat and todo.is_open}


def is_away(tx: TeamTransaction, account: str) -> bool:
    today = tx.team.day_of(tx.now)
    return any(today in absence for absence in tx.absences.get(tx.roster.id_of(account) or account, ()))


def origin_chat(
    tx: TeamTransaction, owner: str | None, request: Request | None = None, proposed: Iterable[Change] = ()
) -> str:
    """The chat that a todo added by hand counts as raised in, which is where an owner without a group is told.

    That is the chat of the request. But the owner is in nobody else's direct messages, and seldom in the review
    chat. From there, and without a request, it goes where their other work goes.
    """
    person, shared = tx.roster.get(owner), tx.team.watch or tuple(tx.view.chats)
    if request and request.sender != TERMINAL:
        chat = tx.resolve_chat(request.chat.id)
        apart = request.chat.direct or (chat == tx.team.review and chat not in shared)
        if not apart or person is None or person.group or tx.roster.same(owner, request.sender):
            return chat
    theirs = todos.still_open(tx.session, tx.team.name, owners=person.accounts if person else ())
    theirs += [change.after for change in proposed if tx.roster.among(owner, change.after.owners)]
    return next(iter((*(todo.chat for todo in reversed(theirs) if todo.chat in shared), *shared)), "")


def _still_to_send(todo: Todo) -> Todo:
    """A recurring todo that is done before it was ever sent counts as open: its owner is sent the next one."""
    starts_series = todo.repeats and todo.status is Status.DONE and not todo.sent_to
    return replace(todo, status=Status.OPEN, done_by=()) if starts_series else todo


def with_routes(tx: TeamTransaction, proposal: Proposal) -> Proposal:
    news = [
        _still_to_send(change.after)
        for change in proposal.changes
        if set(change.altered) - {"done_by"}  # one member's tick is no reason to ping the others
        or change.reminds
        or (change.after.is_overdue(tx.team.day_of(proposal.as_of)) and not change.after.blocked)
        if not (change.blocks and set(change.altered) <= NOT_BLOCKED.keys())  # its owner is the one who said so
        if change.corrected or change.reminds or not proposal.is_old(change.after)
    ]
    routed = [(todo, chats) for todo in news if (chats := routes_of(tx, todo))]
    for todo in (todo for todo in proposal.overdue if not todo.blocked):
        if chats := {owner: chat for owner, chat in routes_of(tx, todo).items() if not is_away(tx, owner)}:
            routed.append((todo, chats))
    routes = {todo.id: next(iter(chats.values())) for todo, chats in routed}
    owner_routes = {todo.id: chats for todo, chats in routed if todo.co_owners}
    destination = _issue_destination(tx) if proposal.live else None
    return replace(proposal, routes=routes, owner_routes=owner_routes, issue_destination=destination)


def _issue_destination(tx: TeamTransaction) -> IssueDestination | None:
    state = issue_links.tracker_state(tx.session, tx.team, tx.now)
    return IssueDestination(tx.team.tracker, state.is_public) if tx.team.tracker and state else None
