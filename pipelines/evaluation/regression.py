"""Fits a scorer's weights, each shrunk towards a prior."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from agent.language.scorer import Scorer

RAREST = 3  # examples that a feature needs before it is given a weight
WORD_FACTOR = 1.5  # features that name words ("verb=send") are the likeliest to be accidents, and are shrunk more

Features = Collection[str]
Vector = NDArray[Any]


class Prior(NamedTuple):
    weights: Mapping[str, float]  # zero for any other feature
    strength: float


class Example(NamedTuple):
    features: Features
    truth: float  # from 0 to 1; in between where sensible people would disagree
    weight: float = 1.0


def fit_yes_or_no(examples: Sequence[Example], prior: Prior) -> Scorer:
    """Logistic regression."""
    truth, weight = np.array([each.truth for each in examples]), np.array([each.weight for each in examples])

    def loss(odds: Vector) -> tuple[float, Vector]:
        return weight @ (np.logaddexp(0, odds) - truth * odds), weight * (special.expit(odds) - truth)

    return _fit(examples, prior, loss)


def fit_choice(choices: Sequence[Sequence[Example]], prior: Prior) -> Scorer:
    """Softmax regression: within each group of options, the true ones together should be likely."""
    examples = [option for options in choices for option in options]
    group = np.repeat(np.arange(len(choices)), [len(options) for options in choices])
    truth, weight = np.array([each.truth for each in examples]), np.array([options[0].weight for options in choices])

    def loss(log_odds: Vector) -> tuple[float, Vector]:
        odds = np.exp(log_odds)
        every, right = np.bincount(group, odds), np.bincount(group, odds * truth)
        return weight @ np.log(every / right), weight[group] * odds * (1 / every[group] - truth / right[group])

    return _fit(examples, prior, loss)


def _fit(examples: Sequence[Example], prior: Prior, loss: Callable[[Vector], tuple[float, Vector]]) -> Scorer:
    """`loss` takes each example's log-odds, and returns the loss with its gradient."""
    counts = Counter(feature for example in examples for feature in example.features)
    names = ["bias", *sorted({*prior.weights, *(name for name, count in counts.items() if count >= RAREST)})]
    column = {name: number for number, name in enumerate(names)}
    rows = [[0, *sorted(column[name] for name in example.features if name in column)] for example in examples]
    starts, columns = np.cumsum([0, *map(len, rows)]), [at for row in rows for at in row]
    table = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(names)))
    expected = np.array([prior.weights.get(name, 0.0) for name in names])
    shrinkage = np.array([0.01, *(prior.strength * (WORD_FACTOR if "=" in name else 1) for name in names[1:])])

    def penalised(weights: Vector) -> tuple[float, Vector]:
        (value, gradient), offset = loss(table @ weights), weights - expected
        return value + shrinkage @ offset**2 / 2, table.T @ gradient + shrinkage * offset

    weights = optimize.minimize(penalised, expected, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    rounded = {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
    return Scorer({name: weight for name, weight in rounded.items() if weight})
