"""Asks for a message to be sent or changed, in the same transaction as the decision behind it."""

from dataclasses import replace

from domain.cards import Card
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.platforms import Address
from pipelines.core.app import Desk
from pipelines.core.jobs import Job
from storage import deliveries


def post(
    desk: Desk,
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
    if known := posted(desk, key):
        return known
    address = replace(address, chat=desk.follow(address.chat))
    if live:
        flush(desk, address.chat)
    more = {"state": DeliveryState.PENDING if live else DeliveryState.PREVIEWED, "proposal": proposal, "page": page}
    return deliveries.add(desk.session, desk.team.name, _own(desk, key), purpose, address, card, desk.now, **more)


def posted(desk: Desk, key: str) -> Delivery | None:
    return deliveries.by_key(desk.session, _own(desk, key))


def _own(desk: Desk, key: str) -> str:
    return f"{desk.team.name}:{key}"


def tell_approvers(desk: Desk, key: str, card: Card, purpose: Purpose = Purpose.NOTICE) -> None:
    if desk.team.review:
        post(desk, key, purpose, Address(desk.team.review), card)


def redraw(desk: Desk, delivery: Delivery, card: Card, page: int = 0) -> None:
    """Change a message in place, whether or not it has gone out yet."""
    if (card, page) == (delivery.card, delivery.page):
        return
    deliveries.replace_card(desk.session, delivery, card, page)
    if delivery.state is not DeliveryState.PREVIEWED:
        flush(desk, delivery.address.chat)


def flush(desk: Desk, chat: str) -> None:
    """Have whatever is owed to a chat sent, once this transaction commits."""
    desk.jobs.enqueue(desk.session, Job.SEND, chat)
