"""An approver's answer about a message that failed, or that may or may not have arrived."""

from domain.deliveries import Delivery, DeliveryState
from domain.platforms import Outcome
from pipelines.buttons.context import Buttons, Pressed, require_reviewer
from pipelines.core import outbox
from pipelines.core.app import Desk
from pipelines.delivery import alerts
from storage import deliveries


def arrived(desk: Desk, pressed: Pressed) -> Outcome:
    delivery = _unsettled(desk, pressed, DeliveryState.UNCERTAIN)
    deliveries.move(desk.session, delivery, DeliveryState.SENT)
    return _settled(desk, pressed, delivery, "confirmed")


def resend(desk: Desk, pressed: Pressed) -> Outcome:
    delivery = _unsettled(desk, pressed, DeliveryState.UNCERTAIN, DeliveryState.FAILED)
    for part in alerts.failed_together(desk, delivery) or [delivery]:
        deliveries.move(desk.session, part, DeliveryState.PENDING, not_before=desk.now, error=None)
    outbox.flush(desk, delivery.address.chat)
    return _settled(desk, pressed, delivery, "resent")


def _unsettled(desk: Desk, pressed: Pressed, *states: DeliveryState) -> Delivery:
    """The button's revision is the attempt that it asks about, so it cannot send a later one again."""
    require_reviewer(desk, pressed)
    delivery = deliveries.get(desk.session, pressed.action.subject)
    if delivery is None or delivery.state not in states or delivery.attempts != pressed.action.revision:
        raise desk.decline("already_settled")
    return delivery


def _settled(desk: Desk, pressed: Pressed, delivery: Delivery, act: str) -> Outcome:
    desk.audit(pressed.actor, act, proposal=delivery.proposal)
    text = desk.say(f"alert_{act}", name=desk.view.actor(pressed.actor), chat=desk.view.chat(delivery.address.chat))
    alerts.settle(desk, delivery, text)
    return Outcome()


BUTTONS = Buttons(deliveries.team_of, {"arrived": arrived, "resend": resend})
