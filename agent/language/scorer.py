"""The learned part: a few small linear models over named features.

`python -m pipelines.evaluation.training` rebuilds weights.json.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import repeat


@dataclass(frozen=True, slots=True)
class Scorer:
    weights: Mapping[str, float] = field(default_factory=dict)

    def __call__(self, features: Iterable[str]) -> float:
        """The probability that an example with these features is a true one."""
        return 1 / (1 + math.exp(-max(self._log_odds(features), -30)))

    def among(self, options: Sequence[Iterable[str]]) -> list[float]:
        """For options of which one is right, the probability of each."""
        odds = [math.exp(self._log_odds(features)) for features in options]
        total = sum(odds)
        return [each / total for each in odds]

    def given(self, kind: str) -> "Scorer":
        """The scorer for one kind of example: each feature's shared weight plus its weight as `kind+feature`."""
        own = {
            name.removeprefix(f"{kind}+"): weight
            for name, weight in self.weights.items()
            if name.startswith(f"{kind}+")
        }
        return Scorer({name: self.weights.get(name, 0) + own.get(name, 0) for name in {*self.weights, *own}})

    def _log_odds(self, features: Iterable[str]) -> float:
        """Unknown features count for nothing. The sum is rounded, so that the order of a set cannot show."""
        return round(self.weights.get("bias", 0) + sum(map(self.weights.get, features, repeat(0.0))), 2)


@dataclass(frozen=True, slots=True)
class Scorers:
    work: Scorer = field(default_factory=Scorer)  # is this mention lasting work?
    subject: Scorer = field(default_factory=Scorer)  # which phrase is it about?
    move: Scorer = field(default_factory=Scorer)  # does this message accept, take, move or cancel that work?
    finish: Scorer = field(default_factory=Scorer)  # does this message report that work as done?
    salience: Scorer = field(default_factory=Scorer)  # does this message raise or change work?


def steps(name: str, value: float, *thresholds: float) -> Iterator[str]:
    """A number as features: one for each threshold that it exceeds."""
    return (f"{name}>{threshold}" for threshold in thresholds if value > threshold)


@cache
def trained() -> Scorers:
    tables = json.loads((files(__package__) / "weights.json").read_text(encoding="utf-8"))
    return Scorers(**{name: Scorer(weights) for name, weights in tables.items()})
