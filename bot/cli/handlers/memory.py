"""Runs `weekloop memory`."""

from collections.abc import Sequence

from bot.cli.terminal.screen import Screen
from domain.errors import InputError
from domain.memories import memory_number
from pipelines.cards.memories import memory_block
from pipelines.core import team_memory
from pipelines.core.app import TERMINAL, App


def list_entries(app: App, team: str, words: str) -> None:
    """Print the entries that these words recall, or without words all of them."""
    with app.transaction(team, write=False) as tx:
        view, entries = tx.view, sorted(team_memory.remembered(tx), key=lambda entry: entry.layer.rank)
        if words:
            entries = team_memory.recall(tx, words, len(entries))
    screen = Screen()
    if not entries:
        screen.say(view.say("found_nothing", words=words) if words else view.say("memory_none"))
    screen.blocks(memory_block(view, entry) for entry in entries)


def forget_entries(app: App, team: str, numbers: Sequence[int]) -> None:
    """Remove all of these entries, or none if one is unknown."""
    with app.transaction(team) as tx:
        view, known = tx.view, {entry.id: entry for entry in team_memory.remembered(tx)}
        if unknown := [number for number in numbers if number not in known]:
            raise InputError(
                f"There is no M-{unknown[0]}, so nothing was removed. `weekloop memory` lists the entries."
            )
        entries = [known[number] for number in numbers]
        team_memory.forget(tx, entries, TERMINAL)
    screen = Screen()
    screen.say(view.say("memory_forgotten"))
    screen.blocks(memory_block(view, entry) for entry in entries)


def read_entry_id(label: str) -> int:
    if (number := memory_number(f"M-{label}" if label.isdecimal() else label)) is None:
        raise InputError(f'"{label[:40]}" is not an entry\'s id. Write it as M-3.')
    return number
