"""Queues a message to be sent or edited, in the same transaction as the decision behind it."""

from collections.abc import Callable
from dataclasses import replace

from domain.cards import Card
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.platforms import Address
from domain.requests import Request
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import deliveries


def post(
    tx: TeamTransaction,
    key: str,
    purpose: Purpose,
    address: Address,
    card: Card | Callable[[int], Card],
    *,
    proposal: int | None = None,
    page: int = 0,
    live: bool = True,
) -> Delivery:
    """Add a message to the outbox. Posting under a key that the team has used before does nothing.

    A card whose buttons name their own delivery is given as a function, which is called with the delivery's id.
    """
    if known := posted(tx, key):
        return known
    address = replace(address, chat=tx.resolve_chat(address.chat))
    if live:
        flush(tx, address.chat)
    more = {"state": DeliveryState.PENDING if live else DeliveryState.PREVIEWED, "proposal": proposal, "page": page}
    first = card if isinstance(card, Card) else Card(())
    delivery = deliveries.add(tx.session, tx.team.name, _team_key(tx, key), purpose, address, first, tx.now, **more)
    if not isinstance(card, Card):
        delivery = replace(delivery, card=card(delivery.id))
        deliveries.set_columns(tx.session, delivery, card=delivery.card)
    return delivery


def posted(tx: TeamTransaction, key: str) -> Delivery | None:
    return deliveries.by_key(tx.session, _team_key(tx, key))


def _team_key(tx: TeamTransaction, key: str) -> str:
    return f"{tx.team.name}:{key}"


def reply_key(request: Request, number: int = 0) -> str:
    """The key of the first reply to a request, or of a further one."""
    return f"reply:{request.key}:{number}"


def request_key_of(delivery: Delivery) -> str:
    """The key of the request that a delivery replies to. For any other delivery, a key that no request has."""
    return delivery.key.removeprefix(f"{delivery.team}:reply:").rpartition(":")[0]


def tell_approvers(tx: TeamTransaction, key: str, card: Card, purpose: Purpose = Purpose.NOTICE) -> None:
    """A team that is known only from exports has no bot to send this, so it is only previewed."""
    if tx.team.review:
        post(tx, key, purpose, tx.review_address, card, live=tx.row.first_served is not None)


def redraw(tx: TeamTransaction, delivery: Delivery, card: Card, page: int = 0) -> None:
    """Change a message in place, whether or not it has gone out yet."""
    if (card, page) == (delivery.card, delivery.page):
        return
    deliveries.replace_card(tx.session, delivery, card, page)
    if delivery.state is not DeliveryState.PREVIEWED:
        flush(tx, delivery.address.chat)


def flush(tx: TeamTransaction, chat: str) -> None:
    """Queue the job that sends a chat's pending messages and edits, once this transaction commits."""
    tx.enqueue(Job.SEND, lane=chat)
