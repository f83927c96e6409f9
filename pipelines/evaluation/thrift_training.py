"""Rebuilds the weights by which the thrifty setting picks messages, from the tuned cases and the real ones named."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.extractors.llm.thrift.message_features import features_of
from agent.extractors.llm.thrift.message_signals import signals_of
from pipelines.evaluation.case_files import TUNED, Case, cases_in, read_case
from pipelines.evaluation.regression import Example, Prior, fit_yes_or_no
from pipelines.evaluation.replay import weeks_as_read

PRIOR = Prior({}, 15.0)
PARTIAL_NEED = 0.25  # the need for a message that only discusses a todo, or that raises an optional one
DENSE_CASE_WEIGHT = 0.3  # of a case that does not say which messages promise: those are far denser than real chat


def examples_of(case: Case) -> Iterator[Example]:
    need = _need(case)
    weight = 1.0 if any(label.says for label in case.labels) else DENSE_CASE_WEIGHT
    for week in weeks_as_read(case, BuiltinExtractor().extract):
        messages, news = signals_of(week), {event.key for event in week.events}
        for message, features in zip(messages, features_of(messages, week.todos), strict=True):
            if message.event.key in news:
                yield Example(features, need[message.event.message], weight)


def _need(case: Case) -> dict[str, float]:
    need: dict[str, float] = defaultdict(float)
    for label in case.labels:
        essential = label.evidence if label.says is None else label.says.union(label.about or (), label.closes or ())
        for message in label.evidence:
            need[message] = max(need[message], 1.0 if message in essential and not label.optional else PARTIAL_NEED)
    return need


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real_cases", nargs="+", type=Path)
    cases = [*map(read_case, sorted(parser.parse_args().real_cases)), *cases_in(TUNED)]
    scorer = fit_yes_or_no([example for case in cases for example in examples_of(case)], PRIOR)
    target = Path(str(files("agent.extractors.llm.thrift") / "weights.json"))
    target.write_text(json.dumps(scorer.weights, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")
    print(f"Wrote the weights to {target}")


if __name__ == "__main__":
    main()
