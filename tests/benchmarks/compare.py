"""The processor time of commands here, as a share of their time in another checkout.

    python -m tests.benchmarks.compare CHECKOUT [--venv FOLDER] [--runs N] [--only everyday|week]

The two take turns, so that a busy machine slows both alike. Each has its own libraries, its own database and, after a
first run that is not counted, cached bytecode. A missed target exits with 1.
"""

import argparse
import os
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.digest import MESSAGES, cost_of, write_week
from tests.support.processes import WEEKLOOP

EVERYDAY_SHARE, GROWTH = 0.6, 12
LEDGER_MESSAGES = 300
EVERYDAY = (
    "todos",
    *(f"todos --format {each}" for each in ("json", "csv", "md", "ics")),
    "status",
    "recap",
    "ask list",
    "--help",
)


def compare_everyday(other, scratch, runs):
    """Print each command's share of the other's time, and return whether all meet the target."""
    write_week(scratch / "small", LEDGER_MESSAGES)
    databases = {WEEKLOOP: scratch / "here.db", other: scratch / "there.db"}
    for program, database in databases.items():
        cost_of("digest", scratch / "small", "--yes", "--db", database, program=program)
    known_there, shares = cost_of("--help", program=other).output.decode().split(), []

    def seconds(program, command):
        database = () if command == "--help" else ("--db", databases[program])
        return cost_of(*command.split(), *database, program=program).cpu

    for command in EVERYDAY:
        theirs = command if command.split()[0] in known_there else "todos"
        _, *pairs = [(seconds(WEEKLOOP, command), seconds(other, theirs)) for _ in range(runs + 1)]
        shares.append(report(command if theirs == command else f"{command}, against {theirs}", pairs))
    return max(shares) <= EVERYDAY_SHARE


def compare_week(other, scratch, runs):
    """Print a busy week's share of the other's time, and return whether it grows no faster than the target allows."""
    sizes = (MESSAGES // 500, MESSAGES // 10, MESSAGES)  # the first costs little but the start-up
    for size in sizes:
        write_week(scratch / str(size), size)

    def seconds(program, size):
        return cost_of("digest", scratch / str(size), "--yes", "--json", program=program).cpu

    seconds(WEEKLOOP, sizes[0]), seconds(other, sizes[0])
    rounds = [(*(seconds(WEEKLOOP, size) for size in sizes), seconds(other, MESSAGES)) for _ in range(runs)]
    report(f"digest of {MESSAGES:,} messages", [each[2:] for each in rounds])
    start, tenth, whole, _ = map(statistics.median, zip(*rounds, strict=True))
    growth = (whole - start) / (tenth - start)
    print(f"Less {start:.2f} s of start-up, ten times the messages take {growth:.1f} times as long", end=" ")
    print(f"({whole - start:.2f} s against {tenth - start:.2f} s)")
    return growth <= GROWTH


def report(name, pairs):
    """Print and return the median of the pairs' ratios."""
    share = statistics.median(ours / theirs for ours, theirs in pairs)
    here, there = map(statistics.median, zip(*pairs, strict=True))
    print(f"{name}: {share:.2f} ({here:.2f} s against {there:.2f} s, {len(pairs)} turns)", flush=True)
    return share


def main():
    comparisons = {"everyday": compare_everyday, "week": compare_week}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path, help="the other checkout")
    parser.add_argument("--venv", type=Path, metavar="FOLDER", help="where that is installed, if not in its .venv")
    parser.add_argument("--runs", type=int, default=3, help="how many turns to count")
    parser.add_argument("--only", choices=comparisons)
    asked = parser.parse_args()

    other = (asked.venv or asked.checkout / ".venv").absolute() / "bin" / "weekloop"
    if not other.is_file():
        parser.error(f"There is no {other}. Install that checkout, or give --venv.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("PYTHONPATH", None)  # or both would run the same code
    with TemporaryDirectory() as scratch:
        chosen = [compare for name, compare in comparisons.items() if asked.only in (None, name)]
        met = [compare(other, Path(scratch), asked.runs) for compare in chosen]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
