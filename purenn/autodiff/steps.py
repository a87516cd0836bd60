"""Layers and losses as steps of a graph. Their own backward rules do the work.

They take a matrix with a row for each sample. A value may also hold one sample, or one
number, so its data is reshaped on the way in and on the way out.

>>> from purenn import Tanh
>>> y, [rule] = layer_step(Tanh(), 0.0, {})
>>> y, rule(5.0)
(0.0, 5.0)
"""

from __future__ import annotations

import copy
from contextvars import ContextVar
from functools import partial
from typing import Any

from purenn.autodiff.graph import Node, Rule
from purenn.autodiff.methods import as_data
from purenn.errors import PurennError, ShapeError, UnsupportedError, look_up
from purenn.linalg import Array, Matrix, as_array
from purenn.linalg.validation import is_list
from purenn.nn import validation
from purenn.nn.activations import Activation
from purenn.nn.composite import Sequential
from purenn.nn.layers import Layer
from purenn.nn.losses import LOSSES, Loss
from purenn.nn.record import Record

# While an `AutoLayer` runs its formula, the layers in that run as parts of its record.
current_record: ContextVar[Record | None] = ContextVar("record", default=None)


def is_chain(layer: Layer) -> bool:
    """Does it only run its layers in order? Then each can be a step of its own."""
    is_plain = type(layer).record_forward is Sequential.record_forward
    return is_plain and current_record.get() is None


def layer_step(
    layer: Layer, data: Any, weights: dict[str, Any]
) -> tuple[Any, tuple[Rule, ...]]:
    """The output, and the rules for the input and for each of the `weights`."""
    is_array = isinstance(data, Array)
    if not is_array and not weights and _is_function(layer):
        slope = layer.derivative  # type: ignore[attr-defined]
        return layer.function(data), (lambda d: d * slope(data),)  # type: ignore[attr-defined]
    x, layer = _as_matrix(data), _with_weights(layer, weights)
    record = (not weights and current_record.get()) or Record.of_pass(x)
    y = record.run(layer, x)
    part = record.parts[-1]
    latest: list[Any] = [None]

    def rule(letter: str | None, d: Any) -> Any:
        if d is not latest[0]:  # One backward pass serves all of the rules.
            latest[0] = d
            part.back(_as_matrix(d))
        return _like(data, part.d_x) if letter is None else part.gradients[letter]

    return _like(data, y), tuple(partial(rule, letter) for letter in [None, *weights])


def _is_function(layer: Layer) -> bool:
    kind = type(layer)
    return (
        kind.forward is Activation.forward
        and kind.backward is Activation.backward
        and kind.record_forward is Layer.record_forward
    )


def _with_weights(layer: Layer, weights: dict[str, Any]) -> Layer:
    """A copy of the layer that holds these values' data."""
    if not weights:  # A copy keeps this pass's weights, whatever a step does later.
        return copy.copy(layer) if layer.learns and not current_record.get() else layer
    layer = copy.copy(layer)
    layer.learns = validation.weights_of(layer)
    for letter, value in weights.items():
        if letter not in layer.learns:
            raise PurennError(f"{layer!r} has no {letter}, only {list(layer.learns)}.")
        array, old = as_data(value, letter), getattr(layer, layer.learns[letter])
        if array.shape != old.shape:
            raise ShapeError(f"{letter} needs shape {old.shape}, not {array.shape}.")
        setattr(layer, layer.learns[letter], array)
    return layer


def find_loss(loss: str | Loss) -> Loss:
    """The loss of this name."""
    return loss if isinstance(loss, Loss) else look_up("loss", loss, LOSSES)


def before_activation(y: Node, loss: Loss) -> Node:
    """What the loss starts from: y, or the input of the activation that it includes."""
    if type(y.op) is loss.includes:
        return y.inputs[0]
    source = y
    while source.op in ("pick", "reshape", "T"):
        source = source.inputs[0]
    if type(source.op) is loss.includes:
        raise UnsupportedError(
            "these are probabilities, and this loss works from the pre-activation.\n"
            "  Leave out the sigmoid or softmax: the loss applies it."
        )
    return y


def loss_step(loss: Loss, data: Any, t: Any) -> tuple[float, Rule]:
    """The loss, and the rule for the outputs."""
    if isinstance(t, Node):
        raise UnsupportedError(
            "the targets of a loss get no gradient. Pass t.data, or write the loss as "
            "a formula, such as ((y - t) ** 2).mean()."
        )
    y, t = _as_matrix(data), as_array(t if is_list(t) else [t], "T")
    t = validation.check_targets(t, len(y), y.shape[1], loss)
    return loss.value(y, t), lambda d: d * _like(data, loss.gradient(y, t))


def _as_matrix(data: Any) -> Matrix:
    if isinstance(data, Array):
        return data if isinstance(data, Matrix) else data.reshape(1, -1)
    return Matrix.unchecked([data], (1, 1))


def _like(data: Any, m: Matrix) -> Any:
    if isinstance(data, Matrix):
        return m
    return m[0] if isinstance(data, Array) or m.size > 1 else m[0, 0]
