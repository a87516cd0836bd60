"""Why is my network stuck? Look inside it, and at its data.

Most failures leave a trace in the values of one forward and one backward pass.
But a healthy network has some idle or pinned units too. So most signs count only
if the fit is poor, next to always guessing the average answer.

>>> zeros = {"W1": [[0, 0], [0, 0]], "B1": [0, 0], "W2": [[0], [0]], "B2": [0]}
>>> net = Network.from_weights(zeros, hidden="tanh")
>>> findings = diagnose(net, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
>>> [finding.code for finding in findings]
['symmetric', 'constant-output']
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from purenn.errors import PurennError
from purenn.learn.curves import POOR, read_curves
from purenn.learn.findings import Finding
from purenn.learn.history import History
from purenn.learn.training import Samples, check_samples
from purenn.linalg import ArrayLike, Matrix, Vector
from purenn.nn.activations import Identity, ReLU, Sigmoid, Softmax, Tanh
from purenn.nn.backpropagation import backward, before_loss, forward
from purenn.nn.dropout import Dropout
from purenn.nn.layers import Dense, Layer
from purenn.nn.losses import Loss
from purenn.nn.network import Network

MOST_ROWS = 256  # Of more, a random sample is looked at.


def diagnose(
    net: Network,
    x: Samples | ArrayLike,
    t: ArrayLike,
    loss: str | Loss = "mse",
    history: History | None = None,
) -> list[Finding]:
    """The likely reasons why this network learns poorly. A healthy one has none.

    >>> net = Network.random([1, 4, 1], hidden="identity")
    >>> print(diagnose(net, [[-1], [0], [1]], [1, 0, 1])[0])
    no-nonlinearity: The 2 dense layers multiply out to one linear map. Put an ...
    """
    samples, t, loss = check_samples(net, x, t, loss)
    rows = sorted(Random(0).sample(range(len(t)), min(len(t), MOST_ROWS)))
    x, t = samples.take_rows(rows).map(float), t.take_rows(rows).map(float)

    layers, values = before_loss(net.layers, loss), forward(net.layers, x)
    guess = _loss_of_guessing(t, loss)
    # The loss as a share of the guess's: 0 is perfect, and 1 has learned nothing.
    share = loss.value(values[len(layers)], t) / guess if guess > 1e-12 else 0
    d_outputs = backward(layers, values, loss.gradient(values[len(layers)], t))
    dense = [i for i, layer in enumerate(layers) if isinstance(layer, Dense)]

    findings = [
        *_unscaled(x, share),
        *_targets(net.layers[-1], t, share),
        *_linear(net, dense, values, share),
    ]
    for i, layer in enumerate(layers):
        k = net.output_names[i][1:].rstrip("'") or len(dense)  # Y has no number.
        is_hidden = i < max(dense, default=0)
        if isinstance(layer, Dense) and is_hidden:
            findings += _symmetric(layer, k)
        elif isinstance(layer, ReLU):
            findings += _dead(values[i], t, k, share)
        elif isinstance(layer, (Sigmoid, Tanh)):
            findings += _saturated(layer, values[i], k, share, is_hidden)
    if len(dense) > 2 and share > 2 * POOR:
        findings += _vanishing(d_outputs[dense[0]], d_outputs[dense[-1]])
    if history is not None and not isinstance(history, History):
        raise PurennError(f"history must be what train returned, not {history!r:.40}.")
    # Small weights on scaled inputs give even odds, which are about a guess.
    is_scaled = all(finding.code != "unscaled-inputs" for finding in findings)
    starts_near_guess = is_scaled and guess > 0.4 and bool(loss.includes)
    # Dropout keeps the training loss high and jumpy, however well it is going.
    is_noise = share < 0.6 and any(isinstance(layer, Dropout) for layer in layers)
    for finding in read_curves(history or History(), guess, starts_near_guess):
        findings += [finding] if finding.code == "overfit" or not is_noise else []
    findings += _constant(values[-1], t)
    first_of_each = {finding.code: finding for finding in reversed(findings)}
    return [finding for finding in findings if first_of_each[finding.code] is finding]


def _loss_of_guessing(t: Matrix, loss: Loss) -> float:
    """The loss of always giving the mean target."""
    mean = t.column_sums() / len(t)
    if loss.includes is Softmax:  # Then it wants the pre-activation that gives it.
        mean = mean.map(lambda p: math.log(p + 1e-15))
    elif loss.includes is Sigmoid:
        mean = mean.map(lambda p: math.log((p + 1e-15) / (1 - p + 1e-15)))
    return loss.value(Matrix([mean] * len(t)), t)


def _unscaled(x: Matrix, share: float) -> Iterator[Finding]:
    """Starting weights and learning rates are made for inputs of about size 1."""
    sizes = [_size(column) for column in x.T]
    j = sizes.index(max(sizes))
    if (sizes[j] > 50 and share > 0.001) or (share > POOR and not 0.02 < sizes[j] < 15):
        yield Finding(
            "unscaled-inputs",
            f"The largest input, number {j + 1}, has a typical size of {sizes[j]:.3g}, "
            "where about 1 is best.",
        )


def _targets(output: Layer, t: Matrix, share: float) -> Iterator[Finding]:
    """Can the last layer reach the targets at all, and in a fair number of steps?"""
    low, high = min(t.entries), max(t.entries)
    ends = {Sigmoid: (0, 1), Softmax: (0, 1), Tanh: (-1, 1), ReLU: (0, math.inf)}
    least, most = ends.get(type(output), (-math.inf, math.inf))
    span = f"The targets run from {low:.3g} to {high:.3g}"
    if share > POOR and not least <= low <= high <= most:
        evidence = f"{span}, but {output!r} only from {least} to {most}."
        yield Finding("saturated", evidence, "Use an identity output.")
    elif share > POOR and max(-low, high) > 100:
        advice = "Scale them to mean 0 and standard deviation 1, as you would inputs."
        yield Finding("unscaled-inputs", f"{span}, where about 1 is best.", advice)


def _linear(
    net: Network, dense: list[int], values: list[Matrix], share: float
) -> Iterator[Finding]:
    between = range(min(dense, default=0), max(dense, default=0))
    bends = [i for i in between if not isinstance(net.layers[i], (Dense, Identity))]
    if len(dense) > 1 and not bends:
        evidence = f"The {len(dense)} dense layers multiply out to one linear map."
    elif len(dense) == 1 and share > 0.9:
        evidence = (
            f"One dense layer is a line, and its loss is {share:.0%} of a guess's."
        )
    elif (
        bends
        and share > POOR
        and all(isinstance(net.layers[i], ReLU) for i in bends)
        and not any(min(a) < 0 < max(a) for i in bends for a in values[i].T)
        and all(max(values[i].entries) > 0 for i in bends)
    ):
        evidence = f"No ReLU unit turns on or off across the {len(values[0])} rows."
    else:
        return
    yield Finding("no-nonlinearity", evidence)


def _symmetric(layer: Dense, k: object) -> Iterator[Finding]:
    """Equal units get equal gradients, so training never tells them apart."""
    units = [(*column, bias) for column, bias in zip(layer.weights.T, layer.bias)]
    distinct = len({tuple(f"{w + 0.0:.9g}" for w in unit) for unit in units})
    if distinct <= layer.units / 2:
        yield Finding(
            "symmetric",
            f"The {layer.units} units of layer {k} are copies of only {distinct}.",
        )


def _dead(a: Matrix, t: Matrix, k: object, share: float) -> Iterator[Finding]:
    """Where a ReLU unit does not fire, it has no slope, and so cannot learn."""
    units = a.shape[1]
    dead = sum(max(column) <= 0 for column in a.T)
    switching = sum(min(c) < -0.02 * max(c) < 0 for c in a.T)
    unseen = [target for row, target in zip(a, t) if max(row) <= 0]
    if (
        share > POOR
        and 2 * dead >= units
        and (units - dead <= 3 or dead >= 0.9 * units)
    ):
        yield Finding(
            "dead-units", f"{dead} of the {units} ReLU units of layer {k} never fire."
        )
    elif share > 3 * POOR and units > 1 and switching == 1:
        yield Finding(
            "dead-units",
            f"Only 1 of the {units} ReLU units of layer {k} turns both on and off.",
        )
    elif share > POOR and len(set(unseen)) > 1 and 4 * len(unseen) >= len(a):
        yield Finding(
            "dead-units",
            f"For {len(unseen)} of {len(a)} rows, no ReLU unit of layer {k} fires, so "
            "those rows all get the same answer.",
        )


def _saturated(
    layer: Sigmoid | Tanh, a: Matrix, k: object, share: float, is_hidden: bool
) -> Iterator[Finding]:
    """Far out on an S-curve the slope is nearly zero, and so is the gradient."""
    flat = 0.02 * layer.derivative(0)
    pinned = sum(layer.derivative(value) < flat for value in a.entries) / len(a.entries)
    if (pinned > 0.9 and is_hidden) or (
        pinned > 0.6 and share > (POOR if is_hidden else 0.9)
    ):
        name = type(layer).__name__.lower()
        yield Finding(
            "saturated",
            f"{pinned:.0%} of the {name} values of layer {k} are pinned at an end.",
        )


def _vanishing(first: Matrix, last: Matrix) -> Iterator[Finding]:
    """Each layer multiplies the gradient by its slopes, which may all be below 1."""
    reaches, starts = math.hypot(*first.entries), math.hypot(*last.entries)
    if 0 < reaches < 0.01 * starts:
        yield Finding(
            "vanishing-gradient",
            f"The gradient at layer 1 is {reaches / starts:.0e} of that at the output.",
        )


def _constant(y: Matrix, t: Matrix) -> Iterator[Finding]:
    moves, should = (max(max(c) - min(c) for c in m.T) for m in (y, t))
    if moves < 0.02 * should:
        yield Finding(
            "constant-output",
            f"The first output is about {y[0, 0]:.3g} whatever the input, where the "
            f"targets differ by up to {should:.3g}.",
        )


def _size(values: Vector) -> float:
    """The root of the mean square."""
    return math.hypot(*values) / math.sqrt(len(values))
