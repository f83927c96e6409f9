"""One run of the real `weekloop serve` or `weekloop worker`, forked from a process that has done the imports already.

Beside tests/support/speed.py, all that differs from a user's bot is here: the clock, the machine's name, shorter waits,
a kill at a commit, and a safeguard left out.
"""

import os
import re
import signal
import socket
import sqlite3
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta

import sqlalchemy as sa
import time_machine
from sqlalchemy.engine.default import DefaultDialect

from bot.cli.main import main
from bot.service import serving
from bot.trackers.github import api as github_api
from pipelines.digest import early_card
from pipelines.runtime import queues, worker_monitor
from pipelines.tracker import sync_pass, unconfirmed
from tests.drill.safeguards import SAFEGUARDS, patch


def launch(arguments, env, log, orders, settings):
    os.setpgid(0, 0)  # Ctrl-C is for the drill, which then goes on to its verdict
    with open(log, "a") as output:  # noqa: PTH123
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(log.parent)
    os.environ.update(env)
    socket.gethostname = lambda: str(os.getpid())  # so that a job's row tells which process runs it
    parts = {"clock": _Clock(), "fatal_commit": _KillAtCommit()}
    for part in parts:
        parts[part].set(settings[part])
    _report_when_started(orders)
    threading.Thread(target=_follow_orders, args=(orders, parts | {"lock wait": _LockWait()}), daemon=True).start()
    _shorten_waits(env, settings)
    # The bot's own millisecond has every waiting thread wake a thousand times a second, which swamps a busy machine.
    sys.setswitchinterval(0.05)
    sys.setswitchinterval = lambda _: None
    if settings["without"]:
        SAFEGUARDS[settings["without"]]()
    sys.argv = ["weekloop", *arguments]
    main()


def _shorten_waits(env, settings):
    """A run lasts a few seconds."""
    if env.get("WEEKLOOP_MODEL_INTERVAL") == "0":
        patch(serving, "ON_THE_MINUTE", 3)
        patch(early_card, "SETTLING_TIME", timedelta())
    patch(sync_pass, "FIRST_WAIT", timedelta(seconds=0.2))
    patch(github_api, "SECONDS_BETWEEN_WRITES", 0)
    patch(unconfirmed, "SHORTEST_WAIT", timedelta(seconds=0.5))
    if settings["has_workers"]:
        patch(serving, "BEAT_SECONDS", 1)
        patch(worker_monitor, "DEAD_AFTER_SECONDS", 4)
    for unused in (queues.SPEECH, queues.PICTURES):
        object.__setattr__(unused, "poll_seconds", 60)


def _report_when_started(orders):
    timers = serving.timers  # the last thing that either command starts

    def reporting(tasks):
        orders.send("started")
        return timers(tasks)

    serving.timers = reporting


def _follow_orders(orders, parts):
    """Take the drill's orders, and die with it."""
    with suppress(EOFError, ConnectionError):
        while True:
            part, value = orders.recv()
            parts[part].set(value)
    os.kill(os.getpid(), signal.SIGKILL)


class _Clock:
    def __init__(self):
        self._ahead, self._traveller = 0, time_machine.travel(time.time()).start()
        time.time()  # it ticks from the first look

    def set(self, seconds_ahead):
        self._traveller.shift(seconds_ahead - self._ahead)
        self._ahead = seconds_ahead


class _LockWait:
    def __init__(self):
        self._seconds = None
        sa.event.listen(sa.Pool, "checkout", self._apply)

    def set(self, seconds):
        self._seconds = seconds

    def _apply(self, connection, *_):
        if self._seconds and isinstance(connection, sqlite3.Connection):
            connection.execute(f"PRAGMA busy_timeout={self._seconds * 1000}")


class _KillAtCommit:
    """SIGKILL just before or after the commit of a write to a table, once so many of them have gone through."""

    def __init__(self):
        self._armed, self._here, commit = None, threading.local(), DefaultDialect.do_commit
        sa.event.listen(sa.Engine, "before_cursor_execute", self._watch)
        sa.event.listen(sa.Engine, "rollback", lambda _: vars(self._here).clear())
        DefaultDialect.do_commit = lambda dialect, connection: self._commit(lambda: commit(dialect, connection))

    def set(self, fatal_commit):
        self._armed = None
        if fatal_commit:
            table, side, spared = fatal_commit
            self._armed = re.compile(rf"(INSERT INTO|UPDATE) (\w+\.)?{table}\b"), side, iter(range(spared))

    def _watch(self, _connection, _cursor, statement, *_):
        if (armed := self._armed) and armed[0].match(statement):
            self._here.armed = armed

    def _commit(self, commit):
        armed = vars(self._here).pop("armed", None)
        dies = armed and armed is self._armed and next(armed[2], None) is None
        if not dies or armed[1] == "after":
            commit()
        if dies:
            os.kill(os.getpid(), signal.SIGKILL)
