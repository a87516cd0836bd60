"""Building a stack of layers: from given weights or random ones, and checked.

Weights start random so that the units of a layer differ. Equal units would get
equal gradients, and stay equal for ever.

>>> layers_from(random_weights([2, 4, 1], "tanh", seed=0), "tanh", "sigmoid")
[Dense(2 -> 4), Tanh(), Dense(4 -> 1), Sigmoid()]
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from purenn.errors import PurennError, ShapeError, look_up, require_count, require_seed
from purenn.linalg import Array, Matrix, Vector
from purenn.linalg.entries import is_list
from purenn.nn.activations import ACTIVATIONS, Activation, LeakyReLU, ReLU, Softmax
from purenn.nn.layers import Dense, Layer

# Far more than pure Python can train: a single sample would take 0.1 seconds.
MAX_WEIGHTS = 2_000_000
MAX_LAYERS = 1_000


def random_weights(
    sizes: Sequence[int], hidden: str | Layer, seed: int
) -> dict[str, Any]:
    """Zero biases, and weights of a size that keeps the signal level.

    A unit adds up many inputs, so the more there are, the smaller each weight
    must be. The variance is 2 / (inputs + units), after Xavier Glorot and Yoshua
    Bengio. A ReLU drops half of the signal, and needs 2 / inputs, after Kaiming
    He and colleagues.

    >>> random_weights([1, 2], "relu", seed=0)
    {'W1': Matrix([[0.97417211, 0.72960523]]), 'B1': Vector([0.0, 0.0])}
    """
    sizes = check_sizes(sizes)
    rectified = isinstance(_activation(hidden), (ReLU, LeakyReLU))
    random = Random(require_seed(seed))
    weights: dict[str, Any] = {}
    for k, (inputs, units) in enumerate(zip(sizes, sizes[1:]), 1):
        is_hidden = k < len(sizes) - 1
        variance = 2 / inputs if rectified and is_hidden else 2 / (inputs + units)
        limit = math.sqrt(3 * variance)  # Uniform on ±limit has that variance.
        entries = [random.uniform(-limit, limit) for _ in range(inputs * units)]
        weights[f"W{k}"] = Matrix.unchecked(entries, (inputs, units))
        weights[f"B{k}"] = Vector([0.0] * units)
    return weights


def check_sizes(sizes: Sequence[int]) -> list[int]:
    """Refuse sizes that make no network, or one that is too large to train.

    >>> check_sizes([784, 10_000, 10])
    Traceback (most recent call last):
    purenn.errors.PurennError: this network would have 7,950,010 weights. ...
    """
    if not is_list(sizes) or not 2 <= len(sizes) <= MAX_LAYERS + 1:
        raise PurennError(
            "sizes must list the inputs and then the units of each layer, as in "
            f"[2, 4, 1], for up to {MAX_LAYERS:,} layers."
        )
    sizes = [require_count("a layer's size", size) for size in sizes]
    count = sum((inputs + 1) * units for inputs, units in zip(sizes, sizes[1:]))
    if count > MAX_WEIGHTS:
        raise PurennError(
            f"this network would have {count:,} weights. "
            f"The limit is {MAX_WEIGHTS:,}: use fewer units."
        )
    return sizes


def layers_from(
    weights: Mapping[str, Any], hidden: str | Layer, output: str | Layer
) -> list[Layer]:
    """A dense layer for W1 and B1, for W2 and B2, ..., each with its activation.

    >>> layers_from({"W1": [[1, 2]], "b1": [0, 0]}, "relu", "softmax")
    [Dense(1 -> 2), Softmax()]
    """
    if not isinstance(weights, Mapping):
        raise PurennError('the weights must be given by name: {"W1": ..., "B1": ...}.')
    named = {str(name).upper(): value for name, value in weights.items()}
    depth = max(1, (len(weights) + 1) // 2)
    expected = [f"{letter}{k}" for k in range(1, depth + 1) for letter in "WB"]
    for name in expected:
        if name not in named:
            raise PurennError(
                f"{name} is missing. The names must run W1, B1, W2, B2, ... with no "
                f"gaps and no others, but they are {list(weights)!r:.200}."
            )
    between, last = _activation(hidden), _activation(output)
    layers: list[Layer] = []
    for k in range(1, depth + 1):
        w, b = Matrix(named[f"W{k}"], f"W{k}"), Vector(named[f"B{k}"], f"B{k}")
        try:
            layers += [Dense(w, b), between if k < depth else last]
        except ShapeError as error:
            raise ShapeError(f"in layer {k}, {error}") from None
    return layers


def check_layers(layers: Sequence[Any]) -> None:
    """Refuse layers that do not fit together, before any data goes in.

    >>> check_layers([Dense([[1, 1]], [0, 0]), ReLU(), Dense([[1]], [0])])
    Traceback (most recent call last):
    purenn.errors.ShapeError: layer 2 takes 1 inputs, but layer 1 gives 2.
      W1 is 1x2 and W2 is 1x1: W2 needs one row for each column of W1.
    """
    k, last = 0, None  # The latest layer with weights: its number, and it if dense.
    for i, layer in enumerate(layers):
        if not isinstance(layer, Layer):
            raise PurennError(
                f"item {i + 1} is {layer!r:.60}, not a layer such as ReLU()."
            )
        if not isinstance(layer.learns, dict) or not all(
            isinstance(getattr(layer, name, None), Array)
            for name in layer.learns.values()
        ):
            raise PurennError(
                f'`learns` of {layer!r} must be like {{"G": "gain"}}, where the '
                "attribute `gain` holds a Vector or a Matrix."
            )
        if layer.learns and any(layer is other for other in layers[:i]):
            raise PurennError(
                f"{layer} is in the list twice: each needs its own weights."
            )
        k += bool(layer.learns)
        if isinstance(layer, Dense):
            if last and last.units != layer.inputs:
                raise ShapeError(
                    f"layer {k} takes {layer.inputs} inputs, but layer {k - 1} gives "
                    f"{last.units}.\n  W{k - 1} is {last.inputs}x{last.units} and W{k} "
                    f"is {layer.inputs}x{layer.units}: W{k} needs one row for each "
                    f"column of W{k - 1}."
                )
            last = layer
        elif isinstance(layer, Softmax) and last and last.units == 1:
            raise ShapeError(
                "a softmax over one unit always gives 1. For yes or no, use Sigmoid."
            )
        elif not isinstance(layer, (Activation, Softmax)):
            last = None  # A layer of your own may change the width.
    if not layers:
        raise PurennError("a network needs at least one layer.")


def _activation(choice: str | Layer) -> Layer:
    if isinstance(choice, Layer):
        return choice
    name = getattr(choice, "__name__", choice)  # So `relu` and `ReLU` will do too.
    return look_up("activation", name, ACTIVATIONS)()
