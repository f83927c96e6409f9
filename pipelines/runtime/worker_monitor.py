"""Lets processes that share the queues watch each other's heartbeats, and resume the jobs of any that has died."""

import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from uuid import uuid4

from domain.clock import is_recent
from domain.errors import StorageError
from pipelines.core.app import App
from pipelines.runtime.engine import Engine
from pipelines.runtime.queues import Queue
from storage import workers
from storage.workers import Role, WorkerRow

BEAT_SECONDS = 5
DEAD_AFTER_SECONDS = 25


def running(app: App) -> list[WorkerRow]:
    """The processes that seem alive, for display. It trusts the machines' clocks, which a takeover does not."""
    now, silence = app.clock(), timedelta(seconds=DEAD_AFTER_SECONDS)
    with app.db.read() as session:
        return [row for row in workers.every(session) if row.role != Role.STOPPED and is_recent(row.seen, now, silence)]


class WorkerMonitor:
    def __init__(self, app: App, engine: Engine, role: Role) -> None:
        self._app, self._engine, self._role = app, engine, role
        self.id = f"{role}-{socket.gethostname()}-{uuid4().hex[:8]}"
        self._last_beat = time.monotonic()
        # Each process's last heartbeat, and when we first saw it by our own clock: machines' clocks need not agree.
        self._heartbeats: dict[str, tuple[datetime | None, float]] = {}

    @contextmanager
    def working(self, queues: Sequence[Queue]) -> Iterator[None]:
        self._record_heartbeat(self._role)
        try:
            with self._engine.running(self._app, self.id, queues):
                self.beat()
                yield
        finally:
            with suppress(StorageError):  # then the others find out by the silence
                self._record_heartbeat(Role.STOPPED)

    def beat(self) -> None:
        """Record a heartbeat, and take over the jobs of dead processes. Call it every BEAT_SECONDS."""
        others = [row for row in self._record_heartbeat(self._role) if row.id != self.id]
        now = time.monotonic()
        if now - self._last_beat > DEAD_AFTER_SECONDS / 2:
            self._heartbeats.clear()  # the database was out of reach, perhaps for everyone
        self._last_beat = now
        # A process that was once taken for dead has no row until its next beat, and may really die before that.
        unlisted = self._engine.busy_executors() - {self.id, *(row.id for row in others)}
        dead = [row.id for row in others if self._is_dead(row, now)]
        dead += [executor for executor in unlisted if self._is_silent(executor, None, now)]
        if dead:
            from structlog import get_logger  # `status` imports this module, and logs nothing

            get_logger().info("taking_over", workers=dead)
            self._engine.resume_jobs_of(dead)
            with self._app.db.write() as session:
                workers.remove(session, dead)
        self._engine.resume_stranded(self.id)

    def _record_heartbeat(self, role: Role) -> list[WorkerRow]:
        with self._app.db.write() as session:
            workers.record_heartbeat(session, self.id, role, self._app.clock())
            return workers.every(session)

    def _is_dead(self, row: WorkerRow, now: float) -> bool:
        # Only one serve holds the lock, so to that one any other is a predecessor.
        if row.role == Role.STOPPED or row.role == self._role == Role.SERVE:
            return True
        return self._is_silent(row.id, row.seen, now)

    def _is_silent(self, worker: str, seen: datetime | None, now: float) -> bool:
        if worker not in self._heartbeats or self._heartbeats[worker][0] != seen:
            self._heartbeats[worker] = seen, now
        return now - self._heartbeats[worker][1] > DEAD_AFTER_SECONDS
