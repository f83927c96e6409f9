"""Runs `weekloop ask`. A simple command is tried first, because it needs the fewest imports."""

from agent.perception.masking import masked
from bot.cli.terminal.screen import Screen
from domain.commands import Verb
from domain.requests import Request
from pipelines.assistant.terminal_requests import run_at_terminal, terminal_request, transaction_for
from pipelines.commands.route import command_in
from pipelines.core.app import App


def answer_request(app: App, screen: Screen, team: str, text: str) -> None:
    with app.transaction(team, write=False) as tx:
        request = terminal_request(tx, masked(text))
    if _answer_command(app, screen, team, request):
        return
    from bot.cli.terminal.act_prompt import answer_act
    from bot.cli.terminal.assistant_prompt import answer_question

    if not answer_act(app, screen, team, request):
        answer_question(app, screen, team, request)


def _answer_command(app: App, screen: Screen, team: str, request: Request) -> bool:
    """False when the request is no simple command."""
    with transaction_for(app, team, request) as tx:
        if (command := command_in(tx, request)) is None:
            return False
        cards = run_at_terminal(tx, request, command)
    for card in cards:
        screen.blocks(card.blocks)
    if command.verb is Verb.LINK_ISSUE:
        from bot.cli.terminal.issue_look_up import finish_look_up

        finish_look_up(app, screen, team, request)
    return True
