"""Sends approved todos to their owners' groups, and edits those messages when the todos change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from domain.cards import Card
from domain.changes import Change
from domain.deliveries import Assignment, Delivery, DeliveryState, Purpose, Reason
from domain.platforms import Address
from domain.proposals import Proposal
from domain.todos import Todo
from pipelines.cards.dispatch import dispatch_card, split_into_messages
from pipelines.cards.reminders import closing_card, reminder_card
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos import series
from pipelines.todos.routing import is_away, routes_of
from storage import deliveries, reminders, todos


def send(tx: TeamTransaction, released: Proposal) -> dict[str, list[str]]:
    """Send the todos that the approver saw, along the routes shown. Returns the chats that each went to."""
    session, team = tx.session, tx.team.name
    ledger = todos.by_id(session, team, released.routes)
    ledger |= {todo.id: todo for todo in series.successors(tx, ledger.values())}
    by_address = defaultdict(list)
    sent_to = defaultdict(list)
    for seen in _shown(released):
        todo = ledger.get(seen.id)
        if todo and not seen.after.is_open:  # it has a route only if it starts a series
            todo = ledger.get(todo.successor)
        if todo is None or (_reason(seen) is Reason.OVERDUE and not todo.is_overdue(tx.team.day_of(released.as_of))):
            continue
        # One for each person, even if two owners' accounts have been linked since.
        approved = {tx.roster.id_of(owner): chat for owner, chat in released.routes_of(seen.after).items()}
        for owner in routes_of(tx, todo):
            if _reason(seen) is Reason.OVERDUE and is_away(tx, owner):
                continue
            if chat := tx.resolve_chat(approved.pop(tx.roster.id_of(owner), "")):
                by_address[tx.owner_address(owner, chat)].append(Assignment(todo.id, owner, _reason(seen, owner)))
                sent_to[todo.id].append(chat)

    view = tx.view.at(tx.now if released.live else released.as_of)
    for address, assignments in by_address.items():
        for number, some in enumerate(split_into_messages(view, assignments, ledger, dispatch_card)):
            key = f"dispatch:{released.id}:{address.place}:{number}"
            draw = partial(dispatch_card, view, assignments=some, ledger=ledger)
            sent = outbox.post(tx, key, Purpose.DISPATCH, address, draw, proposal=released.id, live=released.live)
            deliveries.set_assignments(session, team, sent.id, some)
    return sent_to


def redraw_todos(tx: TeamTransaction, changed: Collection[str]) -> None:
    """Edit the messages that show these todos. An edit notifies nobody."""
    for delivery in deliveries.showing_todos(tx.session, tx.team.name, changed):
        if delivery.state is not DeliveryState.PREVIEWED:
            redraw(tx, delivery)


def post(
    tx: TeamTransaction, key: str, purpose: Purpose, address: Address, assignments: Sequence[Assignment]
) -> Delivery:
    """Post a reminder or a reply about dispatched todos. Like a dispatch, it is edited when they change."""
    sent = outbox.post(tx, key, purpose, address, partial(_fitting_card, tx, purpose, assignments))
    deliveries.set_assignments(tx.session, tx.team.name, sent.id, assignments)
    return sent


def redraw(tx: TeamTransaction, delivery: Delivery) -> None:
    assignments = deliveries.assignments_of(tx.session, delivery.id)
    outbox.redraw(tx, delivery, _fitting_card(tx, delivery.purpose, assignments, delivery.id))


def _fitting_card(tx: TeamTransaction, purpose: Purpose, assignments: Sequence[Assignment], delivery: int) -> Card:
    ledger = todos.by_id(tx.session, tx.team.name, (assignment.todo for assignment in assignments))
    card = _draw(tx, purpose, assignments, delivery, ledger)
    if card.fits:
        return card
    # Notes added since the message was sent have outgrown it. `show` still has them.
    return _draw(tx, purpose, assignments, delivery, {todo.id: todo.without_retelling() for todo in ledger.values()})


def _draw(
    tx: TeamTransaction, purpose: Purpose, assignments: Sequence[Assignment], delivery: int, ledger: Mapping[str, Todo]
) -> Card:
    if purpose is Purpose.REMINDER and assignments:
        quiet_until = reminders.quiet_until(tx.session, tx.team.name, tx.roster.accounts_of(assignments[0].owner))
        return reminder_card(tx.view, delivery, assignments, ledger, muted=quiet_until == reminders.MUTED)
    draw = closing_card if purpose is Purpose.CLOSING else dispatch_card
    return draw(tx.view, delivery, assignments, ledger)


def _shown(released: Proposal) -> Iterator[Change]:
    left_out = released.dropped | {held.todo for held in released.held}
    yield from released.approvable
    yield from (Change(todo, todo) for todo in released.overdue if todo.id not in left_out)


def _reason(change: Change, owner: str | None = None) -> Reason:
    if change.tells_new_owner:
        return Reason.NEW
    if not set(change.altered) - {"done_by"}:
        return Reason.REMINDER if change.reminds else Reason.OVERDUE
    return Reason.CHANGED if change.before and owner in change.before.owners else Reason.NEW
