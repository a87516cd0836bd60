"""Traits: what the rest of purenn may ask of any layer.

Code outside a layer never tests which class it is. It asks how wide the layer is,
what it holds, and how it runs in a pass. The answers here suit a layer that has
only the three rules of `Layer`, so a layer of your own needs none of this.

>>> from purenn import Dense, ReLU
>>> layer = Dense([[1, 2, 3]], [0, 0, 0])
>>> layer.input_width(), layer.output_width(1), ReLU().output_width(3)
(1, 3, 3)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Callable

from purenn.errors import ShapeError
from purenn.linalg import Array, Matrix, Vector
from purenn.linalg.validation import operand

if TYPE_CHECKING:
    from purenn.nn.layers import Layer
    from purenn.nn.record import Record


class LayerTraits:
    """All of `Layer` but its three rules."""

    # Like `learns`, but for arrays that are saved and not learned, such as a mean.
    keeps: dict[str, str] = {}
    # The arguments that would build the layer again. Each is also an attribute.
    settings: tuple[str, ...] = ()
    # Is each row of the output as long as a row of the input?
    keeps_width = False
    takes_tokens = False  # Are its inputs numbers that only name things?
    joins_rows = False  # Does a row's output depend on the rows before it?
    is_block = False  # Does it take its record, in place of the three rules?
    # `Layer` gives these.
    learns: dict[str, str]
    forward: Callable[..., Matrix]
    backward: Callable[..., Matrix]
    weight_gradients: Callable[..., Sequence[Array]]

    def record_forward(self, x: Matrix, record: Record) -> Matrix:
        """The layer's part in a forward pass. A `Block` gives its own."""
        return self.forward(x)

    def record_backward(self, d_y: Matrix, record: Record) -> Matrix | None:
        """Its part in a backward pass: fill `record.gradients`, and return dL/dX."""
        if self.learns:
            record.gradients = _by_letter(self, self.weight_gradients(record.x, d_y))
        return self.backward(record.x, d_y) if record.needs_d_x else None

    def inner_layers(self) -> Sequence[Layer]:
        """The layers that this one is made of."""
        return ()

    def affine(self) -> tuple[Matrix, Vector] | None:
        """W and B if the layer computes X @ W + B, and otherwise None."""
        return None

    def input_width(self) -> int | None:
        """How long a row of the input must be, or None if that is not known."""
        affine = self.affine()
        return len(affine[0]) if affine else None

    def output_width(self, width: int | None) -> int | None:
        """How long a row of the output is for this input, or None if not known."""
        affine = self.affine()
        return len(affine[1]) if affine else width if self.keeps_width else None

    def __call__(self, x: Any) -> Any:
        """Work as a plain function too, on a number, a sample or a matrix."""
        if (found := operand(x, "the input")) is None:
            return x.through(self)
        entries, shape = found
        if len(shape) == 2:
            return self.forward(
                x if isinstance(x, Matrix) else Matrix.unchecked(*found)
            )
        y = self.forward(Matrix.unchecked(entries, (1, len(entries))))
        return y[0, 0] if not shape and y.size == 1 else y[0]

    def __repr__(self) -> str:
        sizes = "{} -> {}".format(*affine[0].shape) if (affine := self.affine()) else ""
        return f"{type(self).__name__}({sizes})"


def all_layers(layers: Sequence[Layer]) -> Iterator[Layer]:
    """Each layer, and after it those that it is made of."""
    for layer in layers:
        yield layer
        yield from all_layers(layer.inner_layers())


def _by_letter(layer: LayerTraits, gradients: Any) -> dict[str, Any]:
    """Name the gradients. A layer may have dropped some of its class's `learns`."""
    if isinstance(gradients, (list, tuple)):
        usual = type(layer).learns
        if len(gradients) == len(usual) and (
            usual is layer.learns or layer.learns.keys() <= usual.keys()
        ):
            return dict(zip(usual, gradients))
        if len(gradients) == len(layer.learns):
            return dict(zip(layer.learns, gradients))
    raise ShapeError(
        f"weight_gradients of {layer!r} must return a list with one array "
        f"for each of {list(layer.learns.values())}."
    )


def check_bias(bias: Vector, weights: Matrix) -> Vector:
    """The bias, once it is clear that it has an entry for each column of W."""
    if len(bias) != weights.shape[1]:
        raise ShapeError(
            f"W has shape {weights.shape} and B has shape {bias.shape}.\n"
            f"  B needs as many entries ({len(bias)}) as W has columns "
            f"({weights.shape[1]}): one for each unit."
        )
    return bias
