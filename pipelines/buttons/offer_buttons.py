"""The buttons under a request that was not understood. Each turns that message into the answer to its question."""

from domain.cards import Block, Card
from domain.platforms import Outcome
from pipelines.assistant import offers
from pipelines.assistant.fallback import answer_question
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery, visibility_at
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage.deliveries import DeliveryRow


def take_offer(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Answer as if the presser had asked in this chat just now. The buttons stay, for another look."""
    delivery = pressed_delivery(tx, context)
    if not context.is_on(delivery):
        raise tx.decline("foreign_button")
    visibility = visibility_at(tx, context, delivery)
    if answer := answer_question(tx, visibility, offers.offered_question(tx.view, context.action, context.actor)):
        outbox.redraw(tx, delivery, Card((*answer.blocks, Block(buttons=delivery.card.buttons))))
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {offers.VERB: take_offer})
