"""The buttons with which a person confirms or cancels their erasure, or agrees to be read again."""

from domain.deliveries import Delivery
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from pipelines.privacy import erasure, persons
from storage import opt_outs
from storage.deliveries import DeliveryRow


def _answered(tx: TeamTransaction, context: ButtonContext, key: str) -> Delivery:
    """Check the press, and replace the card with the message `key`. It loses its buttons, so each works once."""
    card = pressed_delivery(tx, context)
    if context.actor != context.action.value:
        raise tx.decline("only_that_person", name=tx.view.owner(context.action.value))
    if not context.is_on(card):
        raise tx.decline("already_settled")
    outbox.redraw(tx, card, notice(tx.say(key, name=tx.view.owner(context.actor))))
    return card


def forget_me(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    card = _answered(tx, context, "forgetting")
    opt_outs.add(tx.session, persons.linked_accounts(tx.session, context.actor), context.actor, tx.now)
    tx.enqueue(Job.ERASE, context.actor, str(card.id))
    return Outcome()


def forget_not(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    _answered(tx, context, "forget_cancelled")
    return Outcome()


def read_me(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    _answered(tx, context, "reading_you_again")
    accounts = persons.linked_accounts(tx.session, context.actor)
    if opt_outs.resume(tx.session, accounts, tx.now.replace(microsecond=0)):  # Telegram counts whole seconds
        erasure.audit_person(tx, context.actor, "read_again", accounts)
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {"forget_me": forget_me, "forget_not": forget_not, "read_me": read_me})
