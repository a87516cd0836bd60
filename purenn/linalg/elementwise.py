"""What vectors and matrices share: arithmetic, entry by entry.

Both are a flat tuple of numbers and a shape, as in NumPy. So `+ - * / **` need
to be written only once: pair up the entries and apply the operator.

Shapes must match, with two exceptions, called broadcasts. A single number goes
with every entry, and a vector goes with every row of a matrix:

>>> from purenn import Matrix, Vector
>>> 10 * Matrix([[1, 2], [3, 4]]) + Vector([1, 2])
Matrix([[11, 22],
        [31, 42]])
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import repeat
from operator import add, mul, neg, sub, truediv
from typing import Any, Callable, TypeVar

from purenn.errors import ShapeError
from purenn.linalg.entries import Entries, Shape, is_list, of_one_kind, read

Self = TypeVar("Self", bound="Array")
Operator = Callable[[Any, Any], Any]


class Array:
    """The base of `Vector` and `Matrix`. Like a number, an array never changes.

    >>> from purenn import Vector
    >>> v = Vector([1, 2, 3])
    >>> v * v, v
    (Vector([1, 4, 9]), Vector([1, 2, 3]))
    """

    __slots__ = ("_entries", "_shape")
    __array_ufunc__ = None  # Tells NumPy to leave `array + Vector` to us.
    _entries: Entries
    _shape: Shape
    _convert: Callable[[Any, str], Array]  # A list as a Vector or a Matrix.

    @classmethod
    def unchecked(cls: type[Self], entries: Iterable[float], shape: Shape) -> Self:
        """Wrap numbers that the engine has computed itself, with no checks.

        >>> from purenn import Matrix
        >>> Matrix.unchecked([1, 2], (1, 2))
        Matrix([[1, 2]])
        """
        array = object.__new__(cls)
        array._entries = tuple(entries)
        array._shape = shape
        return array

    @property
    def shape(self) -> Shape:
        """(length,) for a vector, and (rows, columns) for a matrix.

        >>> from purenn import Matrix
        >>> Matrix([[1, 2, 3], [4, 5, 6]]).shape
        (2, 3)
        """
        return self._shape

    @property
    def entries(self) -> Entries:
        """All the numbers, one row after another.

        >>> from purenn import Matrix
        >>> Matrix([[1, 2], [3, 4]]).entries
        (1, 2, 3, 4)
        """
        return self._entries

    def _pair_up(self: Self, operator: Operator, other: Any) -> Self:
        """Apply an operator to each entry and its partner in `other`."""
        if not isinstance(other, Array):
            if is_list(other):
                return self._pair_up(operator, self._convert(other, "the operand"))
            numbers = repeat(read([other], "the operand")[0][0])  # One for every entry.
            return self.unchecked(map(operator, self._entries, numbers), self._shape)
        a, b, shape = self._entries, other._entries, self._shape
        kind: Any = type(self)
        if self._shape == other._shape:
            pass
        elif self._shape[1:] == other._shape:  # A vector goes with every row.
            b = b * len(self)  # The tuple, repeated once for each row.
        elif other._shape[1:] == self._shape:
            a, shape, kind = a * len(other), other._shape, type(other)
        else:
            raise _mismatch(self._shape, other._shape)
        result: Self = kind.unchecked(map(operator, a, b), shape)
        return result

    # Python turns `a + b` into `a.__add__(b)`, and `2 + a` into `a.__radd__(2)`.
    def __add__(self: Self, other: Any) -> Self:
        return self._pair_up(add, other)

    def __sub__(self: Self, other: Any) -> Self:
        return self._pair_up(sub, other)

    def __mul__(self: Self, other: Any) -> Self:
        return self._pair_up(mul, other)

    def __truediv__(self: Self, other: Any) -> Self:
        return self._pair_up(truediv, other)

    def __pow__(self: Self, other: Any) -> Self:
        power = self._pair_up(pow, other)
        # Powers can change the kind of number: 4 ** -1 is a float, (-1) ** 0.5 complex.
        entries = of_one_kind(power._entries, power._shape, "the power")
        return power.unchecked(entries, power._shape)

    def __rpow__(self: Self, other: Any) -> Self:
        return self._pair_up(lambda a, b: b, other) ** self

    def __rsub__(self: Self, other: Any) -> Self:
        return self._pair_up(lambda a, b: b - a, other)

    def __rtruediv__(self: Self, other: Any) -> Self:
        return self._pair_up(lambda a, b: b / a, other)

    def __neg__(self: Self) -> Self:
        return self.unchecked(map(neg, self._entries), self._shape)

    __radd__ = __add__
    __rmul__ = __mul__

    def map(self: Self, function: Callable[[float], Any]) -> Self:
        """Apply a function to every entry.

        >>> from purenn import Vector
        >>> Vector([-1, 2]).map(abs)
        Vector([1, 2])
        """
        results = tuple([function(entry) for entry in self._entries])
        entries = of_one_kind(results, self._shape, "the function's result")
        return self.unchecked(entries, self._shape)

    def exact(self: Self) -> Self:
        """The same numbers as Fractions, taken as typed: 0.1 becomes 1/10.

        >>> from purenn import Vector
        >>> Vector([0.1, 0.2]).exact().sum()
        Fraction(3, 10)
        """
        return self.map(lambda entry: Fraction(str(entry)))

    def sum(self) -> float:
        """The total of all entries.

        >>> from purenn import Matrix
        >>> Matrix([[1, 2], [3, 4]]).sum()
        10
        """
        return sum(self._entries)

    def argmax(self) -> int:
        """The position of the largest entry, counting from 0 along `entries`.

        >>> from purenn import Vector
        >>> Vector([0.1, 0.7, 0.2]).argmax()
        1
        """
        return self._entries.index(max(self._entries))

    def with_entry(self: Self, index: int | tuple[int, ...], value: Any) -> Self:
        """A copy with one entry changed.

        >>> from purenn import Matrix
        >>> Matrix([[1, 2], [3, 4]]).with_entry((0, 1), 9)
        Matrix([[1, 9],
                [3, 4]])
        """
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) != len(self._shape):
            raise ShapeError(f"{index} names no single entry of shape {self._shape}.")
        at = 0
        for i, size in zip(indices, self._shape):
            at = at * size + range(size)[i]
        new = read([value], "the new entry")[0]
        changed = self._entries[:at] + new + self._entries[at + 1 :]
        return self.unchecked(of_one_kind(changed, self._shape, "it"), self._shape)

    def __len__(self) -> int:
        return self._shape[0]

    def __eq__(self, other: Any) -> bool:
        """One answer for the whole array, where NumPy gives one for each entry."""
        if isinstance(other, Array):
            return (self._shape, self._entries) == (other._shape, other._entries)
        try:
            return self == self._convert(other, "the operand")
        except ValueError:
            return False

    def __hash__(self) -> int:
        return hash((self._shape, self._entries))


def require_same_shape(a: Array, b: Array) -> None:
    """Refuse two arrays that `zip` would cut short.

    >>> from purenn import Matrix
    >>> require_same_shape(Matrix([[1, 2]]), Matrix([[1]]))
    Traceback (most recent call last):
    purenn.errors.ShapeError: cannot pair up the entries of shapes (1, 2) and (1, 1)...
    """
    if a.shape != b.shape:
        raise _mismatch(a.shape, b.shape)


def _mismatch(left: Shape, right: Shape) -> ShapeError:
    what, i = ("length of a row", -1) if left[-1] != right[-1] else ("row count", 0)
    return ShapeError(
        f"cannot pair up the entries of shapes {left} and {right}.\n"
        f"  The {what} must be the same on the left ({left[i]}) "
        f"and on the right ({right[i]})."
    )
