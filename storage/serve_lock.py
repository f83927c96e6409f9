"""Lets one `serve` at a time run on a database. The lock is released when its process ends, even by a crash."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from domain.errors import StorageError
from storage.database import Database

ADVISORY_LOCK = 0x73657276  # any number, as long as every process uses the same


@contextmanager
def serve_lock(db: Database) -> Iterator[Callable[[], bool]]:
    """Yields a function that tries for the lock. Once taken it is held, and the function raises if it is lost."""
    if db.is_sqlite:
        # An empty database beside ours, because SQLite's locks work on every system.
        path = f"{Path(db.name).resolve()}-serve"
        with suppress(OSError):  # usually it is there already; SQLite reports anything else
            Path(path).touch(0o600, exist_ok=False)
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as file:
            yield lambda: _lock_file(file, path)
        return
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            yield lambda: _lock_session(connection)
        finally:
            connection.invalidate()  # back in the pool, it would keep the lock


def _lock_session(connection: sa.Connection) -> bool:
    try:
        return bool(connection.scalar(sa.select(sa.func.pg_try_advisory_lock(ADVISORY_LOCK))))
    except sa.exc.DBAPIError:
        raise StorageError(
            "The connection to PostgreSQL was lost, and with it the bot's turn. Start it again."
        ) from None


def _lock_file(file: sqlite3.Connection, path: str) -> bool:
    if file.in_transaction:
        return True
    try:
        file.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise StorageError(f"Cannot lock {path}: {error}. Delete it while no bot is running.") from None
    return True
