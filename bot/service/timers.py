"""Calls tasks at intervals, and goes on doing so when the clock is set forward or back."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

PeriodicTask = Callable[[], object]

ON_THE_MINUTE = 0  # in place of the seconds between a task's runs
CHECK_CLOCK_SECONDS = 2


class Every(BaseTrigger):  # type: ignore[misc]
    """Counts from the present. APScheduler's own triggers list each missed run: millions, after a jump of years."""

    def __init__(self, seconds: int) -> None:
        self.interval, self._on_the_minute = timedelta(seconds=seconds or 60), seconds == ON_THE_MINUTE

    def get_next_fire_time(self, _previous: datetime | None, now: datetime) -> datetime:
        return (now.replace(second=0, microsecond=0) if self._on_the_minute else now) + self.interval


@contextmanager
def timers(tasks: Mapping[PeriodicTask, int]) -> Iterator[None]:
    """Call each task at its interval. APScheduler keeps no state: what is due, and what has run, is in our rows."""
    scheduler = BackgroundScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
    for task, seconds in tasks.items():
        scheduler.add_job(task, Every(seconds), next_run_time=datetime.now(UTC))  # at once, for what was missed
    stopped = threading.Event()
    watcher = threading.Thread(target=_watch_clock, args=(scheduler, stopped), name="clock-watcher", daemon=True)
    scheduler.start()
    watcher.start()
    try:
        yield
    finally:
        stopped.set()
        watcher.join()
        scheduler.shutdown()


def _watch_clock(scheduler: BackgroundScheduler, stopped: threading.Event) -> None:
    """Restart the timers after the clock was set back. They would wait until it had caught up again."""
    while not stopped.wait(CHECK_CLOCK_SECONDS):
        for job in scheduler.get_jobs():
            due, now = job.next_run_time, datetime.now(UTC)
            if due > now + job.trigger.interval:
                job.modify(next_run_time=now)
