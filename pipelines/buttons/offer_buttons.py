"""The buttons under a request that was not understood. Each turns that message into the answer to its question."""

from domain.cards import Block, Card
from domain.events import Chat
from domain.platforms import Outcome
from pipelines.assistant import offers
from pipelines.assistant.fallback import answer_question
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility
from storage import deliveries
from storage.deliveries import DeliveryRow


def take_offer(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Answer as if the presser had asked in this chat just now. The buttons stay, for another look."""
    delivery = require_pressed(tx, context, deliveries.get(tx.session, context.action.subject))
    chat, buttons = delivery.address.chat, delivery.card.buttons
    if context.action not in (button.action for button in buttons):
        raise tx.decline("foreign_button")
    visibility = Visibility(tx, Chat(chat, "", direct=chat == context.actor), context.actor)
    if answer := answer_question(tx, visibility, offers.offered_question(tx.view, context.action, context.actor)):
        outbox.redraw(tx, delivery, Card((*answer.blocks, Block(buttons=buttons))))
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {offers.VERB: take_offer})
