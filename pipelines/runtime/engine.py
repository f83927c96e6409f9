"""Runs the workflows durably. This is the one module that knows DBOS, which only queues, retries and resumes.

Every command builds an Engine, and few use it. So DBOS, the workflows and the logger are imported where they are used.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import sqlalchemy as sa
from sqlalchemy.orm import SessionTransaction
from sqlmodel import Session

from domain.errors import StorageError
from pipelines.core.app import App
from pipelines.core.jobs import LONGEST_DELAY, Job
from pipelines.runtime.queues import QUEUES, Queue
from storage.database import Database

if TYPE_CHECKING:
    from dbos import DBOSClient, EnqueueOptions

    from pipelines.runtime.workflows import Workflow

NAME = "weekloop"
VERSION = "1"  # fixed: by default any change to the code would strand the jobs under way
ATTEMPTS = 3
STRANDED_AFTER_SECONDS = 12  # until then, an idle job may just be slow to start or to end
KEPT_FOR = timedelta(days=1)
UNDER_WAY = ["DELAYED", "ENQUEUED", "PENDING", "SUSPENDED"]
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Engine:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._url = db.url.render_as_string(hide_password=False)
        self._listening: set[Queue] = set()
        self._running_jobs: set[str | None] = set()
        self._idle_since: dict[str, float] = {}

    def enqueue(
        self, session: Session, job: Job, lane: str, *ids: str, key: str | None = None, delay: float = 0
    ) -> None:
        from pipelines.runtime.workflows import WORKFLOWS

        # Many posts to one chat need one job. A savepoint may be rolled back, so it queues its own.
        queued_here = session.info.setdefault("jobs", set())
        identity = (session.get_nested_transaction(), job, lane, ids, key, delay)
        if identity in queued_here:
            return
        queued_here.add(identity)
        queue = WORKFLOWS[job].queue
        options: EnqueueOptions = {
            "workflow_name": job.value,
            "workflow_id": key or f"{job}:{uuid4()}",
            "queue_name": queue.name,
            "queue_partition_key": lane,
            "app_version": VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(session, options, lane, *ids)

        @sa.event.listens_for(session, "after_transaction_end")
        def wake(_: Session, ended: SessionTransaction) -> None:
            if ended.parent is None:  # not a mere savepoint
                self._wake(queue)

    def waiting(self, job: Job) -> set[str]:
        queued = self._client.list_workflows(name=job.value, status="ENQUEUED", load_input=False, load_output=False)
        return {each.queue_partition_key for each in queued if each.queue_partition_key}

    def any_unfinished(self, *jobs: Job) -> bool:
        names, states = [job.value for job in jobs], ["ENQUEUED", "PENDING"]
        return bool(self._client.list_workflows(name=names, status=states, limit=1, load_input=False))

    def prepare(self) -> None:
        """Make the engine's tables without launching it, so that jobs can be queued."""
        from dbos import DBOS

        logging.getLogger("dbos").setLevel(logging.WARNING)
        with self._db.translate_errors():
            DBOS.migrate(self._url)

    def backlog(self) -> dict[str, int]:
        """How many jobs wait or run in each queue. It reads DBOS's table, which spares `status` that import."""
        with self._db.read() as session:
            schema = None if self._db.is_sqlite else "dbos"
            jobs = sa.table("workflow_status", sa.column("queue_name"), sa.column("status"), schema=schema)
            if not sa.inspect(session.connection()).has_table(jobs.name, schema):
                return {}
            queued = Counter(session.scalars(sa.select(jobs.c.queue_name).where(jobs.c.status.in_(UNDER_WAY))))
        return {queue.name: queued[queue.name] for queue in QUEUES}

    def busy_executors(self) -> set[str]:
        """The processes that have begun a job and not ended it."""
        from dbos import DBOS

        pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {job.executor_id for job in pending if job.executor_id}

    def resume_jobs_of(self, executors: list[str]) -> None:
        from dbos import DBOS

        DBOS.recover_workflows(executors)
        for queue in self._listening:
            self._wake(queue)

    def resume_stranded(self, executor: str) -> None:
        """Restart jobs whose end could not be recorded, as on a full disk: they count as running and block a lane."""
        from dbos import DBOS
        from structlog import get_logger

        pending = DBOS.list_workflows(status="PENDING", executor_id=executor, load_input=False, load_output=False)
        idle, now = [job for job in pending if job.workflow_id not in self._running_jobs], time.monotonic()
        self._idle_since = {job.workflow_id: self._idle_since.get(job.workflow_id, now) for job in idle}
        for job in idle:
            if now - self._idle_since[name := job.workflow_id] > STRANDED_AFTER_SECONDS:
                get_logger().info("resuming", job=name)
                DBOS.resume_workflow(name, queue_name=job.queue_name, queue_partition_key=job.queue_partition_key)
                del self._idle_since[name]

    def start_misdated(self) -> None:
        """Start the delayed jobs that were queued while the clock was ahead. No job is harmed by running early."""
        from dbos import DBOS

        latest = (time.time() + LONGEST_DELAY.total_seconds()) * 1000
        for job in DBOS.list_workflows(status="DELAYED", load_input=False, load_output=False):
            if (job.delay_until_epoch_ms or 0) > latest:
                DBOS.set_workflow_delay(job.workflow_id, delay_seconds=0)

    def prune(self, now: datetime) -> None:
        """Forget old jobs that have ended."""
        from dbos import DBOS

        before = (now - KEPT_FOR).isoformat()
        while old := DBOS.list_workflows(status=ENDED, end_time=before, limit=500, load_input=False, load_output=False):
            DBOS.delete_workflows([job.workflow_id for job in old])

    @contextmanager
    def running(self, app: App, executor: str | None = None, queues: Sequence[Queue] = ()) -> Iterator[None]:
        """Run the engine, taking jobs from `queues`. With none, jobs can be queued and nothing takes them."""
        from dbos import DBOS, DBOSPortableJSONSerializer

        from pipelines.runtime.workflows import WORKFLOWS

        DBOS(
            config={
                "name": NAME,
                "system_database_url": self._url,
                "application_version": VERSION,
                "executor_id": executor or str(uuid4()),
                "serializer": DBOSPortableJSONSerializer(),
                "sys_db_pool_size": 8,  # PostgreSQL allows a hundred connections, for all processes together
                "log_level": "WARNING" if queues else "CRITICAL",
            }
        )
        try:
            for job, workflow in WORKFLOWS.items():
                DBOS.workflow(name=job.value)(self._workflow_function(app, workflow))
            DBOS.listen_queues([queue.name for queue in queues])
            with self._db.translate_errors():
                DBOS.launch()
            for queue in queues:
                DBOS.register_queue(
                    queue.name,
                    worker_concurrency=queue.concurrency,
                    partition_concurrency=1,
                    polling_interval_sec=queue.poll_seconds,
                    on_conflict="always_update",
                )
            self._listening = set(queues)
            yield
        finally:
            self._listening = set()
            DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=5 if queues else 0)

    @cached_property
    def _client(self) -> "DBOSClient":
        from dbos import DBOSClient, DBOSPortableJSONSerializer

        serializer = DBOSPortableJSONSerializer()
        return DBOSClient(system_database_url=self._url, application_name=NAME, serializer=serializer, lazy=True)

    def _workflow_function(self, app: App, workflow: "Workflow") -> Callable[..., None]:
        from dbos import DBOS
        from structlog import get_logger

        def run_step(step: Callable[..., None], *ids: str, **more: Any) -> None:
            try:
                with self._db.translate_errors():  # the checkpoint is a write too
                    DBOS.run_step(
                        {"name": step.__name__, "retries_allowed": True, "max_attempts": ATTEMPTS},
                        lambda: step(app, *ids, **more),
                    )
            except StorageError as error:
                get_logger().warning("step_not_recorded", step=step.__name__, error=str(error))
                raise

        def body(*ids: str) -> None:
            self._running_jobs.add(name := DBOS.workflow_id)
            try:
                for step in workflow.steps:
                    run_step(step, *ids)
            except Exception as error:
                if workflow.on_failure and self._listening:
                    run_step(workflow.on_failure, *ids, cause=getattr(error, "errors", [error])[-1])
                raise
            finally:
                self._running_jobs.discard(name)
                self._wake_soon(workflow.queue)

        return body

    def _wake_soon(self, queue: Queue) -> None:
        """Wake a queue shortly: a lane's next job can start only once this one is recorded as finished."""
        if queue in self._listening:
            for seconds in (0.02, 0.15):
                threading.Timer(seconds, self._wake, [queue]).start()

    def _wake(self, queue: Queue) -> None:
        if queue in self._listening:
            from dbos import DBOS, error

            with suppress(error.DBOSException):  # we are shutting down
                DBOS.wake_queue(queue.name)
