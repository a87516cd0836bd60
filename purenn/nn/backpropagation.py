"""Backpropagation: the chain rule, one layer at a time.

The forward pass runs the layers in order and keeps every value. The backward
pass starts with the gradient of the loss and runs them in reverse. Each layer
turns the gradient of its output into the gradient of its input.

    values[0] -> layer 0 -> values[1] -> layer 1 -> values[2] -> loss
                               d[1]   <- layer 1 <-    d[2]   <- loss

Take y = 3x + 1 at x = 2, with the target 5. Then y = 7 and L = (7 - 5)^2 = 4.
So dL/dy = 4, dL/dw = x * 4 = 8 and dL/db = 4:

>>> from purenn import Dense
>>> from purenn.nn.losses import MeanSquaredError
>>> backpropagate([Dense([[3]], [1])], Matrix([[2]]), Matrix([[5]]), MeanSquaredError())
(4.0, [Matrix([[8.0]]), Vector([4.0])])
"""

from __future__ import annotations

from collections.abc import Sequence

from purenn.errors import ShapeError
from purenn.linalg import Array, Matrix
from purenn.nn.layers import Layer
from purenn.nn.losses import Loss


def forward(layers: Sequence[Layer], x: Matrix) -> list[Matrix]:
    """The input, and then the output of every layer.

    >>> from purenn import Dense, ReLU
    >>> forward([Dense([[3]], [1]), ReLU()], Matrix([[-2]]))
    [Matrix([[-2]]), Matrix([[-5]]), Matrix([[0]])]
    """
    values = [x]
    for layer in layers:
        values.append(_matrix(layer.forward(values[-1]), layer, "forward"))
    return values


def backward(
    layers: Sequence[Layer], values: Sequence[Matrix], d_last: Matrix
) -> list[Matrix]:
    """The gradient of every layer's output, given that of the last one.

    It stops short of the network's input: the data is not ours to change.

    >>> from purenn import Dense
    >>> layers = [Dense([[3]], [0]), Dense([[5]], [0])]
    >>> backward(layers, forward(layers, Matrix([[1]])), Matrix([[1]]))
    [Matrix([[5]]), Matrix([[1]])]
    """
    d_outputs = [d_last]
    for i in range(len(layers) - 1, 0, -1):
        d_input = layers[i].backward(values[i], d_outputs[-1])
        d_outputs.append(_matrix(d_input, layers[i], "backward"))
    return d_outputs[::-1]


def before_loss(layers: Sequence[Layer], loss: Loss) -> Sequence[Layer]:
    """The layers to run: all, or all but a last activation that the loss includes.

    >>> from purenn import Dense, Sigmoid
    >>> from purenn.nn.losses import BinaryCrossEntropy
    >>> before_loss([Dense([[3]], [1]), Sigmoid()], BinaryCrossEntropy())
    [Dense(1 -> 1)]
    """
    return layers[:-1] if loss.includes else layers


def backpropagate(
    layers: Sequence[Layer], x: Matrix, t: Matrix, loss: Loss
) -> tuple[float, list[Array]]:
    """The loss, and the gradient of every weight, in the order of the layers.

    >>> from purenn import Dense
    >>> from purenn.nn.losses import MeanSquaredError
    >>> perfect = [Dense([[2]], [1])]
    >>> backpropagate(perfect, Matrix([[2]]), Matrix([[5]]), MeanSquaredError())
    (0.0, [Matrix([[0.0]]), Vector([0.0])])
    """
    layers = before_loss(layers, loss)
    values = forward(layers, x)
    d_outputs = backward(layers, values, loss.gradient(values[-1], t))
    gradients: list[Array] = []
    for layer, value, d_output in zip(layers, values, d_outputs):
        if layer.learns:
            own = layer.weight_gradients(value, d_output)
            if not isinstance(own, (list, tuple)) or len(own) != len(layer.learns):
                raise ShapeError(
                    f"weight_gradients of {layer!r} must return a list with one array "
                    f"for each of {list(layer.learns.values())}."
                )
            gradients += own
    return loss.value(values[-1], t), gradients


def _matrix(result: object, layer: Layer, rule: str) -> Matrix:
    """A layer of your own may forget to return, and should be named when it does."""
    if not isinstance(result, Matrix):
        raise ShapeError(
            f"{rule} of {layer!r} must return a Matrix, not {result!r:.40}."
        )
    return result
