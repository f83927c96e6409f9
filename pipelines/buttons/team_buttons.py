"""Previous and Next under the lead's view."""

from domain.deliveries import Purpose
from domain.events import Chat
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.progress import team_view
from pipelines.todos.visibility import Visibility
from storage import deliveries
from storage.deliveries import DeliveryRow


def turn_page(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Show a page of the view as it stands now, and as the chat may see it now."""
    delivery = require_pressed(tx, context, deliveries.get(tx.session, context.action.subject))
    if delivery.purpose is not Purpose.REPLY or not any(b.action.verb == "team_page" for b in delivery.card.buttons):
        raise tx.decline("foreign_button")
    chat, page = delivery.address.chat, context.action.revision
    visibility = Visibility(tx, Chat(chat, "", direct=chat == context.actor), context.actor)
    outbox.redraw(tx, delivery, team_view(tx, visibility).card(page, delivery.id), page)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {"team_page": turn_page})
