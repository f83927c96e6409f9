"""The harness's queue has to keep the engine's promises, or the tests that use it prove little."""

from contextlib import suppress

import pytest

from pipelines.core.jobs import Job
from pipelines.runtime.queues import OUTBOX
from pipelines.runtime.workflows import WORKFLOWS, Workflow
from tests.support.sample_team import ANA, MONDAY, TOM


@pytest.fixture
def ran(team, monkeypatch):
    """The lane of each SEND job that has run, with the seconds since the start."""
    ran = []

    def note(app, lane):
        ran.append((lane, (app.clock() - MONDAY).total_seconds()))

    monkeypatch.setitem(WORKFLOWS, Job.SEND, Workflow(OUTBOX, (note,)))
    return ran


def enqueue(team, lane, **options):
    with team.db.write() as session:
        team.jobs.enqueue(session, Job.SEND, lane, **options)


def test_a_delayed_job_runs_at_its_moment_and_a_key_is_used_once(team, ran):
    enqueue(team, "late", delay=30)
    enqueue(team, "first", key="once")
    assert team.jobs.waiting(Job.SEND) == {"first"}
    team.wait(seconds=29)
    enqueue(team, "second", key="once")
    team.wait(hours=1)
    assert ran == [("first", 0), ("late", 30)]


def test_only_what_is_committed_is_queued(team, ran):
    with suppress(KeyError), team.db.write() as session:
        with session.begin_nested():
            team.jobs.enqueue(session, Job.SEND, "in a failed transaction", key="free")
        raise KeyError
    with team.db.write() as session:
        team.jobs.enqueue(session, Job.SEND, "kept", key="free")
        with suppress(KeyError), session.begin_nested():
            team.jobs.enqueue(session, Job.SEND, "in a failed savepoint")
            raise KeyError
    team.run_jobs()
    assert ran == [("kept", 0)]


def test_a_failed_job_is_reported_in_chat_and_to_the_test(team):
    team.say(TOM, "I'll book the venue by Friday.")
    team.app.extractor = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        team.ask(ANA, "digest", chat=team.config.review)
    team.run_jobs()
    assert "ZeroDivisionError" in team.posts_in(team.config.review)[-1].text
