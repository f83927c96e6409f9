"""The job queue without the workflow engine: jobs run in the test's thread, by the test's clock."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from pipelines.core.jobs import Job
from pipelines.runtime.workflows import WORKFLOWS, run_inline


@dataclass(eq=False)
class QueuedJob:
    job: Job
    lane: str
    ids: tuple[str, ...]
    key: str | None
    due: datetime


class JobQueue:
    """Keeps the promises of `pipelines.core.jobs.Jobs`: commits, keys, delays and lanes.

    Unlike the engine it retries no step. The workflow's `on_failure` runs, and the error reaches the test.
    """

    def __init__(self, clock):
        self.queued = []
        self._clock = clock
        self._keys, self._held, self._busy_lanes = set(), set(), set()

    def enqueue(self, session, job, lane, *ids, key=None, delay=0):
        queued = QueuedJob(job, lane, ids, key, self._clock() + timedelta(seconds=delay))
        within = list(_open_transactions(session))
        rolled_back = []

        @sa.event.listens_for(session, "after_soft_rollback")
        def note_rollback(_, transaction):
            rolled_back.append(transaction in within)

        @sa.event.listens_for(session, "after_commit")
        def add(_):
            if not session.in_nested_transaction() and not any(rolled_back) and key not in self._keys:
                self._keys |= {key} - {None}
                self.queued.append(queued)

    def waiting(self, job):
        return {each.lane for each in self.queued if each.job is job and each.due <= self._clock()}

    def any_unfinished(self, *jobs):
        return any(map(self.waiting, jobs))

    @contextmanager
    def held(self, *jobs):
        """Within the block, jobs of these kinds stay in the queue, as behind a slow one."""
        self._held = set(jobs)
        try:
            yield
        finally:
            self._held = set()

    def next_due(self):
        """When the first delayed job comes due, or None."""
        return min((each.due for each in self.queued if each.due > self._clock()), default=None)

    def run_due(self, app):
        """Run every job that is due, oldest first, and those that they queue."""
        while queued := next(filter(self._can_start, self.queued), None):
            self.queued.remove(queued)
            self._busy_lanes.add(_lane_of(queued))
            try:
                run_inline(app, queued.job, queued.lane, *queued.ids)
            except Exception as error:
                if report := WORKFLOWS[queued.job].on_failure:
                    report(app, queued.lane, *queued.ids, cause=error)
                raise
            finally:
                self._busy_lanes.remove(_lane_of(queued))

    def _can_start(self, queued):
        return queued.due <= self._clock() and queued.job not in self._held and _lane_of(queued) not in self._busy_lanes


def _lane_of(queued):
    return WORKFLOWS[queued.job].queue, queued.lane


def _open_transactions(session):
    transaction = session.get_nested_transaction() or session.get_transaction()
    while transaction:
        yield transaction
        transaction = transaction.parent
