"""The buttons under a todo that a request named by words. The request is stored, and each press reads it again."""

from domain.deliveries import Delivery
from domain.errors import DeclinedError
from domain.platforms import Outcome
from domain.requests import Request
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery
from pipelines.cards.view import notice
from pipelines.commands.act_offers import Option, checksum_of, offer_card, offer_for
from pipelines.commands.act_resolution import ResolvedAct, readings_of
from pipelines.commands.route import run_parsed
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.naming import NamedTodos
from pipelines.todos.visibility import visibility_for
from storage import requests
from storage.deliveries import DeliveryRow


def _pressed(tx: TeamTransaction, context: ButtonContext) -> tuple[Delivery, Request]:
    """The card, provided that it still has this button, and the request behind it, which has to be the presser's."""
    card = pressed_delivery(tx, context)
    if not context.is_on(card):
        raise tx.decline("act_stale" if card.card.buttons else "already_settled")
    request = requests.find(tx.session, outbox.request_key_of(card))
    if request is None or not request.text:
        raise tx.decline("act_expired")
    if not tx.roster.same(context.actor, request.sender):
        raise tx.decline("only_that_person", name=tx.view.owner(request.sender))
    return card, request


def confirm(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    card, request = _pressed(tx, context)
    visibility = visibility_for(tx, request)
    [todo] = visibility.named([context.todo])
    readings = (act for act in readings_of(tx, request, visibility) if checksum_of(act) == context.action.value)
    if (act := next(readings, None)) is None:
        raise tx.decline("act_expired")
    resolved = ResolvedAct(act, NamedTodos((todo,), has_all_words=True, total=1))
    option = Option(todo, resolved.command_for(tx, todo))
    if option.checksum != context.action.revision:
        return _ask_again(tx, card, request, resolved)
    replies = run_parsed(tx, request, option.command)  # none if an approver's confirmation follows
    outbox.redraw(tx, card, replies[0] if replies else notice(tx.say("act_picked", todo=todo.id)))
    return Outcome()


def _ask_again(tx: TeamTransaction, card: Delivery, request: Request, resolved: ResolvedAct) -> Outcome:
    """Show a todo that has changed as it is now, or why the request no longer applies to it."""
    try:
        outbox.redraw(tx, card, offer_card(tx, request, offer_for(tx, request, resolved), card.id))
    except DeclinedError as refusal:
        outbox.redraw(tx, card, notice(str(refusal)))
    return Outcome(tx.say("act_changed_meanwhile", todo=resolved.named.todos[0].id))


def cancel(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    card = _pressed(tx, context)[0]
    outbox.redraw(tx, card, notice(tx.say("act_cancelled")))
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {"act_confirm": confirm, "act_cancel": cancel})
