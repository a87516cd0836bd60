"""Exercises: a small network and a sample, in numbers that are easy to work with."""

from __future__ import annotations

from random import Random
from typing import Any


def friendly(
    seed: int, outputs: int = 1
) -> tuple[dict[str, Any], list[float], list[float]]:
    """The weights of a network with 2 inputs and 2 hidden units, an input and a target.

    The same seed always gives the same exercise, so a sheet and its key match.

    >>> weights, x, t = friendly(seed=0)
    >>> weights["W1"], x, t
    ([[0.4, 0.4], [-0.5, 0.1]], [0.5, 1.0], [1.0])
    """
    random = Random(seed)

    def some(count: int) -> list[float]:
        return [random.choice([-5, -4, -2, -1, 1, 2, 4, 5]) / 10 for _ in range(count)]

    weights: dict[str, Any] = {
        "W1": [some(2), some(2)],
        "B1": some(2),
        "W2": [some(outputs), some(outputs)],
        "B2": some(outputs),
    }
    x, right = (
        random.sample([-1.0, 0.5, 1.0, 2.0], 2),
        random.randrange(max(2, outputs)),
    )
    # A ReLU that does not fire would leave little to work out, so the first one does.
    if (
        x[0] * weights["W1"][0][0] + x[1] * weights["W1"][1][0] + weights["B1"][0]
        < 0.05
    ):
        return friendly(random.getrandbits(32), outputs)
    return weights, x, [float(i == right) for i in range(outputs)]
