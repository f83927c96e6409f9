"""The running bot: receivers, the clock and the workflows, until it is told to stop."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial

import structlog
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from bot.service.logs import start_logging
from bot.service.requirements import missing_team_settings, missing_tokens
from bot.wiring import connected, wired
from config.settings import Settings, load_settings
from domain.errors import InputError
from domain.teams import Team
from pipelines.core.app import App
from pipelines.digest import schedule
from pipelines.inbox import pulling
from pipelines.privacy import erasure, retention
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime import recovery
from pipelines.runtime.engine import Engine
from pipelines.runtime.worker_monitor import BEAT_SECONDS, WorkerMonitor
from pipelines.runtime.workflows import QUEUES, Queue
from storage.serve_lock import serve_lock
from storage.workers import Role

Chore = Callable[[], object]

ON_THE_MINUTE = 0  # in place of the seconds between a chore's runs
STANDBY_SECONDS = 1
GRACE_SECONDS = 8  # a container is killed after ten

log = structlog.get_logger()


def serve(db: str | None, teams: Sequence[Team], *, light: bool = False) -> None:
    settings = load_settings()
    require_servable(teams, settings)
    with _process(db, settings) as (app, engine, stopped), serve_lock(app.db) as take_lock:
        if not _await_turn(take_lock, stopped):
            return
        with serving(app, engine, teams, [queue for queue in QUEUES if not (light and queue.heavy)]):
            log.info("serving", teams=len(teams), platforms=list(app.platforms))
            try:
                while not stopped.wait(BEAT_SECONDS):
                    take_lock()  # raises once it is lost, and then another serve may be receiving
            finally:
                _exit_soon(0 if stopped.is_set() else 1)


def work(db: str | None) -> None:
    """Take jobs beside `serve`, which alone receives messages and keeps the schedule."""
    with _process(db, load_settings()) as (app, engine, stopped):
        if app.db.is_sqlite:
            raise InputError("Workers need PostgreSQL. Move there with: weekloop db copy postgresql://...")
        for team in app.directory.teams.values():
            for fix in missing_tokens((*team.watch, team.review), app.settings):
                raise InputError(fix)
        monitor = WorkerMonitor(app, engine, Role.WORKER)
        with connected(app, receiving=False), monitor.working(QUEUES), _clock(_own_chores(app, monitor)):
            log.info("working", worker=monitor.id)
            stopped.wait()
            _exit_soon(0)


@contextmanager
def serving(app: App, engine: Engine, teams: Sequence[Team], queues: Sequence[Queue] = QUEUES) -> Iterator[None]:
    monitor = WorkerMonitor(app, engine, Role.SERVE)
    chores: dict[Chore, int] = {
        partial(schedule.tick, app): ON_THE_MINUTE,
        partial(recovery.sweep, app): 30,
        partial(schedule.remind_approvers, app): 10 * 60,
        partial(remind_owners, app): 5 * 60,
        partial(pulling.pull_all, app): 15 * 60,
        partial(retention.apply, app): 60 * 60,
        partial(erasure.finish_pending, app): 10 * 60,
        lambda: engine.prune(app.clock()): 60 * 60,
    }
    with connected(app, receiving=True) as receivers, ExitStack() as running:
        schedule.register_teams(app, teams)
        running.enter_context(monitor.working(queues))
        for receiver in receivers:
            receiver.start()
            running.callback(receiver.stop)
        running.enter_context(_clock(chores | _own_chores(app, monitor)))
        yield


def _own_chores(app: App, monitor: WorkerMonitor) -> dict[Chore, int]:
    return {monitor.beat: BEAT_SECONDS, app.release_speech_model: 10 * 60}


@contextmanager
def _process(db: str | None, settings: Settings) -> Iterator[tuple[App, Engine, threading.Event]]:
    """What any long-running command needs around it. The event is set when it is told to stop."""
    start_logging(settings.secrets)
    stopped = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopped.set())
    # A digest keeps the interpreter busy; short turns let a press through meanwhile.
    sys.setswitchinterval(0.001)
    with wired(db, settings) as (app, engine), ExitStack() as extras:
        app.announce = lambda text: log.info("progress", text=text)
        if settings.weekloop_health_port:
            from bot.service.health import health_endpoint

            extras.enter_context(health_endpoint(app, engine, settings.weekloop_health_port))
        yield app, engine, stopped
    log.info("stopped")


def require_servable(teams: Sequence[Team], settings: Settings) -> None:
    if not teams:
        raise InputError("serve needs a config file with a [[team]]. Write one with `weekloop init`, or give --config.")
    for team in teams:
        for fix in (*missing_team_settings(team), *missing_tokens((*team.watch, team.review), settings)):
            raise InputError(fix)


def _await_turn(take_lock: Callable[[], bool], stopped: threading.Event) -> bool:
    """A second bot would take over the first one's jobs and half its messages, so it waits. False when stopped."""
    if take_lock():
        return True
    log.warning("standing_by", reason="Another weekloop serve runs on this database. This one starts when that ends.")
    while not stopped.wait(STANDBY_SECONDS):
        if take_lock():
            return True
    return False


def _exit_soon(status: int) -> None:
    """A call that hangs must not hold up the stop. Whatever is cut short resumes at the next start."""
    log.info("stopping")
    deadline = threading.Timer(GRACE_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()


@contextmanager
def _clock(chores: Mapping[Chore, int]) -> Iterator[None]:
    """APScheduler only knocks. Which slot is due, and whether it has run, is in our own rows."""
    clock = BackgroundScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
    for chore, seconds in chores.items():
        trigger = IntervalTrigger(seconds=seconds, timezone="UTC") if seconds else CronTrigger(second=0, timezone="UTC")
        clock.add_job(chore, trigger, next_run_time=datetime.now(UTC))  # at once, for what was missed while off
    clock.start()
    try:
        yield
    finally:
        clock.shutdown()
