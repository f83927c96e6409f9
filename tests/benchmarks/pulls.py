"""What watched Slack channels cost, on a loopback Slack that enforces its rate limits on a simulated clock.

python -m tests.benchmarks.pulls [TEAMS]
"""

import sys
from datetime import timedelta
from tempfile import TemporaryDirectory

from pipelines.core.jobs import Job
from tests.support import speed
from tests.support.slack.many_teams import MINUTE, SLOT, ManyTeams

CHANNELS_EACH, DAY = 10, 24 * 60


class EveryQuarterHour:
    """The schedule to compare with: every channel, every 15 minutes."""

    def __init__(self, site):
        self._site = site

    def tick(self):
        site = self._site
        if site.now.minute % 15 == 0:
            with site.app.db.write() as session:
                for channel in site.channels:
                    site.jobs.enqueue(session, Job.PULL, channel)


def idle_day(folder, *, quarter_hourly):
    with ManyTeams(f"{folder}/idle-{quarter_hourly}.db", 1, 1) as site:
        site.pulls = EveryQuarterHour(site) if quarter_hourly else site.pulls
        site.say(site.channels[0], "Thanks, all", ago=timedelta(days=10))
        site.run(1)
        site.slack.calls.clear()
        site.jobs.counts.clear()
        site.writes = 0
        site.run(DAY)
        print(
            f"An idle channel's day, {'every 15 minutes' if quarter_hourly else 'as scheduled'}: "
            f"{len(site.slack.calls)} calls, {len(site.pulled())} of them for history, "
            f"{site.jobs.counts.total()} jobs, {site.writes} writes besides the jobs' own"
        )


def many_teams(folder, teams):
    """Each team has one active channel. The bot starts two hours before all digests are due."""
    with ManyTeams(f"{folder}/many.db", teams, CHANNELS_EACH, SLOT - timedelta(hours=2)) as site:
        active, idle, start = site.channels[-teams:], site.channels[:-teams], site.now
        for channel in active:
            site.say(channel, "Good morning", ago=timedelta(hours=1))
        parents = {channel: site.say(channel, "The plan", live=False, ago=timedelta(days=10)) for channel in idle[::10]}
        for name, channels in (("active", active), ("watched", site.channels)):
            while not set(channels) <= set(site.pulled()):
                site.run(1)
            print(f"After a start, all {len(channels):,} {name} channels are pulled in {_minutes(site.now - start)}")
        site.run(max((SLOT - site.now) // MINUTE, 0))
        print(f"Until the digests: {len(site.pulled()):,} pulls, {site.slack.over_limit.total()} calls refused")

        dropped = {f"I'll send invoice {number}": channel for number, channel in enumerate(parents)}
        for text, channel in dropped.items():
            site.say(channel, text, parents[channel], live=False)
        site.slack.leave(idle[1], site.slack.bot)
        site.slack.calls.clear()
        runs = site.run_digests()
        said = len(active) + len(parents) + len(dropped)
        print(
            f"{len(runs)} digests of one hour take {_minutes(max(end for end, _ in runs) - SLOT)}, with "
            f"{len(site.slack.calls):,} calls, of which were refused: {dict(site.slack.over_limit)}\n"
            f"They read {sum(coverage.messages for _, coverage in runs)} of {said} messages, among them "
            f"{len(dropped.keys() & site.stored_texts())} of {len(dropped)} thread replies whose events were dropped\n"
            f"The bot was removed from one channel. They warn of: {[c.code for _, each in runs for c in each.caveats]}"
        )


def _minutes(span):
    return f"{span / MINUTE:.0f} minutes"


if __name__ == "__main__":
    speed.apply()
    with TemporaryDirectory() as scratch:
        idle_day(scratch, quarter_hourly=True)
        idle_day(scratch, quarter_hourly=False)
        many_teams(scratch, int(sys.argv[1]) if sys.argv[1:] else 300)
