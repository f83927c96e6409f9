"""Prompts for confirmation of the todo that a request typed with `weekloop ask` names by words."""

from bot.cli.terminal.screen import YES, Screen
from config.catalogue import Catalogue
from domain.requests import Request
from domain.todos import parse_todo_id
from pipelines.assistant.terminal_requests import offer_at_terminal, run_at_terminal, transaction_for
from pipelines.cards.view import notice
from pipelines.commands.act_offers import Offer, Option, offer_card
from pipelines.core.app import App
from pipelines.todos.visibility import visibility_for


def answer_act(app: App, screen: Screen, team: str, request: Request) -> bool:
    """False when the request is no act in ordinary words."""
    with transaction_for(app, team, request) as tx:
        if (outcome := offer_at_terminal(tx, request, has_model=app.model(team) is not None)) is None:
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


def _chosen(screen: Screen, say: Catalogue, offer: Offer) -> Option | None:
    first, *others = offer.options
    typed = screen.ask_word(say("typed_act_pick", todo=first.todo.id) if others else say("typed_act_confirm")) or ""
    if not others and typed in YES:
        return first
    return next((option for option in offer.options if option.todo.id == parse_todo_id(typed)), None)
