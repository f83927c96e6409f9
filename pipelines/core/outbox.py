"""Asks for a message to be sent or changed, in the same transaction as the decision behind it."""

from dataclasses import replace

from domain.cards import Card
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.platforms import Address
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import deliveries


def post(
    tx: TeamTransaction,
    key: str,
    purpose: Purpose,
    address: Address,
    card: Card,
    *,
    proposal: int | None = None,
    page: int = 0,
    live: bool = True,
) -> Delivery:
    """Posting under a key that the team has used before does nothing."""
    if known := posted(tx, key):
        return known
    address = replace(address, chat=tx.resolve_chat(address.chat))
    if live:
        flush(tx, address.chat)
    more = {"state": DeliveryState.PENDING if live else DeliveryState.PREVIEWED, "proposal": proposal, "page": page}
    return deliveries.add(tx.session, tx.team.name, _own(tx, key), purpose, address, card, tx.now, **more)


def posted(tx: TeamTransaction, key: str) -> Delivery | None:
    return deliveries.by_key(tx.session, _own(tx, key))


def _own(tx: TeamTransaction, key: str) -> str:
    return f"{tx.team.name}:{key}"


def tell_approvers(tx: TeamTransaction, key: str, card: Card, purpose: Purpose = Purpose.NOTICE) -> None:
    if tx.team.review:
        post(tx, key, purpose, Address(tx.team.review), card)


def redraw(tx: TeamTransaction, delivery: Delivery, card: Card, page: int = 0) -> None:
    """Change a message in place, whether or not it has gone out yet."""
    if (card, page) == (delivery.card, delivery.page):
        return
    deliveries.replace_card(tx.session, delivery, card, page)
    if delivery.state is not DeliveryState.PREVIEWED:
        flush(tx, delivery.address.chat)


def flush(tx: TeamTransaction, chat: str) -> None:
    """Have whatever is owed to a chat sent, once this transaction commits."""
    tx.jobs.enqueue(tx.session, Job.SEND, chat)
