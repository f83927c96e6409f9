"""The buttons with which an approver sends a worded notice to its group, or drops it."""

from domain.platforms import Outcome
from pipelines.assistant import group_notices
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed, require_reviewer
from pipelines.core.app import TeamTransaction
from storage import deliveries
from storage.deliveries import DeliveryRow


def decide(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    require_reviewer(tx, context)
    waiting = require_pressed(tx, context, deliveries.get(tx.session, context.action.subject))
    group_notices.decide(tx, waiting, context.action, context.actor)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, dict.fromkeys(group_notices.VERBS, decide))
