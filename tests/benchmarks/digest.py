"""The time and memory that `weekloop digest` takes for a busy week, and the time of `weekloop --help`.

    python -m tests.benchmarks.digest [--messages N] [--keep FOLDER]

The week is made of the tuned cases' weeks, each moved to the same Monday, with channels and accounts of its own, and
all exported as one Slack workspace. Every run is a new process and a new database. A missed target exits with 1.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from pipelines.evaluation.case_files import TUNED, cases_in
from tests.support.exports import write
from tests.support.processes import WEEKLOOP

MONDAY = date(2026, 3, 9)
WEEK = timedelta(weeks=1)
MESSAGES, DIGEST_SECONDS, DIGEST_MEGABYTES, HELP_SECONDS = 10_000, 20, 500, 0.3


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    output: bytes


def messages():
    """Without end: (copy, case, event, when), where the copy tells one telling of a week from another."""
    weeks = [(case, week) for case in cases_in(TUNED) for week in case.weeks if week]
    for copy in count():
        case, week = weeks[copy % len(weeks)]
        shift = WEEK * -((week[0].time.date() - MONDAY) // WEEK)
        yield from ((copy, case, event, (event.time + shift).timestamp()) for event in week)


def write_week(folder, size):
    users, channels, days, stamps = {}, {}, defaultdict(list), {}
    for number, (copy, case, event, when) in enumerate(islice(messages(), size)):

        def account(known, copy=copy, case=case):
            person = {"id": f"U{len(users):08d}", "name": f"user{len(users)}", "real_name": case.roster.name_of(known)}
            return users.setdefault((copy, known), person)["id"]

        channel = channels.setdefault((copy, event.chat), {"id": f"C{len(channels):08d}", "name": f"c{len(channels)}"})
        text = event.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        for mention in event.mentions:
            text = text.replace(mention.text, f"<@{account(mention.account)}>")
        stamps[copy, event.message] = f"{when:.0f}.{number % 10**6:06d}"
        row = {"type": "message", "user": account(event.speaker), "text": text, "ts": stamps[copy, event.message]}
        if parent := stamps.get((copy, event.reply_to)):
            row["thread_ts"] = parent
        days[channel["name"], datetime.fromtimestamp(when, UTC).date()].append(row)
    write(folder / "users.json", list(users.values()))
    write(folder / "channels.json", list(channels.values()))
    for (name, day), rows in days.items():
        write(folder / name / f"{day}.json", rows)
    return f"{len(users)} people in {len(channels)} channels"


def cost_of(*arguments, program=WEEKLOOP):
    """Run in an empty folder, so with no config and a new database."""
    command = [program, *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WEEKLOOP_")}
    with TemporaryDirectory() as folder, TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Cost(wall, usage.ru_utime + usage.ru_stime, peak, output.read())


def report(name, costs):
    """Print and return the median wall time and the highest peak."""
    wall, cpu = statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs)
    megabytes = max(c.megabytes for c in costs)
    print(f"{name}: {wall:.2f} s wall, {cpu:.2f} s CPU (medians of {len(costs)})", end="")
    return wall, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--messages", type=int, default=MESSAGES, help="the size of the week")
    parser.add_argument("--runs", type=int, default=3, help="how often to digest it")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the export here, to profile with")
    asked = parser.parse_args()

    help_wall, _ = report("--help", [cost_of("--help") for _ in range(9)])
    with TemporaryDirectory() as scratch:
        folder = (asked.keep or Path(scratch)).absolute()
        print(f"\nThe week: {asked.messages:,} messages of {write_week(folder, asked.messages)}")
        costs = [cost_of("digest", folder, "--yes", "--json") for _ in range(asked.runs)]
    wall, megabytes = report("digest --yes --json", costs)
    result = json.loads(costs[0].output)
    print(f", {megabytes:.0f} MB at most; read {result['stats']['messages']:,} messages, {len(result['todos'])} todos")
    too_costly = asked.messages <= MESSAGES and (wall > DIGEST_SECONDS or megabytes > DIGEST_MEGABYTES)
    sys.exit(too_costly or help_wall > HELP_SECONDS)


if __name__ == "__main__":
    main()
