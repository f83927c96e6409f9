"""Removes costs that a bot pays once in its life, and that the tests would pay a thousand times."""

import gc
import sqlite3
import ssl
import time
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

import sqlalchemy as sa

from bot.trackers.github import api as github_api


class _SharedStatements(dict):
    """SQLAlchemy keeps compiled statements for each engine, keyed by its dialect object, and each test has new engines.

    Two dialects of one class compile alike, so this cache goes by the class.
    """

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


@cache
def apply():
    """Takes effect for the whole process."""
    gc.set_threshold(50_000, 10, 10)
    # Every HTTP client would read all the system's certificates, and the test servers use none.
    ssl.create_default_context = cache(ssl.create_default_context)
    github_api.sleep = lambda seconds: None  # the second between two writes
    statements = _SharedStatements()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def use_shared(connection):
        connection.execution_options(compiled_cache=statements)

    @sa.event.listens_for(sa.Engine, "connect")
    def skip_fsync(connection, _):
        """Tests kill processes, which loses no commit. They never cut the power."""
        if isinstance(connection, sqlite3.Connection):
            with suppress(sqlite3.DatabaseError):  # a damaged file is for the bot to report
                connection.execute("PRAGMA synchronous=OFF")


def stop_engine_promptly(monkeypatch):
    """On stopping, DBOS sleeps a whole second before each look at whether its jobs have ended."""
    hurried = SimpleNamespace(**vars(time) | {"sleep": lambda seconds: time.sleep(min(seconds, 0.02))})
    monkeypatch.setattr("dbos._dbos.time", hurried)
