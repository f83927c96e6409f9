"""A question at the terminal, and the prompt at which its plan is confirmed."""

import unicodedata

from agent.perception.masking import masked
from bot.cli.terminal.screen import Screen
from config.catalogue import Catalogue
from domain.errors import DeclinedError, WeekloopError
from domain.plans import AssistantRun, Progress, RunState, StepOutput
from pipelines.assistant import fallback, plan_decisions, questions
from pipelines.assistant.cards import plan_card
from pipelines.assistant.model_run import ModelRun
from pipelines.assistant.terminal_commands import run_terminal_command
from pipelines.assistant.terminal_requests import terminal_request, transaction_for
from pipelines.core.app import App

YES = ("y", "yes", "是", "确认", "確認")
NO = ("", "n", "no", "q", "否", "取消")


def answer_request(app: App, screen: Screen, team: str, text: str) -> None:
    with app.transaction(team, write=False) as tx:
        request, say = terminal_request(tx, masked(text)), tx.say
    with transaction_for(app, team, request) as tx:
        cards = run_terminal_command(tx, request)
        if cards is None and app.model(team) is None:
            cards = [fallback.search_card(tx, request, "no_model")]
        exchange = questions.start_run(tx, request) if cards is None else None
    for card in cards or ():
        screen.blocks(card.blocks)
    if exchange:
        _converse(app, screen, say, exchange)


def _converse(app: App, screen: Screen, say: Catalogue, exchange: AssistantRun) -> None:
    while exchange.state not in (RunState.DONE, RunState.FAILED):
        exchange = (
            _thought(app, screen, say, exchange) if exchange.state.is_busy else _asked(app, screen, say, exchange)
        )
    if any(step.expects is StepOutput.PROPOSAL for step in exchange.steps_with(Progress.FINISHED)):
        screen.say(say("typed_waits"))
    if exchange.state is RunState.FAILED:
        raise WeekloopError(say("typed_see_trace"))


def _thought(app: App, screen: Screen, say: Catalogue, exchange: AssistantRun) -> AssistantRun:
    with screen.progress(say("working_on_it")):
        exchange, cards = ModelRun(app, exchange).finish()
    for card in reversed(cards):  # the plan last, next to its prompt
        screen.blocks(card.blocks)
    return exchange


def _asked(app: App, screen: Screen, say: Catalogue, exchange: AssistantRun) -> AssistantRun:
    typed = screen.ask(say("typed_confirm")) if screen.interactive else None
    word = unicodedata.normalize("NFKC", typed or "").lower()
    try:
        with transaction_for(app, exchange.team, exchange.request) as tx:
            if word in YES:
                exchange = plan_decisions.confirm(tx, exchange)
            elif word in NO:
                exchange = plan_decisions.cancel(tx, exchange)
            elif word.isdecimal() and len(word) < 3:
                exchange = plan_decisions.strike(tx, exchange, int(word))
            else:
                return exchange
            card = plan_card(tx.view, exchange)
    except DeclinedError as refusal:
        screen.say(str(refusal), "yellow")
        return exchange
    screen.say()
    if screen.interactive:
        screen.blocks(card.blocks)
    else:
        screen.say(say("typed_no_terminal"), "yellow")
    return exchange
