"""Vectors and matrices: many numbers, handled as one.

A vector is one sample: a list of numbers. A matrix is several samples, one to a
row, or the weights of a layer. A network needs two operations on them: the
product `@`, which takes weighted sums, and `+`, which adds the biases.

>>> x = Vector([1.0, 0.5])
>>> x @ Matrix([[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]]) + Vector([0.1, 0.2, 0.3])
Vector([0.3, 0.7, 1.1])
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import add, mul, sub, truediv
from typing import Any, Callable

from purenn.linalg import kernel, validation
from purenn.linalg.kernel import Numbers
from purenn.linalg.methods import ArrayMethods
from purenn.linalg.validation import ArrayLike, Entries, Shape


def dot(a: Numbers, b: Numbers) -> float:
    """The dot product: multiply pair by pair, and add up the results.

    >>> dot([2, 1], [3, 5])  # 2*3 + 1*5
    11
    """
    return sum(x * y for x, y in zip(a, b))


class Array(ArrayMethods):
    """What a vector and a matrix both are: a flat tuple of numbers, and a shape.

    The matrix [[1, 2, 3], [4, 5, 6]] has the entries (1, 2, 3, 4, 5, 6) and the
    shape (2, 3). Like a number, an array never changes: arithmetic makes a new one.
    """

    __slots__ = ()

    def __matmul__(self, other: Any) -> Any:
        """`a @ b`: the dot product of each row of a with each column of b.

            (rows, n) @ (n, columns) -> (rows, columns)

        A vector counts as one row on the left, and as one column on the right.

        >>> Matrix([[2, 1], [0, 4]]) @ Matrix([[3, 2], [5, 6]])
        Matrix([[11, 10],
                [20, 24]])
        """
        if not isinstance(other, Array):
            return self._times_plain(other)
        shape = validation.product_shape(self._shape, other._shape)
        a, b, n = self._entries, other._entries, other._shape[0]
        if kernel.pays_off(a, b):  # The same sums as below, only faster.
            return self.unchecked(kernel.product(a, b, n), shape)
        width = len(b) // n
        rows = [a[start : start + n] for start in range(0, len(a), n)]
        columns = [b[j::width] for j in range(width)]
        return self.unchecked([dot(r, c) for r in rows for c in columns], shape)

    def _pair_up(self, operator: Callable[[Any, Any], Any], other: Any) -> Any:
        """Apply an operator, such as +, to each entry and its partner in `other`.

        >>> Matrix([[10, 20], [30, 40]]) + Vector([1, 2])
        Matrix([[11, 22],
                [31, 42]])
        """
        if (operand := validation.operand(other)) is None:
            return NotImplemented  # It is for `other` to say what this means.
        shape = validation.common_shape(self._shape, operand[1])
        a, b = broadcast(self._entries, self._shape, shape), broadcast(*operand, shape)
        try:
            return self.unchecked(map(operator, a, b), shape)
        except ArithmeticError:
            raise validation.arithmetic_error(operator, a, b, shape) from None

    # Python turns `a + b` into `a.__add__(b)`, and likewise for the others.
    def __add__(self, other: Any) -> Any:
        return self._pair_up(add, other)

    def __sub__(self, other: Any) -> Any:
        return self._pair_up(sub, other)

    def __mul__(self, other: Any) -> Any:
        return self._pair_up(mul, other)

    def __truediv__(self, other: Any) -> Any:
        return self._pair_up(truediv, other)

    @staticmethod
    def unchecked(entries: Iterable[float], shape: Shape) -> Any:
        """A matrix, a vector or a number, from entries that need no checking."""
        if not shape:
            return next(iter(entries))
        array: Array = object.__new__(Matrix if len(shape) == 2 else Vector)
        array._entries, array._shape = tuple(entries), shape
        return array


def broadcast(entries: Entries, shape: Shape, wanted: Shape) -> Numbers:
    """Repeat the entries of a smaller array until they fill the wanted shape.

    A vector goes with every row, a single number with every entry, and a matrix of
    one column with every column.

    >>> broadcast((1, 2), shape=(2,), wanted=(3, 2))
    (1, 2, 1, 2, 1, 2)
    """
    if shape == wanted:
        return entries
    if len(shape) < 2:
        return entries * (math.prod(wanted) // len(entries))
    return [entry for entry in entries for _ in range(wanted[1])]


class Vector(Array):
    """A list of numbers that knows arithmetic.

    >>> v = Vector([3, 4])
    >>> v @ v, 2 * v, v[0]
    (25, Vector([6, 8]), 3)
    """

    __slots__ = ()
    ndim = 1

    def __init__(self, values: ArrayLike, name: str = "the vector") -> None:
        self._entries, self._shape = validation.read(values, name, ndim=1)


class Matrix(Array):
    """Rows of numbers, all of one length.

    >>> m = Matrix([[1, 2, 3], [4, 5, 6]])
    >>> m[1], m[1, 2], m[:, 0]
    (Vector([4, 5, 6]), 6, Vector([1, 4]))
    """

    __slots__ = ()
    ndim = 2

    def __init__(self, rows: ArrayLike, name: str = "the matrix") -> None:
        self._entries, self._shape = validation.read(rows, name, ndim=2)

    @property
    def T(self) -> Matrix:
        """The transpose: columns become rows.

        >>> Matrix([[1, 2], [3, 4]]).T
        Matrix([[1, 3],
                [2, 4]])
        """
        height, width = self._shape
        entries: list[float] = []
        for j in range(width):
            entries += self._entries[j::width]  # Column j is every width-th entry.
        return self.unchecked(entries, (width, height))

    def column_sums(self) -> Vector:
        """The total of each column, which is the sum of all the rows.

        >>> Matrix([[1, 2], [3, 4]]).column_sums()
        Vector([4, 6])
        """
        width = self._shape[1]
        sums = [sum(self._entries[j::width]) for j in range(width)]
        return self.unchecked(sums, (width,))


def as_array(values: Any, name: str = "the input") -> Any:
    """A list of numbers as a `Vector`, or a list of rows as a `Matrix`."""
    if isinstance(values, Array):
        return values
    return Array.unchecked(*validation.read(values, name))
