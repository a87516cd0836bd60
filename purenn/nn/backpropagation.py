"""Backpropagation: the chain rule, one layer at a time.

The forward pass runs the layers in order, and keeps a record of each. The backward
pass starts with the gradient of the loss and goes through the records in reverse.
Each layer turns the gradient of its output into the gradient of its input.

    X -> layer 0 -> A1 -> layer 1 ->  Y -> loss
         layer 0 <- dA1 <- layer 1 <- dY <- loss

Take y = 3x + 1 at x = 2, with the target 5. Then y = 7 and L = (7 - 5)^2 = 4.
So dL/dy = 4, dL/dw = x * 4 = 8 and dL/db = 4:

>>> from purenn import Dense
>>> from purenn.nn.losses import MeanSquaredError
>>> layers, loss = [Dense([[3]], [1])], MeanSquaredError()
>>> record = backpropagate(layers, Matrix([[2]]), Matrix([[5]]), loss)
>>> record.loss, record.parts[0].gradients
(4.0, {'W': Matrix([[8.0]]), 'B': Vector([4.0])})
"""

from __future__ import annotations

from collections.abc import Sequence

from purenn.linalg import Matrix
from purenn.nn.layers import Layer
from purenn.nn.losses import Loss
from purenn.nn.record import Record


def forward(layers: Sequence[Layer], x: Matrix, record: Record) -> Matrix:
    """Hand each layer's output to the next. Each run is added to `record.parts`."""
    for layer in layers:
        x = record.run(layer, x)  # This is layer.forward(x), written down.
    return x


def backward(record: Record, d_y: Matrix) -> Matrix:
    """Hand each layer's gradient to the one before it."""
    for part in reversed(record.parts):
        d_y = part.back(d_y)  # This is layer.weight_gradients and layer.backward.
    return d_y


def backpropagate(
    layers: Sequence[Layer], x: Matrix, t: Matrix, loss: Loss, seed: int | None = None
) -> Record:
    """One pass forward and back. Its record has the loss and every gradient.

    With a `seed` it is a training pass, in which a layer may act at random.
    """
    record = Record.of_pass(x, seed, len(layers))
    y = forward(before_loss(layers, loss), x, record)
    record.loss = loss.value(y, t)
    record.parts[0].needs_d_x = False  # The data is not ours to change.
    backward(record, loss.gradient(y, t))
    return record


def before_loss(layers: Sequence[Layer], loss: Loss) -> Sequence[Layer]:
    """The layers to run: all, or all but a last activation that the loss includes."""
    return layers[:-1] if loss.includes else layers
