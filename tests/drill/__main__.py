"""The crash drill: python -m tests.drill --kills 200 --seed 1. It exits with 1 when a promise was broken."""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.drill import reminders
from tests.drill.drill import MOMENTS, TRACKER_MOMENTS, Drill, drill
from tests.drill.safeguards import SAFEGUARDS
from tests.support.trackers.fixtures import KINDS

SETTINGS = ("WEEKLOOP_", "OPENAI_", "SLACK_", "TELEGRAM_", "LINEAR_", "GITHUB_TOKEN", "JIRA_")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.drill", description=__doc__)
    parser.add_argument("--kills", type=int, default=len(MOMENTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--weeks", type=float, default=6, help="simulated")
    parser.add_argument("--minutes", type=float, default=30, help="of real time, after which there are no more kills")
    parser.add_argument("--aim", nargs="+", choices=MOMENTS + reminders.MOMENTS, help="kill only at these moments")
    parser.add_argument("--drafts", action="store_true", help="read chat every 3 s, and promise some work for soon")
    parser.add_argument("--reminders", action="store_true", help="play the mornings on which reminders are due")
    parser.add_argument(
        "--beats", type=int, default=25, help="how long a life waits for its moment, in fifths of a second"
    )
    parser.add_argument(
        "--trackers", nargs="*", choices=KINDS, default=["github", "jira"], help="of the Slack and the Telegram team"
    )
    parser.add_argument("--without", choices=SAFEGUARDS, help="remove a safeguard, to see the drill fail")
    parser.add_argument("--db", help="the URL of an empty PostgreSQL database; by default a new SQLite file")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the database and the bot's log")
    asked = parser.parse_args()
    kind, moments = (reminders.ReminderDrill, reminders.MOMENTS) if asked.reminders else (Drill, MOMENTS)
    trackers = [] if asked.reminders else asked.trackers
    moments = [moment for moment in moments if trackers or moment not in TRACKER_MOMENTS]
    if not set(asked.aim or ()).issubset(moments):
        parser.error(f"this drill's moments are {', '.join(moments)}")
    # The bot is to reach the loopback servers alone, whatever this shell has set.
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        del os.environ[name]
    if asked.keep:
        asked.keep.mkdir(parents=True)

    began = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as scratch,
        drill(
            Path(asked.keep or scratch).absolute(), asked.seed, asked.db, asked.without, kind, asked.drafts, trackers
        ) as running,
    ):
        breaches = running.run(asked.kills, asked.weeks, asked.aim or moments, asked.beats, asked.minutes * 60)
    result = {"seed": asked.seed, "seconds": round(time.monotonic() - began), "kills": running.kills.total()}
    print(json.dumps(result | {"moments": running.kills, "tally": running.tally, "breaches": breaches}, indent=2))
    return bool(breaches)


if __name__ == "__main__":
    sys.exit(main())
