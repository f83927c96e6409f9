"""Backs a database up to a SQLite file, or copies it into another database, for `weekloop db`."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from agent.language.search_words import index_words
from bot.cli.terminal.screen import Screen
from bot.wiring import existing_database, wired
from domain.errors import InputError
from pipelines.runtime import recovery
from storage.backups import back_up_sqlite, create_backup_file
from storage.copying import copy_all
from storage.database import Database
from storage.serve_lock import serve_lock


def back_up_database(db: str | None, file: Path | None) -> None:
    screen = Screen()
    file = file or Path(f"weekloop-{datetime.now(UTC):%Y%m%d-%H%M%S}.backup.db")
    with closing(Database(existing_database(db))) as source:
        if source.is_sqlite:
            back_up_sqlite(source.name, file)
        else:
            create_backup_file(file)
            try:
                _copy(screen, source, str(file))
            except BaseException:
                file.unlink()  # half a backup must not pass for a whole one
                raise
    screen.say(f"Backed up to {file}. To restore, give it to --db, or to weekloop db copy as --db.")


def copy_database(db: str | None, target: str) -> None:
    screen = Screen()
    with closing(Database(existing_database(db))) as source, serve_lock(source) as take_lock:
        if not take_lock():
            raise InputError("The bot is running on this database, and the copy would fall behind. Stop it first.")
        rows = _copy(screen, source, target)
    screen.say(f"Copied {rows:,} rows. Start the bot with the new --db, and never again with the old one.")


def _copy(screen: Screen, source: Database, location: str) -> int:
    with wired(location) as (app, engine), screen.progress("Copying") as advance:
        rows = copy_all(source, app.db, index_words, advance)
        engine.prepare()
        for team in app.directory.teams:
            recovery.requeue(app, team)
    return rows
