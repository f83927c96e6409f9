"""Logistic regression over named clues, with each weight shrunk towards a prior."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from agent.language.scorer import Scorer

RAREST = 5  # examples that a clue needs before it is given a weight
SHRINKAGE = 3.0
WORD_SHRINKAGE = 6.0  # for clues that name one word ("verb=send"), the likeliest to be accidents of the cases


Clues = Collection[str]
Vector = NDArray[Any]


def fit(examples: Sequence[tuple[Clues, bool]], priors: Mapping[str, float]) -> Scorer:
    counts = Counter(clue for clues, _ in examples for clue in clues)
    names = ["bias", *sorted({*priors, *(name for name, count in counts.items() if count >= RAREST)})]
    column = {name: number for number, name in enumerate(names)}
    rows = [[0, *sorted(column[clue] for clue in clues if clue in column)] for clues, _ in examples]
    starts, columns = np.cumsum([0, *map(len, rows)]), [at for row in rows for at in row]
    table = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(names)))
    truth = np.array([is_true for _, is_true in examples], dtype=float)
    expected = np.array([priors.get(name, 0.0) for name in names])
    shrinkage = np.array([0.01, *(WORD_SHRINKAGE if "=" in name else SHRINKAGE for name in names[1:])])

    def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
        odds, offset = table @ weights, weights - expected
        loss = np.logaddexp(0, odds).sum() - truth @ odds + shrinkage @ offset**2 / 2
        return loss, table.T @ (special.expit(odds) - truth) + shrinkage * offset

    weights = optimize.minimize(loss_and_gradient, expected, jac=True, method="L-BFGS-B").x
    rounded = {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
    return Scorer(rounded, round((float(truth.sum()) + 1) / (len(truth) + 2), 3))
