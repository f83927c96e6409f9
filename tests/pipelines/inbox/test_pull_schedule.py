"""Active channels are pulled first and idle ones seldom, and a digest still reads all that Slack has."""

from datetime import timedelta

import pytest

from bot.wiring import wired
from pipelines.core.jobs import Job
from pipelines.inbox import pulling
from storage import events
from tests.support.sample_team import TOM
from tests.support.slack import transport
from tests.support.slack.many_teams import SLOT, ManyTeams


@pytest.fixture
def site(database_url):
    """One team with three channels, in which nothing has been said."""
    with ManyTeams(database_url, 1, 3) as site:
        yield site


def pulls_after(site, **span):
    """The channels that are pulled at the first tick after this time."""
    site.now += timedelta(**span)
    site.slack.calls.clear()
    site.run(1)
    return site.pulled()


def test_the_longer_a_channel_is_silent_the_less_it_is_pulled_until_somebody_speaks(site):
    idle, quiet, active = site.channels
    site.say(quiet, "Good night", ago=timedelta(days=1))
    site.say(active, "Good morning")
    assert pulls_after(site) == [active, quiet, idle]
    assert pulls_after(site, minutes=10) == []
    assert pulls_after(site, minutes=5) == [active]
    assert pulls_after(site, hours=4) == [active, quiet]
    site.say(idle, "Hello again")
    assert pulls_after(site) == [idle]


def test_an_idle_channel_is_pulled_daily_and_that_writes_nothing(site):
    site.say(site.channels[0], "Thanks, all", ago=timedelta(days=10))
    site.run(1)
    assert (writes := site.writes)
    assert pulls_after(site, hours=23) == []
    assert sorted(pulls_after(site, hours=1)) == site.channels
    assert (site.writes, site.jobs.counts[Job.PULL]) == (writes, 6)


def test_after_an_outage_or_a_clock_set_back_every_channel_is_due(site):
    site.run(1)
    site.say(site.channels[1], "said meanwhile", live=False)
    site.pulls.after_outage("telegram")
    assert pulls_after(site) == []
    site.pulls.after_outage("slack")
    assert pulls_after(site) == site.channels
    assert site.stored_texts() == {"said meanwhile"}
    site.now -= timedelta(days=400)
    site.pulls.tick()
    assert site.jobs.waiting(Job.PULL) == set(site.channels)


def test_a_channel_that_cannot_be_read_is_tried_every_quarter_hour_until_it_can(site):
    removed = site.channels[0]
    site.slack.leave(removed, site.slack.bot)
    site.run(1)
    site.slack.join(removed, site.slack.bot)
    assert pulls_after(site, minutes=15) == [removed]
    assert pulls_after(site, minutes=15) == []


def test_reminders_fetch_an_idle_channel_that_is_not_due(site):
    site.run(1)
    site.say(site.channels[2], "Done", live=False)
    pulling.fetch_latest(site.app, "team0")
    assert site.stored_texts() == {"Done"}


def test_reconnections_queue_no_more_than_a_minute_allows_and_fewer_beside_digests(database_url):
    with ManyTeams(database_url, 1, 70) as site:
        for _ in range(3):
            site.pulls.after_outage("slack")
            assert site.jobs.counts[Job.PULL] == 30
            site.jobs.queued.clear()
        with site.app.transaction("team0") as tx:
            tx.enqueue(Job.REMIND)
        site.now += timedelta(minutes=1)
        site.pulls.tick()
        assert len(site.jobs.waiting(Job.PULL)) == 3
        site.now += timedelta(minutes=1)
        site.pulls.tick()
        assert len(site.jobs.waiting(Job.PULL)) == 3


def test_digests_of_one_hour_recover_dropped_events_and_name_a_lost_channel(database_url, monkeypatch):
    monkeypatch.setitem(transport.RATE_LIMITS, "conversations.history", 5)
    with ManyTeams(database_url, 2, 4, SLOT - timedelta(minutes=5)) as site:
        threaded, edited, removed = site.channels[-3:]
        parent = site.say(threaded, "The plan", live=False, ago=timedelta(days=10))
        promise = site.say(edited, "by Friday", live=False, ago=timedelta(days=10))
        site.run(5)
        site.say(threaded, "late reply", parent, live=False)
        site.slack.edit(edited, promise, "by Monday")
        site.slack.leave(removed, site.slack.bot)

        runs = site.run_digests()

        assert site.slack.over_limit["conversations.history"]
        assert site.stored_texts() == {"The plan", "late reply", "by Monday"}
        assert sum(coverage.messages for _, coverage in runs) == 3
        assert [caveat.code for _, coverage in runs for caveat in coverage.caveats] == ["slack_not_invited"]


@pytest.mark.both_databases
def test_the_engine_tells_of_unfinished_jobs_and_the_database_of_active_chats(team, database_url):
    said = team.say(TOM, "Good morning")
    assert [row[:2] for row in team.read(events.latest_by_chat, 0)] == [(said.chat, said.time)]
    with wired(database_url) as (app, engine):
        engine.prepare()
        with app.db.write() as session:
            engine.enqueue(session, Job.REMIND, "launch")
        assert (engine.any_unfinished(Job.DIGEST), engine.any_unfinished(Job.DIGEST, Job.REMIND)) == (False, True)
