"""The record of a pass: what went into each layer and what came out, both ways.

One pass makes one record. Training reads its gradients, and traces, worksheets,
diagnosis and the gradient check read the rest. A record has a part for each layer,
and a layer that is made of layers has parts of its own.

>>> from purenn import Network
>>> net = Network.from_weights({"W1": [[3]], "B1": [1]}, output="relu")
>>> dense, relu = net.record([[2]], [[5]]).parts
>>> dense.x, dense.y, dense.d_y, dense.gradients["W"]
(Matrix([[2]]), Matrix([[7]]), Matrix([[4.0]]), Matrix([[8.0]]))
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from purenn.errors import ShapeError
from purenn.linalg import Matrix

if TYPE_CHECKING:
    from purenn.nn.layers import Layer


class Record:
    """What one layer did in one pass, or the whole pass if `layer` is None.

    It has the input `x`, the output `y`, their gradients `d_x` and `d_y`, the
    `gradients` of the layer's weights by letter, and the records of any inner
    layers as `parts`. A `Block` may set attributes of its own on it.

    >>> from purenn import Network
    >>> record = Network.random([2, 3, 1]).record([[1, 2]], [0])
    >>> [part.layer for part in record.parts]
    [Dense(2 -> 3), ReLU(), Dense(3 -> 1), Identity()]
    """

    y: Matrix
    d_y: Matrix
    d_x: Matrix
    loss: float  # Of a whole pass.
    needs_d_x = True  # Where it is False, a layer may save the work and return None.

    def __init__(
        self,
        layer: Any,
        x: Matrix,
        seed: int | None,
        lengths: Sequence[int] | None,
        place: tuple[int, ...] = (),
    ) -> None:
        self.layer, self.x, self.seed, self.place = layer, x, seed, place
        self.lengths = lengths  # The rows of each sample, where a sample has several.
        self.parts: list[Record] = []
        self.gradients: dict[str, Any] = {}
        self.updates: dict[str, Any] = {}  # New values for what the layer `keeps`.

    @classmethod
    def of_pass(cls, x: Matrix, seed: int | None = None, depth: int = 1) -> Record:
        """An empty record. Each of the `depth` layers gets a seed of its own."""
        return cls(None, x, seed and seed * depth, getattr(x, "lengths", None))

    @property
    def is_training(self) -> bool:
        """Is this a pass of `train`? Then a layer takes its training form."""
        return self.seed is not None

    def random(self) -> Random:
        """Random numbers for this layer in this pass, unlike those of any other."""
        seed, inner = (self.seed or 0) + self.place[0], self.place[1:]
        return Random(f"{seed} {inner}" if inner else seed)

    def run(self, layer: Layer, x: Matrix) -> Matrix:
        """Run a layer forward, add its record to `parts`, and return its output."""
        part = Record(layer, x, self.seed, self.lengths, (*self.place, len(self.parts)))
        self.parts.append(part)
        part.y = y = layer.record_forward(x, part)
        if not isinstance(y, Matrix):
            raise ShapeError(
                f"forward of {layer!r} must return a Matrix, not {y!r:.40}."
            )
        return y

    def back(self, d_y: Matrix) -> Matrix:
        """Run this record's layer backward, and return the gradient of its input."""
        self.d_y = d_y
        self.d_x = d_x = self.layer.record_backward(d_y, self)
        if self.needs_d_x and not (
            isinstance(d_x, Matrix) and d_x.shape == self.x.shape
        ):
            found = f"one of {d_x.shape}" if isinstance(d_x, Matrix) else repr(d_x)
            raise ShapeError(
                f"backward of {self.layer!r} must return a Matrix of its input's "
                f"shape, {self.x.shape}, not {found:.40}."
            )
        return d_x

    def walk(self) -> Iterator[Record]:
        """Each of the parts, and after it its own parts."""
        for part in self.parts:
            yield part
            if part.parts:
                yield from part.walk()

    if TYPE_CHECKING:  # What a block notes down is its own affair.

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...
