"""The engine finds a queued job by these names, and resumes it by the names and order of its steps."""

import pytest

from pipelines.runtime.engine import NAME, VERSION
from pipelines.runtime.workflows import WORKFLOWS
from tests.upgrades.pins import pinned

JOBS = pinned("jobs")


def test_the_engine_keeps_its_name_and_version():
    assert JOBS["engine"] == {"name": NAME, "version": VERSION}


@pytest.mark.parametrize("name", JOBS["workflows"])
def test_a_workflow_keeps_its_queue_and_gains_steps_only_at_the_end(name):
    released, workflow = JOBS["workflows"][name], {job.value: each for job, each in WORKFLOWS.items()}[name]
    assert workflow.queue.name == released["queue"]
    assert [step.__name__ for step in workflow.steps][: len(released["steps"])] == released["steps"]
    if "on_failure" in released:
        assert workflow.on_failure.__name__ == released["on_failure"]
