"""Runs the bot until it is told to stop: the platforms' receivers, the scheduler and the job queues."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import structlog

from bot.platforms.registry import PLATFORMS
from bot.service.logs import start_logging
from bot.service.renamed_teams import refuse_renamed
from bot.service.requirements import missing_team_settings, missing_tokens, missing_tracker_token
from bot.service.timers import ON_THE_MINUTE, PeriodicTask, timers
from bot.wiring import wired
from config.settings import Settings, load_settings
from domain.errors import InputError
from domain.platforms import Receiver
from domain.teams import Team
from pipelines.core.app import App
from pipelines.digest import background_reading, schedule
from pipelines.digest.approver_reminders import remind_approvers
from pipelines.inbox.pull_schedule import PullSchedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.privacy import erasure, retention
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime import recovery
from pipelines.runtime.engine import Engine
from pipelines.runtime.queues import QUEUES, Queue
from pipelines.runtime.worker_monitor import BEAT_SECONDS, WorkerMonitor
from pipelines.tracker import syncing
from storage.serve_lock import serve_lock
from storage.workers import Role

STANDBY_SECONDS = 1
GRACE_SECONDS = 8  # a container is killed after ten

log = structlog.get_logger()


def serve(db: str | None, teams: Sequence[Team], *, light: bool = False) -> None:
    settings = load_settings()
    if not teams:
        raise InputError("serve needs a config file with a [[team]]. Write one with `weekloop init`, or give --config.")
    for team in teams:
        if fixes := [*missing_team_settings(team), *missing_tokens((*team.watch, team.review), settings)]:
            raise InputError(fixes[0])
    with _long_running_process(db, settings) as (app, engine, stopped), serve_lock(app.db) as take_lock:
        if not _wait_for_lock(take_lock, stopped):
            return
        with serving(app, engine, teams, [queue for queue in QUEUES if not (light and queue.heavy)]):
            log.info("serving", teams=len(teams), platforms=list(app.platforms))
            try:
                while not stopped.wait(BEAT_SECONDS):
                    take_lock()  # raises once it is lost, and then another serve may be receiving
            finally:
                _exit_after_grace(0 if stopped.is_set() else 1)


def work(db: str | None) -> None:
    """Run jobs beside `serve`, which alone receives messages and keeps the schedule."""
    with _long_running_process(db, load_settings()) as (app, engine, stopped):
        if app.db.is_sqlite:
            raise InputError("Workers need PostgreSQL. Move there with: weekloop db copy postgresql://...")
        for team in app.directory.teams.values():
            if fix := next(missing_tokens((*team.watch, team.review), app.settings), None):
                raise InputError(fix)
        monitor = WorkerMonitor(app, engine, Role.WORKER)
        with _connected(app), monitor.working(QUEUES), timers(_upkeep_tasks(app, monitor)):
            log.info("working", worker=monitor.id)
            stopped.wait()
            _exit_after_grace(0)


@contextmanager
def serving(app: App, engine: Engine, teams: Sequence[Team], queues: Sequence[Queue] = QUEUES) -> Iterator[None]:
    refuse_renamed(app.db, teams)
    monitor, pulls = WorkerMonitor(app, engine, Role.SERVE), PullSchedule(app)
    tasks: dict[PeriodicTask, int] = {
        partial(schedule.tick, app): ON_THE_MINUTE,
        partial(background_reading.tick, app): ON_THE_MINUTE,
        partial(syncing.tick, app): 60,
        partial(recovery.sweep, app): 30,
        partial(remind_approvers, app): 10 * 60,
        partial(remind_owners, app): 5 * 60,
        pulls.tick: ON_THE_MINUTE,
        partial(retention.apply, app): 60 * 60,
        partial(erasure.finish_pending, app): 10 * 60,
        lambda: engine.prune(app.clock()): 60 * 60,
        engine.start_misdated: 60,
    }
    with _connected(app, pulls) as receivers, ExitStack() as running:
        with app.db.translate_errors():
            engine.prepare()  # a change of the config may queue jobs
        schedule.register_teams(app, teams)
        for team in teams:
            if fix := missing_tracker_token(team, app.settings):
                log.warning("not_syncing", team=team.name, reason=fix)
        running.enter_context(monitor.working(queues))
        for receiver in receivers:
            receiver.start()
            running.callback(receiver.stop)
        running.enter_context(timers(tasks | _upkeep_tasks(app, monitor)))
        yield


@contextmanager
def _connected(app: App, pulls: PullSchedule | None = None) -> Iterator[list[Receiver]]:
    """Give the app each platform that has a token, and yield their receivers, not yet started. A worker has none."""
    specs, inbox = [spec for spec in PLATFORMS.values() if spec.is_enabled(app.settings)], TeamInbox(app)
    with ExitStack() as stack:
        connections = {spec: stack.enter_context(closing(spec.connect(app.settings))) for spec in specs}
        app.platforms = {spec.name: connection.platform for spec, connection in connections.items()}
        yield [
            connection.make_receiver(inbox, partial(pulls.after_outage, spec.name))
            for spec, connection in connections.items()
            if pulls and not spec.missing_tokens(app.settings)
        ]


def _upkeep_tasks(app: App, monitor: WorkerMonitor) -> dict[PeriodicTask, int]:
    return {monitor.beat: BEAT_SECONDS, app.release_speech_model: 10 * 60}


@contextmanager
def _long_running_process(db: str | None, settings: Settings) -> Iterator[tuple[App, Engine, threading.Event]]:
    """Set up logging, signals, the App and the health endpoint. The event is set when the process is told to stop."""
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


def _wait_for_lock(take_lock: Callable[[], bool], stopped: threading.Event) -> bool:
    """Wait until no other `serve` runs: two would share out the messages and jobs. False when stopped meanwhile."""
    if take_lock():
        return True
    log.warning("standing_by", reason="Another weekloop serve runs on this database. This one starts when that ends.")
    while not stopped.wait(STANDBY_SECONDS):
        if take_lock():
            return True
    return False


def _exit_after_grace(status: int) -> None:
    """Force an exit in GRACE_SECONDS, in case a call hangs. Whatever is cut short resumes at the next start."""
    log.info("stopping")
    deadline = threading.Timer(GRACE_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()
