"""Checking gradients against the definition of a slope.

A backward rule with a mistake in it still runs, and often still learns a little.
But a gradient is only the slope of the loss, and a slope can be measured with the
forward pass alone. Nudge one weight both ways by a small h:

    dL/dw ~ (L(w + h) - L(w - h)) / 2h

That takes two passes for each weight: too slow to train by, but fine for a check.

>>> net = Network.random([2, 3, 1], hidden="tanh")
>>> print(check_gradients(net, [[1, 2], [3, -1]], [0, 1], "mse"))
The gradients agree with central differences, in all 13 entries.
"""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from purenn.errors import PurennError, ShapeError
from purenn.learn.slopes import Ruler
from purenn.linalg import Array, ArrayLike, Matrix, as_array
from purenn.nn.backpropagation import backward, before_loss, forward
from purenn.nn.layers import Dense, Layer
from purenn.nn.losses import Loss
from purenn.nn.network import Network

BUDGET = 10_000_000  # Multiplications to spend on one array. Past it, take a sample.


class GradientCheck(NamedTuple):
    """A verdict. `ok` says that no fault was found, and printing it says more.

    >>> net = Network.from_weights({"W1": [[3]], "B1": [1]})
    >>> check = check_gradients(net, [2], [5], gradients={"B1": [-4]})
    >>> check.ok
    False
    >>> print(check)
    The gradient of B1[0], in layer 1, is -4, but the measured slope is 4.
      The sign is wrong.
    """

    ok: bool
    message: str

    def __str__(self) -> str:
        return self.message

    def __bool__(self) -> bool:
        return self.ok


def check_gradients(
    net: Network,
    x: ArrayLike,
    t: ArrayLike,
    loss: str | Loss = "mse",
    gradients: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> GradientCheck:
    """Check backpropagation, or the `gradients` that you worked out yourself.

    >>> from purenn import Activation
    >>> square = Activation(lambda a: a * a, lambda a: a)  # The slope is 2 * a.
    >>> net = Network.from_weights({"W1": [[1]], "B1": [0]}, output=square)
    >>> print(check_gradients(net, [1], [0]))
    The gradient of W1[0, 0], in layer 1, is 2, but the measured slope is 4.
      It is 0.5 times what it should be.
      The fault is in the backward rule of Activation(), net.layers[1].
    """
    x, t, loss = net.check_problem(x, t, loss)
    random, names = Random(seed), list(net.weights())
    if gradients is not None and not (gradients and gradients.keys() <= set(names)):
        raise PurennError(
            f"gradients must name some of {names}, not {list(gradients)}."
        )
    if gradients is None and len(x) > 32:  # Any rows will show a wrong rule.
        rows = random.sample(range(len(x)), 32)
        x, t = x.take_rows(rows), t.take_rows(rows)
    check = _compare(net, x, t, loss, gradients, random)
    if not check.ok and (
        gradients is None or _are_backpropagated(gradients, net, x, t, loss)
    ):
        # Two kinks in a row can add up to a straight line, whose slope is not the
        # one that backpropagation chose. That passes a hair away. A fault does not.
        moved = copy.deepcopy(net)
        for name, array in net.weights().items():
            moved.set_weights({name: array.map(lambda w: w + random.gauss(0, 1e-4))})
        if nearby := _compare(moved, x, t, loss, None, random):
            return nearby
    return check


def _are_backpropagated(
    gradients: Mapping[str, Any], net: Network, x: Matrix, t: Matrix, loss: Loss
) -> bool:
    ours = net.gradients(x, t, loss)
    return all(
        as_array(theirs).shape == ours[name].shape
        and all(map(math.isclose, as_array(theirs).entries, ours[name].entries))
        for name, theirs in gradients.items()
    )


def _compare(
    net: Network,
    x: Matrix,
    t: Matrix,
    loss: Loss,
    gradients: Mapping[str, Any] | None,
    random: Random,
) -> GradientCheck:
    layers, weights = before_loss(net.layers, loss), net.weights()
    values = forward(layers, x.map(float))
    work = len(x) * sum(len(array.entries) for array in weights.values())
    ruler = Ruler(loss, t, max(6, BUDGET // max(work, 1)), random)

    def blame(last: int) -> str:
        return "" if gradients else _blame(layers, values, ruler, last)

    try:
        claims = net.gradients(x, t, loss) if gradients is None else gradients
    except ShapeError as error:
        where = "" if "must return" in str(error) else blame(0)  # That names itself.
        return GradientCheck(False, f"Backpropagation fails: {error}{where}")
    claims = {name: as_array(claim, name) for name, claim in claims.items()}
    places = [
        (i, held_in)
        for i, layer in enumerate(layers)
        for held_in in layer.learns.values()
    ]

    # From the last layer back, since one fault spoils all the gradients before it.
    numbered = list(zip(weights, places))
    for name, (i, attribute) in sorted(numbered, key=lambda item: -item[1][0]):
        run = partial(_with_weights, layers[i], attribute, layers[i + 1 :], values[i])
        if name in claims and (fault := ruler.fault(run, weights[name], claims[name])):
            k = net.output_names[i][1:]
            message = f"The gradient of {name}{fault[0]}, in layer {k}, {fault[1]}"
            return GradientCheck(False, message + blame(i))

    # No weight depends on the backward rules of the first layers. Check them too.
    if gradients is None and type(layers[0]) is not Dense:
        with contextlib.suppress(PurennError):  # They need not have been written.
            d = backward(layers, values, loss.gradient(values[-1], t))[0]
            claim = layers[0].backward(values[0], d)
            if fault := ruler.fault(
                partial(_outputs, layers), values[0], as_array(claim)
            ):
                message = f"The gradient of X{fault[0]}, the input, {fault[1]}"
                return GradientCheck(False, message + blame(-1))

    entries = [entry for claim in claims.values() for entry in claim.entries]
    if max(map(abs, entries), default=0) < 1e-9:
        return GradientCheck(
            True,
            "Every gradient is zero here, so this check proves nothing: a wrong rule "
            "would give zeros too.\n  Check at other weights, or with other targets.",
        )
    is_sample = any(len(claim.entries) > ruler.most for claim in claims.values())
    which = f"{'a sample of the' if is_sample else 'all'} {len(entries):,} entries"
    return GradientCheck(
        True, f"The gradients agree with central differences, in {which}."
    )


def _blame(
    layers: Sequence[Layer], values: list[Matrix], ruler: Ruler, last: int
) -> str:
    """Name the first rule, going back to layer `last`, to hand on a wrong gradient."""
    rule = f"the gradient of {type(ruler.loss).__name__}"
    with contextlib.suppress(ShapeError):  # Then the rule that raised it is at fault.
        d = ruler.loss.gradient(values[-1], ruler.t)
        for i in reversed(range(len(layers))):
            if ruler.fault(partial(_outputs, layers[i + 1 :]), values[i + 1], d):
                break
            rule = f"weight_gradients of {layers[i]!r}, net.layers[{i}]"
            if layers[i].learns:
                layers[i].weight_gradients(values[i], d)
            if i == last:
                break
            rule = f"the backward rule of {layers[i]!r}, net.layers[{i}]"
            d = layers[i].backward(values[i], d)
    return f"\n  The fault is in {rule}."


def _outputs(layers: Sequence[Layer], x: Matrix) -> Matrix:
    return forward(layers, x)[-1]


def _with_weights(
    layer: Layer, attribute: str, rest: Sequence[Layer], x: Matrix, array: Array
) -> Matrix:
    """The outputs if a layer had other weights. The layer itself is not touched."""
    changed = copy.copy(layer)
    setattr(changed, attribute, array)
    return _outputs([changed, *rest], x)
