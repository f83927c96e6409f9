"""Previous and Next under the lead's view."""

from domain.deliveries import Purpose
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery, visibility_at
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.progress import team_view
from storage.deliveries import DeliveryRow


def turn_page(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Show a page of the view as it stands now, and as the chat may see it now."""
    delivery = pressed_delivery(tx, context)
    if delivery.purpose is not Purpose.REPLY or not any(b.action.verb == "team_page" for b in delivery.card.buttons):
        raise tx.decline("foreign_button")
    visibility, page = visibility_at(tx, context, delivery), context.action.revision
    outbox.redraw(tx, delivery, team_view(tx, visibility).card(page, delivery.id), page)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {"team_page": turn_page})
