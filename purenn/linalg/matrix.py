"""Vectors, matrices and their products.

A vector is one sample: a list of numbers. A matrix is several samples, one to a
row, or the weights of a layer. The product `@` takes the dot product of every
row on the left with every column on the right:

    (rows, n) @ (n, columns) -> (rows, columns)

>>> x = Vector([1.0, 0.5])
>>> x @ Matrix([[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]]) + Vector([0.1, 0.2, 0.3])
Vector([0.3, 0.7, 1.1])
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn, overload

from purenn.errors import ShapeError
from purenn.linalg import kernel
from purenn.linalg.elementwise import Array
from purenn.linalg.entries import read
from purenn.linalg.notation import aligned

# Wherever an array is taken, so are lists, tuples and NumPy's arrays.
VectorLike = Iterable[Any]
MatrixLike = Iterable[Any]
ArrayLike = Iterable[Any]


def as_array(values: Any, name: str = "the input") -> Vector | Matrix:
    """A list of numbers as a `Vector`, or a list of rows as a `Matrix`.

    >>> as_array([1, 2]), as_array([[1, 2]])
    (Vector([1, 2]), Matrix([[1, 2]]))
    """
    if isinstance(values, (Vector, Matrix)):
        return values
    entries, shape = read(values, name)
    if len(shape) == 1:
        return Vector.unchecked(entries, shape)
    return Matrix.unchecked(entries, shape)


def _multiply(a: Array, b: Array) -> Any:
    """`a @ b`. A vector counts as a row on the left, and as a column on the right."""
    inner = a._shape[-1]
    if inner != b._shape[0]:
        raise ShapeError(
            f"cannot multiply shapes {a.shape} and {b.shape}.\n"
            f"  The last size on the left ({inner}) must equal "
            f"the first on the right ({b.shape[0]})."
        )
    entries = kernel.product(a._entries, b._entries, inner)
    shape = a._shape[:-1] + b._shape[1:]  # The inner size is summed away.
    if not shape:
        return entries[0]
    return (Matrix if len(shape) == 2 else Vector).unchecked(entries, shape)


class Vector(Array):
    """A list of numbers that knows arithmetic.

    >>> v = Vector([3, 4])
    >>> v @ v, v[0], len(v)
    (25, 3, 2)
    """

    __slots__ = ()
    _convert = staticmethod(as_array)

    def __init__(self, values: VectorLike, name: str = "the vector") -> None:
        array = as_array(values, name)
        if not isinstance(array, Vector):
            raise ShapeError(f"{name} must be a flat list, not of shape {array.shape}.")
        self._entries, self._shape = array._entries, array._shape

    def dot(self, other: ArrayLike) -> Any:
        """`self @ other`: a number with a vector, and a vector with a matrix.

        >>> Vector([1, 2]).dot([[1, 0, 1], [0, 1, 1]])
        Vector([1, 2, 3])
        """
        return _multiply(self, as_array(other, "the operand"))

    __matmul__ = dot

    def __rmatmul__(self, other: ArrayLike) -> Any:
        return as_array(other, "the operand") @ self

    def outer(self, other: VectorLike) -> Matrix:
        """Every entry of this vector times every entry of the other.

        >>> Vector([1, 2]).outer([10, 20, 30])
        Matrix([[10, 20, 30],
                [20, 40, 60]])
        """
        return Matrix([self]).T @ Matrix([Vector(other)])

    @property
    def T(self) -> NoReturn:
        """Refused, since `z.T @ d` would be a number where a matrix was meant.

        >>> Vector([1, 2]).T
        Traceback (most recent call last):
        purenn.errors.ShapeError: a vector has no transpose. ...
        """
        raise ShapeError(
            "a vector has no transpose. For a column times a row, write z.outer(d)."
        )

    def tolist(self) -> list[float]:
        """The entries as a plain list.

        >>> Vector([1, 2.5]).tolist()
        [1.0, 2.5]
        """
        return list(self._entries)

    def __iter__(self) -> Iterator[float]:
        return iter(self._entries)

    def __getitem__(self, index: int | slice) -> Any:
        picked = self._entries[index]
        return Vector(picked) if isinstance(picked, tuple) else picked

    def __repr__(self) -> str:
        return f"Vector({aligned([self._entries])[0]})"


class Matrix(Array):
    """Rows of numbers, all of one length.

    >>> m = Matrix([[1, 2, 3], [4, 5, 6]])
    >>> m[1], m[1, 2], m[:, 0]
    (Vector([4, 5, 6]), 6, Vector([1, 4]))
    """

    __slots__ = ()
    _convert = staticmethod(as_array)

    def __init__(self, rows: MatrixLike, name: str = "the matrix") -> None:
        array = as_array(rows, name)
        if not isinstance(array, Matrix):
            raise ShapeError(
                f"{name} must be a list of rows, not a flat list of {len(array)}.\n"
                "  Write [[1, 2]] for one row, or [[1], [2]] for one column."
            )
        self._entries, self._shape = array._entries, array._shape

    def dot(self, other: ArrayLike) -> Any:
        """`self @ other`: a matrix with a matrix, and a vector with a vector.

        >>> Matrix([[1, 2], [3, 4]]).dot([1, 1])
        Vector([3, 7])
        """
        return self @ other

    @overload
    def __matmul__(self, other: Matrix) -> Matrix: ...
    @overload
    def __matmul__(self, other: ArrayLike) -> Any: ...
    def __matmul__(self, other: ArrayLike) -> Any:
        return _multiply(self, as_array(other, "the operand"))

    def __rmatmul__(self, other: ArrayLike) -> Any:
        return as_array(other, "the operand") @ self

    @property
    def T(self) -> Matrix:
        """The transpose: columns become rows.

        >>> Matrix([[1, 2]]).T
        Matrix([[1],
                [2]])
        """
        height, width = self._shape
        entries: list[float] = []
        for j in range(width):
            entries += self._entries[j::width]
        return Matrix.unchecked(entries, (width, height))

    def rows(self) -> list[Sequence[float]]:
        """The rows as bare tuples, which are quicker to loop over than vectors.

        >>> Matrix([[1, 2], [3, 4]]).rows()
        [(1, 2), (3, 4)]
        """
        return kernel.rows_of(self._entries, self._shape[1])

    def column_sums(self) -> Vector:
        """The total of each column, which is the sum of all the rows.

        >>> Matrix([[1, 2], [3, 4]]).column_sums()
        Vector([4, 6])
        """
        columns = kernel.columns_of(self._entries, self._shape[1])
        return Vector.unchecked(map(sum, columns), self._shape[1:])

    def take_rows(self, indices: Sequence[int]) -> Matrix:
        """The rows at these positions, as training takes them for a batch.

        >>> Matrix([[0, 0], [1, 1], [2, 2]]).take_rows([2, 0])
        Matrix([[2, 2],
                [0, 0]])
        """
        if len(indices) == 0:
            raise ShapeError("no rows were picked: a matrix needs at least one.")
        width = self._shape[1]
        starts = range(0, len(self._entries), width)
        entries: list[float] = []
        for i in indices:
            start = starts[i]
            entries += self._entries[start : start + width]
        return Matrix.unchecked(entries, (len(indices), width))

    def tolist(self) -> list[list[float]]:
        """The rows as plain lists.

        >>> Matrix([[1, 2], [3, 4]]).tolist()
        [[1, 2], [3, 4]]
        """
        return [list(row) for row in self.rows()]

    def __iter__(self) -> Iterator[Vector]:
        for row in self.rows():
            yield Vector.unchecked(row, self._shape[1:])

    def __getitem__(self, index: int | slice | tuple[int | slice, int | slice]) -> Any:
        if isinstance(index, tuple):
            i, j = index
            if isinstance(i, slice):
                return as_array([row[j] for row in self[i]])
            return self[i][j]
        if isinstance(index, slice):
            return self.take_rows(range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"a matrix of shape {self.shape} has no row {index}")
        return Vector.unchecked(self.take_rows([index])._entries, self._shape[1:])

    def __repr__(self) -> str:
        rows = aligned(self.rows())
        return "Matrix([" + ",\n        ".join(rows) + "])"
