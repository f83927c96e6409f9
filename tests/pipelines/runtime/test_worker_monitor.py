"""Whose jobs a process takes over."""

from types import SimpleNamespace

from pipelines.runtime import worker_monitor
from pipelines.runtime.worker_monitor import BEAT_SECONDS, DEAD_AFTER_SECONDS, WorkerMonitor
from storage.workers import Role


def test_the_jobs_of_a_process_without_a_row_are_resumed_after_the_usual_silence(team, monkeypatch):
    clock, resumed = SimpleNamespace(monotonic=lambda: 0), []
    monkeypatch.setattr(worker_monitor, "time", clock)
    engine = SimpleNamespace(
        busy_executors=lambda: {monitor.id, "gone"}, resume_jobs_of=resumed.extend, resume_stranded=lambda _: None
    )
    monitor = WorkerMonitor(team.app, engine, Role.WORKER)

    for seconds in range(0, DEAD_AFTER_SECONDS + 2 * BEAT_SECONDS, BEAT_SECONDS):
        assert resumed == []
        clock.monotonic = lambda seconds=seconds: seconds
        monitor.beat()

    assert resumed == ["gone"]
