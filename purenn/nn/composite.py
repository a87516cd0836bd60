"""Blocks: layers that are made of layers, or whose two rules share their work.

A plain `Layer` is handed only its input on the way back. That is simple, but an
attention layer would then have to compute all of its forward values again. A block
is handed the `Record` of its run instead, and can leave anything on it:

>>> from purenn import exp
>>> class Exp(Block):
...     def record_forward(self, x, record):
...         record.powers = exp(x)
...         return record.powers
...     def record_backward(self, d_y, record):
...         return d_y * record.powers  # The slope of e^x is e^x.
>>> Exp().backward(Matrix([[0, 1]]), Matrix([[1, 1]]))
Matrix([[1.0, 2.7182818]])
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from purenn.errors import missing_method
from purenn.linalg import Array, Matrix
from purenn.nn.backpropagation import backward, forward
from purenn.nn.layers import Layer
from purenn.nn.record import Record
from purenn.nn.validation import check_layers, held_layers, width_after


class Block(Layer):
    """A layer that works with its `Record`. Give the two `record_` methods.

    Layers in its attributes are part of it. Run each with `record.run`, and go back
    through it with `back`. Their weights and dropout then work as at the top level.
    For arrays of its own in `learns`, set `record.gradients` to a dict by letter.

    >>> from purenn import Dense, Network
    >>> class TwoPaths(Block):
    ...     def __init__(self, left, right):
    ...         self.left, self.right = left, right
    ...     def record_forward(self, x, record):
    ...         return record.run(self.left, x) + record.run(self.right, x)
    ...     def record_backward(self, d_y, record):
    ...         left, right = record.parts
    ...         return left.back(d_y) + right.back(d_y)
    >>> net = Network([TwoPaths(Dense([[2]], [0]), Dense([[3]], [1]))])
    >>> net([10]), list(net.params)
    (Vector([51]), ['W1', 'B1', 'W2', 'B2'])
    """

    is_block = True

    def record_forward(self, x: Matrix, record: Record) -> Matrix:
        """The output. If `record.is_training`, the layer may take another form."""
        raise missing_method(self, "record_forward(x, record)")

    def record_backward(self, d_y: Matrix, record: Record) -> Matrix | None:
        """dL/dX, from the output's gradient and whatever is on the record."""
        raise missing_method(self, "record_backward(d_y, record)")

    def inner_layers(self) -> Sequence[Layer]:
        return list(held_layers(self).values())

    # The three rules of a plain layer follow from those two.
    def forward(self, x: Matrix) -> Matrix:
        return Record.of_pass(x).run(self, x)

    def backward(self, x: Matrix, d_y: Matrix) -> Matrix:
        return self._both_ways(x, d_y).d_x

    def weight_gradients(self, x: Matrix, d_y: Matrix) -> Sequence[Array]:
        gradients = self._both_ways(x, d_y).gradients
        return [gradients[letter] for letter in self.learns]

    def _both_ways(self, x: Matrix, d_y: Matrix) -> Record:
        record = Record.of_pass(x)
        record.run(self, x)
        backward(record, d_y)
        return record.parts[0]


class Sequential(Block):
    """Layers that run in order, as one layer.

    >>> from purenn import Dense, ReLU
    >>> Sequential([Dense([[1, -1]], [0, 0]), ReLU()])([5])
    Vector([5, 0])
    """

    settings = ("layers",)

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = check_layers(layers)

    def record_forward(self, x: Matrix, record: Record) -> Matrix:
        return forward(self.layers, x, record)

    def record_backward(self, d_y: Matrix, record: Record) -> Matrix:
        return backward(record, d_y)

    def inner_layers(self) -> Sequence[Layer]:
        return self.layers

    def input_width(self) -> int | None:
        for layer in self.layers:
            if layer.input_width() or not layer.keeps_width:
                return layer.input_width()
        return None

    def output_width(self, width: int | None) -> int | None:
        return width_after(self.layers, width)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.layers)})"
