"""The clock is ten years off for a moment, and is then corrected."""

import time
from contextlib import closing, contextmanager
from datetime import date, timedelta

import pytest
from dbos import DBOS

from bot.wiring import wired
from domain.deliveries import DeliveryState
from domain.errors import ThrottledError, UnconfirmedError
from pipelines.core.jobs import Job
from pipelines.digest import schedule
from pipelines.privacy import retention
from pipelines.runtime import recovery, worker_monitor
from pipelines.tracker import syncing, trouble
from storage import deliveries, workers
from tests.support.harness import Harness
from tests.support.sample_team import ANA, MONDAY, TOM
from tests.support.stored_text import tables_holding
from tests.support.trackers.linked import state

TEN_YEARS = timedelta(weeks=522)
VENUE = "I'll book the venue by March 27."


@contextmanager
def clock_off(team, by=TEN_YEARS):
    team.now += by
    yield
    team.run_jobs()
    team.now -= by


def tick(team, **wait):
    """Wait, run the schedule, and return the new posts to the approvers."""
    before = len(team.posts_in(team.config.review))
    team.wait(**wait)
    schedule.tick(team.app)
    team.run_jobs()
    return team.posts_in(team.config.review)[before:]


@pytest.mark.parametrize(
    ("by", "restarts"), [(TEN_YEARS, True), (TEN_YEARS, False), (-TEN_YEARS, True), (timedelta(days=-4), False)]
)
def test_each_real_slot_runs_once_after_a_wrong_reading(team, by, restarts):
    assert len(tick(team, days=7)) == 1
    with clock_off(team, by):
        assert len(tick(team)) == (by > timedelta())
    if restarts:
        team.serve(team.config)
    assert [len(tick(team, days=days)) for days in (0, 7, 7, 0)] == [0, 1, 1, 0]


def test_a_first_start_in_the_future_does_not_put_off_the_first_digest(database_url):
    with closing(Harness(database_url, now=MONDAY + TEN_YEARS)) as team:
        team.now = MONDAY
        assert [len(tick(team, days=days)) for days in (0, 7)] == [0, 1]


def test_todos_that_a_digest_from_the_future_called_old_are_sent_by_the_next(team):
    team.say(TOM, VENUE)
    with clock_off(team):
        assert "Old" in tick(team)[0].text
    [digest] = tick(team, days=5)
    assert "2036" not in digest.text
    team.press(digest, "Approve all", ANA)
    assert team.todo("T-1").sent_to


@pytest.mark.both_databases
def test_a_leap_expires_nothing_until_it_has_lasted_a_week(team):
    team.say(TOM, "the walrus is here")
    team.ask(ANA, "remember that the office closes at six", chat=team.config.review)

    def kept(**wait):
        team.wait(**wait)
        retention.apply(team.app)
        return "events" in tables_holding(team.db, "walrus"), "memories" in tables_holding(team.db, "closes at six")

    with clock_off(team):
        team.ask(ANA, "remember that invoices go out on Mondays", chat=team.config.review)
        assert kept() == (True, True)
    assert kept(days=10) == (True, True)
    team.now += TEN_YEARS
    assert [kept(), kept(days=6), kept(days=1)] == [(True, True), (True, True), (False, False)]


@pytest.mark.parametrize("by", [TEN_YEARS, -TEN_YEARS])
def test_a_message_that_a_wrong_clock_stored_is_kept_for_the_usual_time(team, by):
    with clock_off(team, by):
        team.say(TOM, "the walrus is here", time=MONDAY)
    for days, is_kept in ((1, True), (85, True), (6, False)):
        team.wait(days=days)
        retention.apply(team.app)
        assert ("events" in tables_holding(team.db, "walrus")) == is_kept


def test_a_pause_ended_in_the_future_is_over(team):
    with clock_off(team):
        team.ask(ANA, "pause until next Friday", chat=team.config.review)
        assert "resumed" in team.ask(ANA, "resume", chat=team.config.review).text
    [digest] = tick(team, days=7)
    assert "pause" not in digest.text


def test_a_dispatch_and_a_snooze_in_the_future_do_not_silence_reminders(team):
    with clock_off(team):
        team.dispatch(("Book the venue", TOM, date(2026, 3, 12)))
        team.ask(TOM, "snooze")
    assert list(team.reminders_until(date(2026, 3, 12))) == ["Wed 11 09"]


def test_mentions_in_the_future_do_not_use_up_the_rate_limit(team):
    team.restart(weekloop_mention_rate=1)
    with clock_off(team):
        team.ask(TOM, "my todos")
    assert team.ask(TOM, "my todos").text == team.posts[0].text


@pytest.mark.parametrize(
    ("error", "outcome"), [(ThrottledError(30), DeliveryState.SENT), (UnconfirmedError(), DeliveryState.UNCERTAIN)]
)
def test_a_retry_set_for_the_future_does_not_block_its_chat(team, monkeypatch, error, outcome):
    def fail(*_):
        raise error

    with monkeypatch.context() as patch, clock_off(team):
        patch.setattr(team.platform, "post", fail)
        assert team.ask(TOM, "my todos") is None
    recovery.sweep(team.app)
    team.run_jobs()
    assert team.read(deliveries.count_by_state) == {outcome: 1}
    assert team.ask(TOM, "help")


def test_a_heartbeat_in_the_future_is_no_sign_of_life(team):
    with team.db.write() as session:
        workers.record_heartbeat(session, "gone", workers.Role.SERVE, team.now + TEN_YEARS)
    assert worker_monitor.running(team.app) == []


def test_a_tracker_that_was_first_polled_and_paused_in_the_future_is_read_again(team, tracker):
    with clock_off(team):
        assert syncing.run_pass(team.app, "launch")
        trouble.record_failure(team.app, "launch", ThrottledError(60))
        assert not syncing.run_pass(team.app, "launch")
    assert syncing.run_pass(team.app, "launch")
    known = state(team)
    team.wait(minutes=1)
    tracker.add_issue("Order lunch")
    assert len(team.app.tracker(team.config).updates(known.cursor, known.since).issues) == 1


def test_doctor_names_a_time_in_the_future(team, weekloop):
    assert "in the future" not in weekloop("doctor").out
    with clock_off(team, 10 * TEN_YEARS):
        tick(team)
    assert "is stored as 2126-" in weekloop("doctor").out


def test_a_job_that_was_delayed_in_the_future_is_started_and_others_wait_on(database_url):
    with wired(database_url) as (app, engine), engine.running(app):
        with app.db.write() as session:
            engine.enqueue(session, Job.SEND, "slack:C1", key="misdated", delay=TEN_YEARS.total_seconds())
            engine.enqueue(session, Job.SEND, "slack:C2", key="sound", delay=600)
        engine.start_misdated()
        due = {
            job.workflow_id for job in DBOS.list_workflows() if (job.delay_until_epoch_ms or 0) <= time.time() * 1000
        }
    assert due == {"misdated"}
