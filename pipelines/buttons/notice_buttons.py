"""The buttons with which an approver sends a worded notice to its group, or drops it."""

from domain.platforms import Outcome
from pipelines.assistant import group_notices
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery, require_reviewer
from pipelines.core.app import TeamTransaction
from storage.deliveries import DeliveryRow


def decide(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    require_reviewer(tx, context)
    waiting = pressed_delivery(tx, context)
    group_notices.decide(tx, waiting, context.action, context.actor)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, dict.fromkeys(group_notices.VERBS, decide))
