"""Prompts for confirmation of the todo that a request typed with `weekloop ask` names by words."""

from bot.cli.terminal.screen import YES, Screen
from config.catalogue import Catalogue
from domain.cards import Card
from domain.requests import Request
from domain.todos import parse_todo_id
from pipelines.assistant.terminal_requests import run_at_terminal, transaction_for
from pipelines.cards.view import notice
from pipelines.commands.act_offers import Offer, Option, offer_card
from pipelines.commands.acting import run_or_offer, understood_act
from pipelines.core.app import TERMINAL, App, TeamTransaction
from pipelines.todos.visibility import visibility_for


def answer_act(app: App, screen: Screen, team: str, request: Request) -> bool:
    """False when the request is no act in ordinary words."""
    with transaction_for(app, team, request) as tx:
        if (outcome := _run_or_offer(tx, request, has_model=app.model(team) is not None)) is None:
            return False
        cards, say = [offer_card(tx, request, outcome)] if isinstance(outcome, Offer) else outcome, tx.say
    if isinstance(outcome, Offer):
        screen.blocks(cards[0].blocks)
        cards = [notice(say("act_cancelled" if screen.interactive else "typed_act_no_terminal"))]
        if screen.interactive and (option := _chosen(screen, say, outcome)):
            with transaction_for(app, team, request) as tx:
                [todo] = visibility_for(tx, request).named([option.todo.id])
                if Option(todo, option.command).checksum != option.checksum:
                    raise tx.decline("act_changed_meanwhile", todo=todo.id)
                cards = run_at_terminal(tx, request, option.command)
    for card in cards:
        screen.blocks(card.blocks)
    return True


def _run_or_offer(tx: TeamTransaction, request: Request, *, has_model: bool) -> list[Card] | Offer | None:
    """The act's replies, or what has to be confirmed. Raises DeclinedError."""
    if (resolved := understood_act(tx, request, has_model=has_model)) is None:
        return None
    reference = resolved.act.reference
    if TERMINAL in (resolved.act.command.owner, reference and reference.owner):
        raise tx.decline("typed_no_me")
    return run_or_offer(tx, request, resolved, run_at_terminal)


def _chosen(screen: Screen, say: Catalogue, offer: Offer) -> Option | None:
    first, *others = offer.options
    typed = screen.ask_word(say("typed_act_pick", todo=first.todo.id) if others else say("typed_act_confirm")) or ""
    if not others and typed in YES:
        return first
    return next((option for option in offer.options if option.todo.id == parse_todo_id(typed)), None)
