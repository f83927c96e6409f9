"""The crash drill: python -m tests.drill --all --kills 200. It exits with 1 when a promise was broken."""

import argparse
import math
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from queue import Empty

from tests.drill import reminders
from tests.drill.drill import Drill, drill
from tests.drill.moments import MOMENTS, ONLY_WITH_ALL, OUTAGES, TRACKER_MOMENTS
from tests.drill.safeguards import SAFEGUARDS
from tests.drill.summary import Report, Summary
from tests.support.trackers.fixtures import KINDS

SETTINGS = ("WEEKLOOP_", "OPENAI_", "SLACK_", "TELEGRAM_", "LINEAR_", "GITHUB_TOKEN", "JIRA_")


def main():
    asked = _options()
    # The bot is to reach the loopback servers alone, whatever this shell has set.
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        del os.environ[name]
    if asked.keep:
        asked.keep.mkdir(parents=True)
    forks = multiprocessing.get_context("fork")  # no thread runs yet
    summary, interrupted, deadline = Summary(asked.seed, asked.summary), forks.RawValue("b"), asked.minutes * 60
    deadline += time.monotonic()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(interrupted, "value", True))

    def is_time_up():
        return interrupted.value or time.monotonic() > deadline

    shares = _shares(asked)
    if asked.parallel == 1:
        _run_in_turn(asked, shares, is_time_up, summary.add)
    else:
        reports = forks.Queue()
        how = [(asked, shares[first :: asked.parallel], is_time_up, reports.put) for first in range(asked.parallel)]
        _collect([forks.Process(target=_run_in_turn, args=each) for each in how], reports, summary)
    print(summary.as_json())
    return bool(summary.breaches)


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.drill", description=__doc__)
    add = parser.add_argument
    add("--kills", type=int, default=len(MOMENTS), help="in all")
    add("--seed", type=int, default=1)
    add("--all", action="store_true", help="--drafts, and the assistant, database outages and wrong clocks")
    add("--parallel", type=int, default=1, help="how many independent drills run side by side")
    add("--longest", type=int, default=125, help="the most kills in one drill; the rest go to further drills")
    add("--summary", type=Path, help="a file that is kept up to date after every kill")
    add("--weeks", type=float, default=6, help="simulated, in each drill")
    add("--minutes", type=float, default=30, help="of real time, after which there are no more kills")
    add("--aim", nargs="+", choices=MOMENTS + reminders.MOMENTS, help="kill only at these moments")
    add("--drafts", action="store_true", help="read chat every 3 s, and promise some work for soon")
    add("--rounds", "--beats", type=int, default=25, help="how long a run waits for its moment, in fifths of a second")
    add("--trackers", nargs="*", choices=KINDS, default=["github", "jira"], help="of the Slack and the Telegram team")
    add("--without", choices=SAFEGUARDS, help="remove a safeguard, to see the drill fail")
    add("--keep", type=Path, help="a new folder in which to leave each drill's log and database")
    add("--reminders", action="store_true", help="play the mornings on which reminders are due")
    databases = parser.add_mutually_exclusive_group().add_argument
    databases("--postgres", action="store_true", help="start a PostgreSQL for each drill, and two workers")
    databases("--db", help="the URL of an empty PostgreSQL database; by default a new SQLite file")
    asked = parser.parse_args()
    if min(asked.kills, asked.parallel, asked.longest) < 1:
        parser.error("--kills, --parallel and --longest are at least 1")
    if asked.db and len(_shares(asked)) > 1:
        parser.error("--db serves one drill: use --postgres, or leave out --parallel and raise --longest")
    if asked.reminders and (asked.all or asked.postgres):
        parser.error("--reminders goes with neither --all nor --postgres")
    asked.trackers = [] if asked.reminders else asked.trackers
    left_out = TRACKER_MOMENTS * (not asked.trackers) + ONLY_WITH_ALL * (not asked.all) + OUTAGES * bool(asked.db)
    moments = [moment for moment in (reminders.MOMENTS if asked.reminders else MOMENTS) if moment not in left_out]
    if not set(asked.aim or ()).issubset(moments):
        parser.error(f"this drill's moments are {', '.join(moments)}")
    asked.aim = asked.aim or moments
    return asked


def _shares(asked):
    """The seed and the kills of each drill."""
    drills = min(asked.kills, asked.parallel * math.ceil(asked.kills / asked.longest / asked.parallel))
    seeds = [asked.seed] if drills == 1 else range(asked.seed * 1000, asked.seed * 1000 + drills)
    return [(seed, len(range(index, asked.kills, drills))) for index, seed in enumerate(seeds)]


def _collect(processes, reports, summary):
    for process in processes:
        process.start()
    while any(process.is_alive() for process in processes) or not reports.empty():
        try:
            summary.add(reports.get(timeout=0.5))
        except Empty:
            continue
    if lost := [process.exitcode for process in processes if process.exitcode]:
        summary.add(Report(-1, {}, breaches=[f"no verdict: drills ended with the statuses {lost}"]))


def _run_in_turn(asked, shares, is_time_up, report):
    for seed, kills in shares:
        if is_time_up():
            return
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(asked.keep or scratch).absolute() / str(seed)
            folder.mkdir()
            _run(asked, folder, seed, kills, is_time_up, report)


def _run(asked, folder, seed, kills, is_time_up, report):
    moments = {}

    def goes_on():
        moments.update(running.kills)
        report(Report(seed, dict(moments)))
        return not is_time_up()

    try:
        with drill(folder, seed, reminders.ReminderDrill if asked.reminders else Drill, asked) as running:
            breaches = running.run(kills, asked.weeks, asked.aim, asked.rounds, goes_on)
            report(Report(seed, running.kills, running.tally, breaches, is_judged=True))
    except Exception as error:  # the other drills go on
        traceback.print_exc()
        report(Report(seed, moments, breaches=[f"no verdict: {error!r}"]))


if __name__ == "__main__":
    sys.exit(main())
