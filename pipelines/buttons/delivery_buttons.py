"""The buttons with which an approver resends a message, or confirms that it arrived."""

from domain.deliveries import Delivery, DeliveryState
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_reviewer
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.delivery import alerts
from storage import deliveries
from storage.deliveries import DeliveryRow


def arrived(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    delivery = _unsettled(tx, context, DeliveryState.UNCERTAIN)
    deliveries.set_state(tx.session, delivery, DeliveryState.SENT)
    return _settled(tx, context, delivery, "confirmed")


def resend(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    delivery = _unsettled(tx, context, DeliveryState.UNCERTAIN, DeliveryState.FAILED)
    for part in alerts.failed_together(tx, delivery) or [delivery]:
        deliveries.set_state(tx.session, part, DeliveryState.PENDING, not_before=tx.now, error=None)
    outbox.flush(tx, delivery.address.chat)
    return _settled(tx, context, delivery, "resent")


def _unsettled(tx: TeamTransaction, context: ButtonContext, *states: DeliveryState) -> Delivery:
    """The delivery that an alert asks about. The button's revision is the attempt, so it cannot resend a later one."""
    require_reviewer(tx, context)
    delivery = deliveries.get(tx.session, context.action.subject)
    if delivery is None or delivery.state not in states or delivery.attempts != context.action.revision:
        raise tx.decline("already_settled")
    return delivery


def _settled(tx: TeamTransaction, context: ButtonContext, delivery: Delivery, act: str) -> Outcome:
    tx.audit(context.actor, act, proposal=delivery.proposal)
    text = tx.say(f"alert_{act}", name=tx.view.actor(context.actor), chat=tx.view.chat(delivery.address.chat))
    alerts.resolve(tx, delivery, text)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {"arrived": arrived, "resend": resend})
