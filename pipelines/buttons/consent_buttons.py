"""The buttons with which a person confirms or cancels their erasure, or agrees to be read again."""

from domain.deliveries import Delivery
from domain.platforms import Outcome
from pipelines.buttons.context import Buttons, Pressed
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import Desk
from pipelines.core.jobs import Job
from pipelines.delivery import alerts
from pipelines.privacy import erasure, persons
from storage import deliveries, opt_outs


def _answered(desk: Desk, pressed: Pressed, text: str) -> Delivery:
    """The card loses its buttons, so each works once."""
    card = deliveries.get(desk.session, pressed.action.subject)
    if card is None or desk.follow(card.address.chat) != desk.follow(pressed.press.chat):
        raise desk.decline("foreign_button")
    if pressed.actor != pressed.action.value:
        raise desk.decline("only_that_person", name=desk.view.owner(pressed.action.value))
    if all(button.action != pressed.action for button in card.card.buttons):
        raise desk.decline("already_settled")
    if pressed.card:
        alerts.sighted(desk, card.id, pressed.card)
    outbox.redraw(desk, card, notice(desk.say(text, name=desk.view.owner(pressed.actor))))
    return card


def forget_me(desk: Desk, pressed: Pressed) -> Outcome:
    card = _answered(desk, pressed, "forgetting")
    opt_outs.add(desk.session, persons.linked(desk.session, pressed.actor), pressed.actor, desk.now)
    desk.enqueue(Job.ERASE, pressed.actor, str(card.id))
    return Outcome()


def forget_not(desk: Desk, pressed: Pressed) -> Outcome:
    _answered(desk, pressed, "forget_cancelled")
    return Outcome()


def read_me(desk: Desk, pressed: Pressed) -> Outcome:
    _answered(desk, pressed, "reading_you_again")
    accounts = persons.linked(desk.session, pressed.actor)
    if opt_outs.resume(desk.session, accounts, desk.now.replace(microsecond=0)):  # Telegram counts whole seconds
        erasure.record(desk, pressed.actor, "read_again", accounts)
    return Outcome()


BUTTONS = Buttons(deliveries.team_of, {"forget_me": forget_me, "forget_not": forget_not, "read_me": read_me})
