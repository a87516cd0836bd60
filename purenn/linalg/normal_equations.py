"""Least squares: the line that comes closest to the data.

With more samples than weights, X @ w = y has no exact solution. The best w
leaves an error that is at right angles to every column of X, or else moving
along that column would shrink it. So X.T @ (y - X @ w) = 0, and these are the
normal equations:

    (X.T @ X) @ w = X.T @ y

In code that is two lines. Here they fit y = 2x + 3, with a column of ones in X
to stand for the bias:

>>> from purenn import solve
>>> def textbook(x, y):
...     x = Matrix([[1, *row] for row in x])
...     return solve(x.T @ x, x.T @ y)
>>> textbook([[1.0], [2.0], [3.0]], [5.0, 7.0, 9.0])
Vector([3.0, 2.0])

But X.T @ X squares the numbers. A square has twice the digits, and a float keeps
only sixteen, so the last ones are lost. This square should end in 1:

>>> int(100_000_001.0 * 100_000_001.0)
10000000200000000

When samples differ only in their last digits, those are the ones that matter.
The same slope of 2, a million further out, keeps only about three digits:

>>> x = [[1_000_000 + i / 10] for i in range(6)]
>>> y = [2 * i / 10 + 3 for i in range(6)]
>>> abs(textbook(x, y)[1] - 2) > 0.0001
True

`least_squares` solves the same equations with the same elimination. It forms
them without rounding and eliminates with 60 digits, so nothing is lost:

>>> least_squares(x, y).weights
Vector([2.0])
"""

from __future__ import annotations

from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from purenn.errors import ShapeError, require_range
from purenn.linalg import kernel
from purenn.linalg.elimination import Rows, back_substitute, clear_below
from purenn.linalg.matrix import (
    ArrayLike,
    Matrix,
    MatrixLike,
    Vector,
    VectorLike,
    as_array,
)
from purenn.linalg.solving import WIDE, to_floats


class Line(NamedTuple):
    """A linear model, y = x @ weights + bias. Call it on a sample or on rows.

    `dependent` lists the columns of X, from 0, that only repeat what earlier
    columns say. Their weight is 0.

    >>> line = least_squares([[0, 32], [10, 50], [20, 68]], [1, 2, 3])  # C and F
    >>> line.weights, line.dependent, line([30, 86])
    (Vector([0.1, 0.0]), [1], 4.0)
    """

    weights: Vector
    bias: float
    dependent: list[int]

    def __call__(self, x: ArrayLike) -> Any:
        return as_array(x, "X") @ self.weights + self.bias


def least_squares(
    x: MatrixLike, y: VectorLike, intercept: bool = True, ridge: float = 0
) -> Line:
    """The line with the least squared error. Fractions in, Fractions out.

    `ridge` adds that multiple of the squared weights to the error, which holds
    the weights down when there are few rows for the columns.

    >>> least_squares(Matrix([[0, 0], [0, 1], [1, 0], [1, 1]]).exact(), [0, 1, 1, 0])
    Line(weights=Vector([0, 0]), bias=Fraction(1, 2), dependent=[])
    """
    x, y = Matrix(x, "X"), Vector(y, "y")
    if len(x) != len(y):
        raise ShapeError(
            f"X has shape {x.shape} and y has shape {y.shape}.\n"
            f"  y needs as many entries ({len(y)}) as X has rows ({len(x)})."
        )
    ones = [[1] * len(x)] if intercept else []
    columns = [*ones, *kernel.columns_of(x.entries, x.shape[1])]
    # Row i is column i times each column, then times y: [X.T @ X | X.T @ y].
    rows = kernel.exact_dots([*columns, y.entries])[:-1]
    for i in range(len(ones), len(rows)):
        rows[i][i] += Fraction(require_range("ridge", ridge))

    kinds = {type(x[0, 0]), type(y[0])}
    if Fraction in kinds and float not in kinds:
        w, dependent = _solve_normal(rows, noise=0)
    else:
        with localcontext(WIDE):
            wide = [[Decimal(f.numerator) / f.denominator for f in row] for row in rows]
            # A float's 13th digit may be mere rounding. Here it comes squared.
            w, dependent = _solve_normal(list(wide), noise=Decimal("1e-26"))
        w = to_floats(w, wide)
    bias = w.pop(0) if intercept else type(w[0])(0)
    return Line(Vector(w, "the weights"), bias, [k - len(ones) for k in dependent])


def _solve_normal(rows: Rows, noise: Any) -> tuple[list[Any], list[int]]:
    """Eliminate in column order, and set aside the columns that add nothing.

    Normal equations need no row swaps, and their pivots have a meaning. Mix the
    earlier columns to match column k as well as they can: pivot k is the squared
    length of what remains. If that is only rounding noise, next to the terms
    that went into the mix, the column is dependent.
    """
    squared_lengths = [row[i] for i, row in enumerate(rows)]
    dependent = []
    for k, row in enumerate(rows):
        mix = [*back_substitute(rows[:k], side=k), 1]
        terms = sum(c * c * length for c, length in zip(mix, squared_lengths))
        if row[k] <= noise * terms:
            dependent.append(k)
            kind = type(row[k])  # Its equation becomes "weight k = 0".
            rows[k] = [kind(j == k) for j in range(len(row))]
        clear_below(rows, k)
    return back_substitute(rows, side=len(rows)), dependent
