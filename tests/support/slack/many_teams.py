"""Teams with many channels on a loopback Slack that enforces its rate limits, all on a simulated clock.

The schedules, the jobs' steps, the database and Slack's SDK are real. Jobs run one at a time, and only waiting takes
time. There is no socket, so the bot hears a message live only when `say` passes it on. Its own posts are not sent.
"""

from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from unittest.mock import patch

import sqlalchemy as sa
from sqlmodel import select

from bot.platforms.slack.events import EventHandler
from bot.platforms.slack.platform import SlackPlatform
from bot.wiring import wired
from config.settings import Settings
from domain.events import native_id
from domain.teams import Team
from pipelines.core.jobs import Job
from pipelines.digest import schedule
from pipelines.inbox.pull_schedule import PullSchedule
from pipelines.inbox.team_inbox import TeamInbox
from storage.events import EventRow
from storage.runs import RunRow
from tests.support.job_queue import JobQueue
from tests.support.settings import as_settings
from tests.support.slack.server import SlackServer

START = datetime(2026, 3, 12, 8, tzinfo=UTC)  # a Thursday
SLOT = datetime(2026, 3, 13, 16, tzinfo=UTC)  # of every team's digest
MINUTE = timedelta(minutes=1)


class _CountingQueue(JobQueue):
    """Starts no job after `until`, so that the timers get their turn."""

    def __init__(self, clock):
        super().__init__(clock)
        self.counts, self.until = Counter(), START

    def enqueue(self, session, job, *ids, **options):
        if job is not Job.SEND:
            self.counts[job] += 1
            super().enqueue(session, job, *ids, **options)

    def _can_start(self, queued):
        return self._clock() < self.until and super()._can_start(queued)


class ManyTeams(ExitStack):
    def __init__(self, database_url, teams, channels_each, now=START):
        super().__init__()
        self.now, self.writes = now, 0  # statements that insert, update or delete
        clock = SimpleNamespace(monotonic=lambda: self.now.timestamp(), sleep=self._sleep)
        for module in ("pacing", "directory"):
            self.enter_context(patch(f"bot.platforms.slack.{module}.time", clock))
        self.slack = self.enter_context(SlackServer())
        self.slack.enforce_limits(clock.monotonic)
        self.ana = self.slack.add_user("Ana Ruiz")
        self.channels = [self.slack.add_chat(f"channel-{number}") for number in range(teams * channels_each)]
        settings = Settings(**as_settings(self.slack.env))
        self.app, _ = self.enter_context(wired(database_url, settings))
        self.jobs, platform = _CountingQueue(lambda: self.now), SlackPlatform(settings)
        self.app.jobs, self.app.clock, self.app.platforms = self.jobs, lambda: self.now, {"slack": platform}
        self._events, self.pulls = EventHandler(platform, TeamInbox(self.app)), PullSchedule(self.app)
        shares = [tuple(self.channels[number::teams]) for number in range(teams)]
        schedule.register_teams(
            self.app, [Team(f"team{n}", watch=watch, review=watch[0]) for n, watch in enumerate(shares)]
        )
        sa.event.listen(self.app.db.engine, "before_cursor_execute", self._count_write)

    def say(self, channel, text, reply_to=None, *, live=True, ago=timedelta()):
        ts = self.slack.say(channel, self.ana, text, reply_to, at=self.now - ago, live=False)
        if live:
            self._events.store([self.slack.workspace.channel(channel).messages[ts] | {"channel": native_id(channel)}])
        return ts

    def run(self, minutes):
        """Tick the pulls' schedule each minute and run the jobs. Pulls have a queue of their own, so they go first."""
        for _ in range(minutes):
            self.jobs.until = self.now.replace(second=0, microsecond=0) + MINUTE
            self.pulls.tick()
            with self.jobs.held(Job.DIGEST):
                self.jobs.run_due(self.app)
            self.jobs.run_due(self.app)
            self.now = max(self.now, self.jobs.until)

    def run_digests(self):
        """Run until every digest that is due is drafted, and return their runs."""
        schedule.tick(self.app)
        while self.jobs.waiting(Job.DIGEST):
            self.run(1)
        with self.app.db.read() as session:
            return [(run.finished, run.coverage) for run in session.exec(select(RunRow))]

    def pulled(self):
        """The channel of each request for history so far."""
        return [f"slack:{call.arguments['channel']}" for call in self.slack.calls_to("conversations.history")]

    def stored_texts(self):
        with self.app.db.read() as session:
            return {event.text for event in session.exec(select(EventRow.event))}

    def _sleep(self, seconds):
        self.now += timedelta(seconds=seconds)

    def _count_write(self, _connection, _cursor, statement, *_):
        self.writes += statement.startswith(("INSERT", "UPDATE", "DELETE"))
