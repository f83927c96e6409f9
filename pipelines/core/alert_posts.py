"""Posts an alert to the approvers until one is known to have arrived, and replaces it once the matter is settled."""

from collections.abc import Callable
from datetime import timedelta

from domain.cards import Card
from domain.clock import is_recent
from domain.deliveries import Delivery, DeliveryState, Purpose
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction

UNSETTLED = (DeliveryState.FAILED, DeliveryState.UNCERTAIN)
ASK_AGAIN_AFTER = timedelta(minutes=10)  # doubling each time


def posted(tx: TeamTransaction, key: str) -> list[Delivery]:
    """The alert with this key and its repeats, oldest first."""
    alerts: list[Delivery] = []
    while key and (alert := outbox.posted(tx, _numbered(key, len(alerts)))):
        alerts.append(alert)
    return alerts


def repeat_key(tx: TeamTransaction, key: str) -> str | None:
    """The key under which to post an alert again, if the last one failed or may not have arrived and it is time."""
    alerts = posted(tx, key)
    if not alerts or alerts[-1].state not in UNSETTLED:
        return None
    is_too_soon = is_recent(alerts[-1].attempted or tx.now, tx.now, ASK_AGAIN_AFTER * 2 ** (len(alerts) - 1))
    return None if is_too_soon else _numbered(key, len(alerts))


def keep_asking(tx: TeamTransaction, key: str, draw: Callable[[int], Card]) -> None:
    """Post a question, repeat it if it was lost, and keep it up to date. `draw` is given its delivery's id."""
    for alert in posted(tx, key):
        outbox.redraw(tx, alert, draw(alert.id))
    if tx.team.review and tx.row.first_served:
        outbox.post(tx, repeat_key(tx, key) or key, Purpose.ALERT, tx.review_address, draw)


def settle(tx: TeamTransaction, key: str, text: str) -> None:
    """Replace an alert and its repeats with this text, which says how the matter ended."""
    for alert in posted(tx, key):
        outbox.redraw(tx, alert, notice(text))


def _numbered(key: str, repeat: int) -> str:
    return f"{key}:again{repeat}" if repeat else key
