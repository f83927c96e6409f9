"""Rebuilds the built-in extractor's weights from the tuned cases and drills: `python -m pipelines.evaluation.training`.

With `--cross-validate` it writes nothing, and prints the scores of cases that were left out in turn.
"""

import json
import sys
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from functools import partial
from importlib.resources import files
from pathlib import Path

from agent.extractors.builtin.extractor import follow
from agent.language.scorer import Scorer, Scorers
from domain.extraction import Extraction, Week
from pipelines.evaluation.case_files import TUNED, Case, cases_in
from pipelines.evaluation.drills import drills
from pipelines.evaluation.lessons import Examples, Lessons, lessons_of
from pipelines.evaluation.regression import fit
from pipelines.evaluation.replay import replay
from pipelines.evaluation.report import totals
from pipelines.evaluation.scoring import Score, score

ROUNDS = 4  # what the scorers decide changes what they are asked next, so training plays the cases again
FOLDS = 4


def train(cases: Sequence[Case]) -> Scorers:
    """Each round learns from its own lessons and the last round's, which keeps the weights from swinging."""
    cases = [*cases, *drills()]
    never = Scorer({"bias": -9})
    scorers = Scorers(move=never, finish=never)
    previous: list[Lessons] = []
    for _ in range(ROUNDS):
        latest = [lessons_of(case, scorers) for case in cases]
        scorers, previous = learn(latest + (previous or latest)), latest
    return scorers


def cross_validate(cases: Sequence[Case]) -> list[tuple[Case, Score]]:
    """Each case's score under weights that were learned without it. The cues were still written with it in view."""
    results = []
    for fold in range(FOLDS):
        scorers = train([case for number, case in enumerate(cases) if number % FOLDS != fold])
        results += [(case, score(case, replay(case, partial(_extract, scorers)))) for case in cases[fold::FOLDS]]
    return results


def _extract(scorers: Scorers, week: Week) -> Extraction:
    return follow(week, scorers).extraction()


def learn(lessons: Sequence[Lessons]) -> Scorers:
    priors = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
    names = [scorer.name for scorer in fields(Scorers)]
    return Scorers(**{name: _learn_one([lesson[name] for lesson in lessons], priors.get(name, {})) for name in names})


def _learn_one(examples: Sequence[Examples], priors: Mapping[str, float]) -> Scorer:
    """Start as if all of a bag were true, then keep from each bag only what the scorer itself finds likeliest."""
    known = [example for some in examples for example in some.known]
    bags = [bag for some in examples for bag in some.bags]
    scorer = fit(known + [(clues, True) for bag in bags for clues in bag], priors)
    for _ in range(3 if bags else 0):
        scorer = fit(known + [(max(bag, key=scorer), True) for bag in bags], priors)
    return scorer


def main() -> None:
    if sys.argv[1:] == ["--cross-validate"]:
        print("\n".join(totals(cross_validate(cases_in(TUNED)))))
        return
    tables = asdict(train(cases_in(TUNED)))
    target = Path(str(files("agent.language") / "weights.json"))
    target.write_text(json.dumps(tables, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(f"Wrote the weights to {target}")


if __name__ == "__main__":
    main()
