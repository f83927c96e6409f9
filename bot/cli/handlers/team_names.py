"""Runs `weekloop db rename-team` and `retire-team`, the two answers to a team's name that has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from agent.language.search_words import index_words
from bot.cli.team_selection import unknown_team
from bot.cli.terminal.screen import Screen
from bot.wiring import existing_database, wired
from domain.deliveries import DeliveryState
from domain.errors import InputError
from pipelines.core.app import App
from pipelines.runtime import recovery
from pipelines.runtime.engine import Engine
from storage import deliveries, renaming, teams
from storage.serve_lock import serve_lock


def rename_team(db: str | None, old: str, new: str) -> None:
    if not new.strip():
        raise InputError("The new name is empty. Give the name that the config has.")
    with _stopped_team(db, old) as (app, engine):
        with app.db.write() as session:
            if any(row.name == new for row in teams.in_use(session)):
                raise InputError(f'The team "{new}" has data of its own, and teams cannot be merged. Use another name.')
            if deliveries.in_state(session, old, DeliveryState.SENDING):  # it could no longer be found by its key
                raise InputError(
                    f'The bot stopped while it sent a message. Run it as "{old}" for a minute, stop it, and try again.'
                )
            renaming.rename_team(session, old, new, index_words)
        if new in app.directory.teams:  # its queued jobs have the old name
            engine.prepare()
            recovery.requeue(app, new)
    Screen().say(f'"{old}" is now "{new}", with all of its data. Use that name in the config, and start the bot.')


def retire_team(db: str | None, name: str) -> None:
    with _stopped_team(db, name) as (app, _), app.transaction(name) as tx:
        tx.row.settings = replace(tx.row.settings, watch=(), review=None, tracker=None)
    Screen().say(f'"{name}" has given up its chats and its tracker. Its todos stay, for commands with --team.')


@contextmanager
def _stopped_team(db: str | None, name: str) -> Iterator[tuple[App, Engine]]:
    with wired(existing_database(db)) as (app, engine), serve_lock(app.db) as take_lock:
        if not take_lock():
            raise InputError("The bot is running on this database. Stop it and its workers first.")
        with app.db.read() as session:
            names = [row.name for row in teams.in_use(session)]
        if name not in names:
            raise unknown_team(name, names)
        yield app, engine
