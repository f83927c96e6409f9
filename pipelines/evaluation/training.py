"""Rebuilds the built-in extractor's weights: `python -m pipelines.evaluation.training REAL_CASE.json...`.

It learns from the tuned cases, the drills and the labelled real chats named. With `--cross-validate` it writes
nothing, and prints the scores of cases that were left out in turn.
"""

import argparse
import json
import sys
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields
from functools import cache
from importlib.resources import files
from itertools import chain
from pathlib import Path

from agent.extractors.builtin.extractor import track
from agent.language.scorer import Scorer, Scorers
from agent.perception.classifier import Classifier
from domain.events import Event
from domain.frames import Frame
from pipelines.evaluation.case_files import TUNED, Case, cases_in, read_case
from pipelines.evaluation.drills import drills
from pipelines.evaluation.examples import Examples, examples_of
from pipelines.evaluation.regression import Prior, fit_choice, fit_yes_or_no
from pipelines.evaluation.replay import replay
from pipelines.evaluation.report import totals
from pipelines.evaluation.scoring import Score, score

ROUNDS = 3  # what the scorers decide changes what they are asked next, so training replays the cases
FOLDS = 4
PRIOR_STRENGTH = {"work": 12.0, "subject": 5.0, "move": 3.0, "finish": 2.0, "salience": 2.0}


def train(cases: Sequence[Case]) -> Scorers:
    """Each half of the cases is replayed with scorers learned on the other, so the examples hold realistic mistakes."""
    parsed = [(case, _parser(case)) for case in chain(cases, *drills().values())]
    halves = (parsed[::2], parsed[1::2])
    never = Scorer({"bias": -9})
    scorers = [Scorers(move=never, finish=never)] * 2
    for round_number in range(1, ROUNDS + 1):
        examples = [[examples_of(*each, used) for each in half] for half, used in zip(halves, scorers, strict=True)]
        if round_number < ROUNDS:
            scorers = [learn(half * 2) for half in reversed(examples)]  # twice over, to weigh as much as all cases
    return learn([*examples[0], *examples[1]])


def cross_validate(cases: Sequence[Case]) -> list[tuple[Case, Score]]:
    """Each case's score under weights that were learned without it. The cues were still written with it in view."""
    results = []
    for fold in range(FOLDS):
        scorers = train([case for number, case in enumerate(cases) if number % FOLDS != fold])
        results += [(case, score_with(scorers, case)) for case in cases[fold::FOLDS]]
    return results


def score_with(scorers: Scorers, case: Case) -> Score:
    frame_of = _parser(case)
    return score(case, replay(case, lambda week: track(week, frame_of, scorers).extraction()))


def _parser(case: Case) -> Callable[[Event], Frame]:
    return cache(Classifier(case.team, case.roster).frame)


def learn(examples: Sequence[Mapping[str, Examples]]) -> Scorers:
    priors = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
    names = [scorer.name for scorer in fields(Scorers)]
    return Scorers(
        **{
            name: _learn_one(name, [each[name] for each in examples], Prior(priors.get(name, {}), PRIOR_STRENGTH[name]))
            for name in names
        }
    )


def _learn_one(name: str, examples: Sequence[Examples], prior: Prior) -> Scorer:
    known = [example for some in examples for example in some.known]
    groups = [group for some in examples for group in some.groups]
    if name == "subject":
        return fit_choice(groups, prior)
    # Start as if all of a group were true, then keep from each only what the scorer itself finds likeliest.
    scorer = fit_yes_or_no(known + [example for group in groups for example in group], prior)
    for _ in range(2 if groups else 0):
        scorer = fit_yes_or_no(known + [max(group, key=lambda each: scorer(each.features)) for group in groups], prior)
    return scorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real_cases", nargs="*", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    cases = [*map(read_case, sorted(arguments.real_cases)), *cases_in(TUNED)]
    if arguments.cross_validate:
        print("\n".join(totals(cross_validate(cases))))
        return
    if not arguments.real_cases:
        print("No real chat was named, so these weights will do worse on it than the shipped ones.", file=sys.stderr)
    tables = {name: table["weights"] for name, table in asdict(train(cases)).items()}
    target = Path(str(files("agent.language") / "weights.json"))
    target.write_text(json.dumps(tables, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")
    print(f"Wrote the weights to {target}")


if __name__ == "__main__":
    main()
