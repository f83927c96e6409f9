"""What the thrifty setting saves, and which of the labelled messages a model then still sees. Prints totals only.

python -m tests.benchmarks.thrift [--every MINUTES] CASE...
"""

import argparse
from collections import Counter, defaultdict
from datetime import timedelta
from functools import partial
from pathlib import Path

from agent.extractors.llm.plan import plan_week
from agent.extractors.llm.requests import RequestBuilder
from agent.extractors.llm.thrift.selection import LEAST_WORTH, Selection, select, worth_of
from agent.weekly_run import extract_and_check
from pipelines.evaluation.case_files import read_case
from pipelines.evaluation.replay import at_intervals, weeks_as_read, whole
from tests.benchmarks.model import extractor_on, plain_tokens
from tests.support.model.perfect import PerfectModel
from tests.support.model.server import ModelServer, count_tokens

BARS = sorted({0.05, 0.08, 0.1, 0.13, 0.3, 0.5, 0.7, 0.9, 1.0, 1.1, 1.2, LEAST_WORTH})


def tally(case, cutter, totals):
    """Every bar gets the todo list of a perfect reading, so that missing work cannot make its requests shorter."""
    shown = defaultdict(set)
    with ModelServer(script=PerfectModel(case)) as server, extractor_on(server) as extractor:
        for week in weeks_as_read(case, partial(extract_and_check, extractor=extractor), cutter):
            worth = worth_of(week)
            for bar, picked in {None: Selection(week), **{bar: select(week, worth, bar) for bar in BARS}}.items():
                plan = plan_week(RequestBuilder(picked.week, extractor.model, picked.after_gap), extractor.budget)
                totals[bar]["transcript"] += plain_tokens(week)
                for request in plan.requests:
                    totals[bar].update(calls=1, tokens=sum(count_tokens(turn.text) for turn in request.turns))
                    shown[bar] |= {line.event.message for line in request.scope.lines.values()}
    present = {event.message for week in case.weeks for event in week}
    for bar in (None, *BARS):
        for label in (label for label in case.labels if not label.optional):
            totals[bar].update(still_shown(label, present, shown[bar]))


def still_shown(label, present, shown):
    """A case that does not say which messages promise a todo or name it has its evidence stand for both."""
    roles = (label.evidence,) if label.says is None else (label.says, label.about)
    roles, closes = [role & present for role in roles if role & present], (label.closes or set()) & present
    return {
        "todos": 1,
        "one of each": all(role & shown for role in roles),
        "all": all(role <= shown for role in roles),
        "closed": bool(closes),
        "report": bool(closes & shown),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--every", type=int, help="read in pieces, as the running bot does")
    arguments, totals = parser.parse_args(), defaultdict(Counter)
    for path in arguments.cases:
        tally(
            read_case(path),
            partial(at_intervals, timedelta(minutes=arguments.every)) if arguments.every else whole,
            totals,
        )
    full = totals[None]
    print(f"{full['todos']} todos, {full['closed']} with a closing report; {full['transcript']:,} tokens of transcript")
    print("bar    tokens  transcripts  calls  one of each   all  reports")
    for bar, total in totals.items():
        print(
            f"{bar or 'off'!s:5}{'*' if bar == LEAST_WORTH else ' '}{total['tokens'] / full['tokens']:7.3f}",
            f"{total['tokens'] / total['transcript']:12.2f} {total['calls']:6}",
            f"{total['one of each'] / total['todos']:12.3f} {total['all'] / total['todos']:5.2f} {total['report']:8}",
        )


if __name__ == "__main__":
    main()
