"""Removes costs that a bot pays once in its life, and that the tests would pay a thousand times."""

import gc
import time
from types import SimpleNamespace

import sqlalchemy as sa


class _SharedStatements(dict):
    """SQLAlchemy keeps compiled statements for each engine, keyed by its dialect object, and each test has new engines.

    Two dialects of one class compile alike, so this cache goes by the class.
    """

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def share_compiled_statements():
    statements = _SharedStatements()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def use_shared(connection):
        connection.execution_options(compiled_cache=statements)


def collect_garbage_rarely():
    """Call it once the imports are done: what exists by then is never looked at again."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


def stop_engine_promptly(monkeypatch):
    """On stopping, DBOS sleeps a whole second before each look at whether its jobs have ended."""
    hurried = SimpleNamespace(**vars(time) | {"sleep": lambda seconds: time.sleep(min(seconds, 0.02))})
    monkeypatch.setattr("dbos._dbos.time", hurried)
