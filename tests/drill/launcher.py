"""One life of the real `weekloop serve`, forked from a process that has done the imports already.

Beside tests/support/speed.py, all that differs from a user's bot is here: the clock, shorter waits before a reading,
an early card and a request to a tracker, a fuse that kills it at a commit, and a safeguard left out.
"""

import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from datetime import timedelta

import sqlalchemy as sa
import time_machine
from sqlalchemy.engine.default import DefaultDialect

from bot.cli.main import main
from bot.service import serving
from bot.trackers.github import api as github_api
from pipelines.digest import early_card
from pipelines.tracker import sync_pass, unconfirmed
from tests.drill.safeguards import SAFEGUARDS


def serve(arguments, env, log, seconds_ahead, fuse, without):
    threading.Thread(target=_die_with_the_drill, daemon=True).start()
    with open(log, "a") as output:  # noqa: PTH123
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(log.parent)
    os.environ.update(env)
    time_machine.travel(time.time() + seconds_ahead).start()
    time.time()  # it ticks from the first look
    if env.get("WEEKLOOP_MODEL_INTERVAL") == "0":
        serving.ON_THE_MINUTE, early_card.SETTLING_TIME = 3, timedelta()  # a life lasts a few seconds
    sync_pass.FIRST_WAIT, github_api.SECONDS_BETWEEN_WRITES = timedelta(seconds=0.2), 0
    unconfirmed.SHORTEST_WAIT = timedelta(seconds=0.5)
    if fuse:
        _lay_fuse(*fuse)
    if without:
        SAFEGUARDS[without]()
    sys.argv = ["weekloop", "serve", *arguments]
    main()


def _die_with_the_drill():
    multiprocessing.parent_process().join()
    os.kill(os.getpid(), signal.SIGKILL)


def _lay_fuse(table, side, spared):
    """SIGKILL just before or after the commit of a write to `table`, once `spared` of them have gone through."""
    write = re.compile(rf"(INSERT INTO|UPDATE) (dbos\.)?{table}\b")
    here, commit, left = threading.local(), DefaultDialect.do_commit, iter(range(spared))

    @sa.event.listens_for(sa.Engine, "before_cursor_execute")
    def watch(_connection, _cursor, statement, *_):
        if write.match(statement):
            here.wrote = True

    @sa.event.listens_for(sa.Engine, "rollback")
    def forget(_connection):
        here.wrote = False

    def do_commit(dialect, connection):
        blows = vars(here).pop("wrote", False) and next(left, None) is None
        if not blows or side == "after":
            commit(dialect, connection)
        if blows:
            os.kill(os.getpid(), signal.SIGKILL)

    DefaultDialect.do_commit = do_commit
