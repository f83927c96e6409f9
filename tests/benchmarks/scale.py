"""How the cost grows: with the week, with what is stored, and with the number of teams.

python -m tests.benchmarks.scale week | history | workers
"""

import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import func, select, update

from bot.wiring import wired
from config.settings import Settings
from storage.events import EventRow, EventState
from storage.runs import RunRow
from tests.benchmarks import commands
from tests.benchmarks.digest import cost_of, write_week
from tests.live.harness import Stage
from tests.support.model.server import ModelServer
from tests.support.postgres import Postgres
from tests.support.telegram.server import TelegramServer

NORMAL_WEEK, STORED, TEAMS, LATENCY = 1000, 1_000_000, 100, 2


def week(folder):
    costs = []
    for size in (10_000, 100_000):
        write_week(folder / str(size), size)
        costs.append(cost := cost_of("digest", folder / str(size), "--yes", "--json"))
        print(f"{size:,} messages: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB", flush=True)
    print(f"Ten times the messages cost {costs[1].wall / costs[0].wall:.1f} times the time")


def history(folder):
    write_week(folder / "week", NORMAL_WEEK)
    with wired(f"{folder}/empty.db"):
        pass  # or making the tables would count against the empty one
    with wired(f"{folder}/full.db") as (app, engine):
        commands.fill(app, STORED)
        with app.db.write() as session:
            session.exec(update(EventRow).values(state=EventState.DIGESTED))
        with engine.running(app):
            slowest = max((min(commands.timed(app, text) for _ in range(3))[0], text) for text in commands.COMMANDS)
    print(f"The slowest command, {slowest[1]!r}: {slowest[0] * 1000:.0f} ms")
    for name in ("empty", "full"):
        cost = cost_of("digest", folder / "week", "--yes", "--team", commands.TEAM.name, "--db", folder / f"{name}.db")
        print(f"{NORMAL_WEEK:,} messages into the {name} database: {cost.wall:.1f} s, {cost.megabytes:.0f} MB")


def workers(folder):
    with Postgres() as postgres:
        one, two = (_teams_due_together(folder, postgres.new_database(), count) for count in (1, 2))
    print(f"{TEAMS} teams: {one:.1f} s with one worker, {two:.1f} s with two, {one / two:.2f} times as fast")


def _teams_due_together(folder, url, worker_count):
    with (
        TelegramServer() as telegram,
        ModelServer(latency=LATENCY, script=lambda _: {"todos": []}) as model,
        closing(Stage(telegram, folder, url)) as stage,
        wired(url, Settings()) as (app, _),
    ):
        slot = (datetime.now(UTC) + timedelta(seconds=110)).replace(second=0, microsecond=0)
        chats = [telegram.add_chat(f"chat {number}") for number in range(TEAMS)]
        stage.team, *stage.other_teams = (
            {"name": f"team{number}", "digest": f"{slot:%a %H:%M}", "watch": [chat], "approvers": ["ana"]}
            for number, chat in enumerate(chats)
        )
        stage.env |= model.env
        stage.spawn("serve --light", installed=True)
        for _ in range(worker_count):
            stage.spawn("worker", until="working", installed=True)
        for number, chat in enumerate(chats):
            telegram.say(chat, stage.tom, f"I'll send invoice {number} by Thursday")
        stage.wait_for(lambda: not telegram.unconfirmed)
        assert datetime.now(UTC) < slot, "The machine is too busy: setting up ran into the slot"
        while True:
            time.sleep(1)
            with app.db.read() as session:
                runs, last = session.exec(select(func.count(), func.max(RunRow.finished))).one()
            if runs == TEAMS:
                assert len(model.requests) == TEAMS
                return (last - slot).total_seconds()
            assert datetime.now(UTC) < slot + timedelta(minutes=5), f"Only {runs} digests were finished"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        {"week": week, "history": history, "workers": workers}[sys.argv[1]](Path(scratch))
