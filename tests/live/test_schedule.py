"""One digest for each slot, on the team's own day and hour, however the bot is stopped and started."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.wiring import wired
from domain.cards import Card
from domain.deliveries import Purpose
from domain.platforms import Address
from domain.teams import Team
from pipelines.digest import schedule
from pipelines.runtime import recovery
from storage import deliveries, teams
from tests.live.promises import BUDGET, VENUE


def set_clock(stage, moment):
    stage.skew = moment - datetime.now(UTC)


def tick_at(stage, moment):
    """Run the schedule's timer at that moment, and return the last slot that has been queued."""
    set_clock(stage, moment)
    schedule.tick(stage.app)
    with stage.app.db.read() as session:
        return teams.get(session, "launch").last_slot


def serve_briefly(stage, moment):
    set_clock(stage, moment)
    stage.start().post(stage.launch, "I read this chat")
    stage.stop()


def missed_slot(stage):
    """Stop the bot five minutes before a slot that is now two hours past."""
    slot = (datetime.now(UTC) - timedelta(hours=2)).replace(second=0, microsecond=0)
    stage.team["digest"] = f"{slot:%a %H:%M}"
    serve_briefly(stage, slot - timedelta(minutes=5))
    stage.skew = timedelta()
    return slot


def test_a_slot_missed_while_off_gives_one_late_digest_of_all_that_was_said(stage):
    slot = missed_slot(stage)
    for number in range(250):  # more than one fetch holds
        stage.server.say(stage.launch, stage.tom, f"nice photo {number}")
    stage.server.say(stage.launch, stage.priya, BUDGET)

    stage.start()
    [digest] = stage.wait_for(lambda: stage.posts(stage.review))
    assert f"late: the bot was off at {slot:%H:%M}" in digest.text
    assert "Read 251 messages" in digest.text
    assert BUDGET in digest.text

    stage.stop()
    stage.start()
    assert tick_at(stage, datetime.now(UTC)) == slot
    assert "Nothing new" in stage.digest().text
    assert len(stage.posts(stage.review)) == 2


def test_each_slot_runs_once_on_the_local_day_and_hour(telegram_stage):
    stage, zone = telegram_stage, ZoneInfo("America/New_York")
    stage.team |= {"timezone": zone.key, "digest": "sat 23:55"}
    before_change, after_change = datetime(2025, 11, 1, 23, 55, tzinfo=zone), datetime(2025, 11, 8, 23, 55, tzinfo=zone)
    serve_briefly(stage, before_change - timedelta(days=2))

    set_clock(stage, before_change - timedelta(hours=4))  # 23:55 in UTC
    stage.start()
    assert tick_at(stage, before_change - timedelta(minutes=1)) is None
    assert tick_at(stage, before_change) == before_change
    stage.post(stage.review, "A quiet week")
    assert tick_at(stage, before_change + timedelta(minutes=10)) == before_change  # past midnight
    assert tick_at(stage, after_change - timedelta(minutes=30)) == before_change  # over 168 hours on
    assert tick_at(stage, after_change) == after_change
    stage.wait_for(lambda: len(stage.posts(stage.review)) == 2)
    stage.stop()

    stage.team["timezone"] = "America/Los_Angeles"  # its slot passed while the team was not yet there
    set_clock(stage, after_change + timedelta(days=1))
    stage.start()
    tick_at(stage, after_change + timedelta(days=1, minutes=1))
    stage.say(stage.priya, BUDGET)
    stage.server.mention(stage.review, stage.ana, "digest")
    stage.post(stage.review, BUDGET)
    assert len(stage.posts(stage.review)) == 3
    assert not stage.posts(stage.review, "late:")


@pytest.mark.parametrize(
    ("hour", "day", "expected"),
    [(time(1, 30), (2025, 11, 2), "05:30"), (time(2, 30), (2026, 3, 8), "07:30")],
    ids=["repeated", "skipped"],
)
def test_an_hour_that_the_clocks_repeat_or_skip_is_one_slot(hour, day, expected):
    team = Team("launch", "America/New_York", digest_weekday=6, digest_time=hour)
    midnight = datetime(*day, tzinfo=UTC)
    slots = {schedule.last_slot(team, midnight + timedelta(minutes=minute)) for minute in range(0, 24 * 60, 10)}
    assert [f"{slot:%H:%M}" for slot in slots if slot > midnight] == [expected]


def test_a_second_bot_stands_by_and_a_terminal_command_takes_over_no_work(slack_stage):
    stage, server = slack_stage, slack_stage.server
    missed_slot(stage)
    server.say(stage.launch, stage.priya, BUDGET)
    posting = server.hang(accepted=True, chat=stage.review)
    connections = server.sockets.connections
    stage.constants["bot.service.serving.GRACE_SECONDS"] = 2
    first = stage.spawn()
    stage.wait_for(lambda: posting.reached.is_set() and server.connected)

    beside = stage.run("digest", "--json")  # while the first bot's post is under way
    assert beside.returncode == 0, beside.stderr
    second = stage.spawn(until="standing_by")
    assert "Another weekloop serve" in second.log.read_text()
    assert server.sockets.connections == connections + 1
    first.kill()
    first.wait()
    stage.wait_for(lambda: server.sockets.connections > connections + 1 and server.connected)

    stage.post(stage.review, "Nothing new")
    [digest] = stage.posts(stage.review, BUDGET)
    stage.approve(digest)
    assert len(stage.posts(stage.finance)) == 1
    assert not stage.posts(stage.review, "uncertain")

    long_pause = server.throttle("conversations.history", 100)
    server.mention(stage.review, stage.ana, "digest")
    stage.wait_for(long_pause.reached.is_set)
    second.terminate()
    assert second.wait(60) == 0  # it does not sit out the pause


def test_sweeping_adds_no_job_to_a_lane_that_is_behind(database_url):
    with wired(database_url) as (app, engine):
        engine.prepare()
        with app.db.write() as session:
            deliveries.add(session, None, "key", Purpose.REPLY, Address("slack:C1"), Card(()), app.clock())
        for _ in range(3):
            recovery.sweep(app)
        assert engine.backlog()["outbox"] == 1


def test_a_409_from_telegram_is_explained_and_polling_goes_on(telegram_stage):
    stage = telegram_stage
    rival = stage.server.fail("getUpdates", 409, "Conflict: terminated by other getUpdates request", times=None)
    bot = stage.spawn()
    stage.wait_for(lambda: "Standing by" in bot.log.read_text())
    assert "Another process reads this bot's updates" in bot.log.read_text()
    rival.release()
    assert stage.say(stage.priya, BUDGET)


def test_the_first_tick_of_a_cold_start_finds_what_a_run_by_hand_would(stage):
    slot = (datetime.now(UTC) + timedelta(hours=1)).replace(second=0, microsecond=0)
    stage.team["digest"] = f"{slot:%a %H:%M}"
    stage.server.say(stage.launch, stage.priya, BUDGET)
    stage.server.say(stage.launch, stage.tom, VENUE)
    stage.start()
    assert tick_at(stage, slot - timedelta(minutes=1)) is None  # last week's slot was not missed
    tick_at(stage, slot)
    by_clock = stage.post(stage.review, "digest")

    assert "Read 2 messages" in by_clock.text
    assert "Approving takes 2 changes" in by_clock.text
    assert "Tom Becker" in by_clock.text
    assert "late:" not in by_clock.text
    assert "Nothing new" in stage.digest().text
    stage.approve(by_clock)
    assert len(stage.posts(stage.finance)) == 1
