"""weekloop ask"""

from typing import Annotated

import typer

from bot.cli import options
from domain.errors import InputError


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="A question or a request, as in chat.")],
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Ask about the team's todos and chats, or ask for changes."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.assistant_prompt import answer_request
    from bot.cli.terminal.screen import Screen
    from bot.output.text import without_controls

    if not (text := without_controls(" ".join(question)).strip()):
        raise InputError('The question is empty. Try: weekloop ask "what is overdue?"')
    with open_team(db, config, team) as (app, name):
        answer_request(app, Screen(), name, text)
