"""weekloop ask and memory: put questions to the bot, and see what it remembers."""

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
    from bot.cli.handlers.ask import answer_request
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from bot.output.text import without_controls

    if not (text := without_controls(" ".join(question)).strip()):
        raise InputError('The question is empty. Try: weekloop ask "what is overdue?"')
    with open_team(db, config, team) as (app, name):
        answer_request(app, Screen(), name, text)


def memory(
    about: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]...", help="List only what these recall.")
    ] = None,
    forget: Annotated[
        list[str] | None,
        typer.Option("--forget", metavar="ENTRY", help="Remove an entry, such as M-3. May be repeated."),
    ] = None,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """List what is remembered and where it came from, or remove entries."""
    from bot.cli.handlers.memory import forget_entries, list_entries, read_entry_id
    from bot.cli.team_selection import open_team

    if about and forget:
        raise InputError("Give either words to look for, or --forget before each entry: --forget M-3 --forget M-4.")
    numbers = list(dict.fromkeys(map(read_entry_id, forget or ())))
    with open_team(db, config, team) as (app, name):
        if numbers:
            forget_entries(app, name, numbers)
        else:
            list_entries(app, name, " ".join(about or ()))
