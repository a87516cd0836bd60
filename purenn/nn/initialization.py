"""Initialization: the weights that training starts from.

They are random so that the units of a layer differ. Equal units would get equal
gradients, and stay equal for ever. Their size matters too. A unit adds up many
inputs, so the more there are, the smaller each weight must be. Otherwise the
signal grows from layer to layer, or dies away.

>>> weights, bias = random_layer(inputs=50, units=200, seed=0, scale="he")
>>> round(weights.std(), 2), math.sqrt(2 / 50)
(0.2, 0.2)
"""

from __future__ import annotations

import math
from random import Random

from purenn.errors import (
    PurennError,
    look_up,
    require_count,
    require_range,
    require_seed,
)
from purenn.linalg import Matrix, Vector

# Far more than pure Python can train: a single sample would take 0.1 seconds.
MAX_WEIGHTS = 2_000_000


def variance(inputs: int, units: int, scale: float | str) -> float:
    """The variance of a weight, by a named scheme or from a standard deviation."""
    if not isinstance(scale, str):
        return require_range("the scale", scale, below=1e100) ** 2
    schemes = {
        "lecun": 1 / inputs,  # This keeps the signal level on the way forward,
        "xavier": 2 / (inputs + units),  # and this is a compromise with the way back.
        "he": 2 / inputs,  # A ReLU drops half of the signal, so it needs twice as much.
    }
    return look_up("scheme", scale, schemes)


def random_layer(
    inputs: int, units: int, seed: int | Random, scale: float | str
) -> tuple[Matrix, Vector]:
    """Random weights of that variance, and biases of zero."""
    inputs, units = require_count("inputs", inputs), require_count("units", units)
    check_count((inputs + 1) * units)
    random = seed if isinstance(seed, Random) else Random(require_seed(seed))
    limit = math.sqrt(3 * variance(inputs, units, scale))  # For uniform numbers.
    entries = [random.uniform(-limit, limit) for _ in range(inputs * units)]
    return Matrix.unchecked(entries, (inputs, units)), Vector([0.0] * units)


def check_count(weights: int) -> None:
    """Refuse a network that is too large to train."""
    if weights > MAX_WEIGHTS:
        raise PurennError(
            f"this network would have {weights:,} weights. "
            f"The limit is {MAX_WEIGHTS:,}: use fewer units."
        )
