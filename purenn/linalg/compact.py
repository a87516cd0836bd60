"""Compact matrices: the weights of a large model, in 4 bytes each.

In a `Matrix`, each entry is a Python float, which takes 32 bytes with its place in the
tuple. For the 82 million weights of the smallest GPT-2, that is 2.6 GB. An `array("f")`
holds bare numbers of 4 bytes, which is all that the model's file has. The inputs of a
large table are kept in arrays too, with all 8 bytes of each float.

Only the storage differs. These are matrices, and a layer uses them as any other:

>>> w = Columns([array("f", [1, 2]), array("f", [30, 40])])
>>> Matrix([[1.0, 0.5]]) @ w, w.T.take_rows([1])
(Matrix([[2.0, 50.0]]), Matrix([[30.0, 40.0]]))
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

from purenn.errors import UnsupportedError
from purenn.linalg import validation
from purenn.linalg.kernel import dot
from purenn.linalg.matrix import Array, Matrix

MOST_UNPACKED = 5_000_000  # As floats, so many entries take 160 MB.


class _Compact(Matrix):
    """What is not a product or a row works on all entries, unpacked for the moment."""

    __slots__ = ("lines",)
    lines: Sequence[array[float]]

    @property
    def size(self) -> int:
        return self._shape[0] * self._shape[1]

    def _check_size(self) -> None:
        if self.size > MOST_UNPACKED:
            raise UnsupportedError(
                f"this matrix of shape {self._shape} is too large to unpack or to "
                "save. You can multiply by it, and take a token's numbers with "
                "take_rows([token])."
            )

    def __reduce__(self) -> Any:
        return type(self), (self.lines,)

    def __repr__(self) -> str:
        return "<Matrix of {} x {} compact numbers>".format(*self._shape)


class Columns(_Compact):
    """A matrix that is kept as its columns, which is how a product reads it."""

    __slots__ = ()

    def __init__(self, columns: Sequence[array[float]]) -> None:
        self.lines, self._shape = columns, (len(columns[0]), len(columns))

    def __rmatmul__(self, left: Any) -> Any:
        """`left @ self`. Python asks a subclass first, even if it is on the right."""
        if not isinstance(left, Array):
            left = self.unchecked(*validation.read(left, "the operand"))
        shape, rows = validation.product_shape(left.shape, self._shape), left.rows()
        if len(rows) == 1:
            return self.unchecked([dot(rows[0], c) for c in self.lines], shape)
        # Reading an array makes floats of its numbers. Do that once for all the rows.
        by_column = [[dot(r, c) for r in rows] for c in map(tuple, self.lines)]
        return self.unchecked(chain.from_iterable(zip(*by_column)), shape)

    @property
    def T(self) -> Matrix:
        return Rows(self.lines)

    @property
    def _entries(self) -> Any:  # type: ignore[override]
        self._check_size()
        return tuple(chain.from_iterable(zip(*self.lines)))


class Rows(_Compact):
    """A matrix that is kept as its rows, which is how an embedding reads it."""

    __slots__ = ()

    def __init__(self, rows: Sequence[array[float]]) -> None:
        self.lines, self._shape = rows, (len(rows), len(rows[0]))

    def take_rows(self, indices: Sequence[int]) -> Any:
        rows = [self.lines[i] for i in validation.row_numbers(indices, self._shape)]
        return self.unchecked(chain.from_iterable(rows), (len(rows), self._shape[1]))

    @property
    def T(self) -> Matrix:
        return Columns(self.lines)

    @property
    def _entries(self) -> Any:  # type: ignore[override]
        self._check_size()
        return tuple(chain.from_iterable(self.lines))
