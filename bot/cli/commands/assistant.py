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
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from pipelines.cards.memories import memory_block
    from pipelines.core import team_memory
    from pipelines.core.app import TERMINAL

    if about and forget:
        raise InputError("Give either words to look for, or --forget before each entry: --forget M-3 --forget M-4.")
    numbers = list(dict.fromkeys(map(_parse_entry_id, forget or ())))
    with open_team(db, config, team) as (app, name), app.transaction(name, write=bool(numbers)) as tx:
        known = {entry.id: entry for entry in team_memory.remembered(tx)}
        if unknown := [number for number in numbers if number not in known]:
            raise InputError(
                f"There is no M-{unknown[0]}, so nothing was removed. `weekloop memory` lists the entries."
            )
        if numbers:
            entries = [known[number] for number in numbers]
            team_memory.forget(tx, entries, TERMINAL)
        elif about:
            entries = team_memory.recall(tx, " ".join(about), len(known))
        else:
            entries = sorted(known.values(), key=lambda entry: entry.layer.rank)
        view = tx.view
    screen = Screen()
    if numbers:
        screen.say(view.say("memory_forgotten"))
    elif not entries:
        screen.say(view.say("found_nothing", words=" ".join(about)) if about else view.say("memory_none"))
    screen.blocks(memory_block(view, entry) for entry in entries)


def _parse_entry_id(label: str) -> int:
    from domain.memories import memory_number

    if (number := memory_number(f"M-{label}" if label.isdecimal() else label)) is None:
        raise InputError(f'"{label[:40]}" is not an entry\'s id. Write it as M-3.')
    return number
