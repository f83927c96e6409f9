"""Counts how often the look back offers missed work on labelled cases, and prints the offers of those not kept unread.

    python -m tests.benchmarks.missed_work CASE... [--blind]

With `--blind` the extractor finds nothing, which shows what the look back would catch of an extractor's misses.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import islice

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.reflection.missed_work import missed_work
from agent.weekly_run import extract_and_check
from domain.extraction import Extraction
from pipelines.digest.missed_work import MAX_MISSED, work_in
from pipelines.evaluation.case_files import case_paths, read_case
from pipelines.evaluation.replay import replay


def offers_in(case, *, blind):
    offers, suggested = [], []

    def extract(week):
        found = Extraction() if blind else extract_and_check(week, BuiltinExtractor())
        suggested.extend(found.suggestions)
        listed = [*week.todos, *(change.after for change in (*found.changes, *suggested, *offers))]
        missed = missed_work(week.events, listed, week.roster, partial(work_in, week.team, week.roster))
        offers.extend(islice(missed, MAX_MISSED))
        return found

    replay(case, extract)
    return [offer.after for offer in offers]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--blind", action="store_true")
    options = parser.parse_args()
    totals = Counter()
    for case in map(read_case, case_paths(options.cases)):
        totals.update(weeks=len(case.weeks), messages=sum(map(len, case.weeks)), offers=0)
        for todo in offers_in(case, blind=options.blind):
            is_labelled = any(label.is_named_in(todo.title) for label in case.labels)
            totals.update(offers=1, labelled=is_labelled)
            if not case.unread:
                print(case.name, "labelled" if is_labelled else "-", todo.title, [e.quote for e in todo.evidence])
    print(dict(totals))


if __name__ == "__main__":
    main()
