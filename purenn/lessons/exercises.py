"""Exercises: a small network and a sample, in numbers that are easy to work with."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

from purenn import Matrix
from purenn.nn.validation import check_sizes
from purenn.show.sheets.training_step import check_count


def friendly(
    seed: int, sizes: Sequence[int] = (2, 2, 1)
) -> tuple[dict[str, Any], list[float], list[float]]:
    """The weights of a network of these sizes, an input and a target.

    The same seed always gives the same exercise, so a sheet and its key match.

    >>> weights, x, t = friendly(seed=0)
    >>> weights["W1"], x, t
    ([[0.4, 0.4], [-0.5, 0.1]], [0.5, 1.0], [1.0])
    """
    random, sizes = Random(seed), check_sizes(sizes)
    check_count(sum((inputs + 1) * units for inputs, units in zip(sizes, sizes[1:])))

    def some(count: int) -> list[float]:
        return [random.choice([-5, -4, -2, -1, 1, 2, 4, 5]) / 10 for _ in range(count)]

    weights: dict[str, Any] = {}
    for k, (inputs, units) in enumerate(zip(sizes, sizes[1:]), 1):
        weights[f"W{k}"] = [some(units) for _ in range(inputs)]
        weights[f"B{k}"] = some(units)
    x = random.sample([-1.0, 0.5, 1.0, 2.0] * -(-sizes[0] // 4), sizes[0])
    right = random.randrange(max(2, sizes[-1]))
    # A ReLU that does not fire would leave little to work out, so the first one does.
    if (x @ Matrix(weights["W1"]) + weights["B1"])[0] < 0.05:
        return friendly(random.getrandbits(32), sizes)
    return weights, x, [float(i == right) for i in range(sizes[-1])]
