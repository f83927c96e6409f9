"""The buttons that settle whether a new entry of memory replaces the one that it contradicts."""

from functools import partial

from domain.memories import Settlement
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed
from pipelines.commands import remembering
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage import deliveries
from storage.memories import MemoryRow


def _settle(choice: Settlement, tx: TeamTransaction, context: ButtonContext) -> Outcome:
    pressed = deliveries.by_message(tx.session, context.press.chat, context.card or "")
    question = require_pressed(tx, context, pressed)
    if not context.is_on(question):
        raise tx.decline("already_settled")
    outbox.redraw(tx, question, remembering.settle(tx, context.action.subject, choice, context.actor))
    return Outcome()


BUTTONS = ButtonGroup(MemoryRow, {choice.value: partial(_settle, choice) for choice in Settlement})
