"""How good a score do the points allow? Ask a model that needs no training.

It answers for each point as the nearest other points do. If it scores far better than
the network, there is a pattern that the network has missed. If it does not, the rest
is most likely noise, and no setting will help.
"""

from __future__ import annotations

import math
from statistics import fmean, mode
from typing import NamedTuple

from purenn.fitting.problem import Problem

MOST_ASKED = 400
VOTERS = (1, 5, 15)  # One neighbour follows a fine pattern, and many see through noise.


class Votes(NamedTuple):
    """Accuracies, or R squared for a number, on the training rows."""

    best: float  # With the best number of `VOTERS`.
    wide: float  # With the nearest tenth of all points.


def votes(problem: Problem) -> Votes:
    points, y = problem.x.rows(), problem.y
    asked = range(0, len(points), math.ceil(len(points) / MOST_ASKED))
    nearest = []
    for i in asked:
        distances = [math.dist(points[i], point) for point in points]
        if problem.tested_on != "training":  # Else to know them by heart is the task.
            distances[i] = math.inf
        nearest.append([y[j] for j in sorted(range(len(y)), key=distances.__getitem__)])
    vote = mode if problem.schema.target.labels else fmean
    actual = [y[i] for i in asked]

    def score_of(voters: int) -> float:
        return problem.schema.score([vote(each[:voters]) for each in nearest], actual)

    return Votes(max(map(score_of, VOTERS)), score_of(math.ceil(len(y) / 10)))
