"""Gauss elimination: solving the equations A @ x = b.

Subtracting a multiple of one equation from another does not change the
solution. Elimination does that until there are only zeros below the diagonal.
The last equation then has one unknown, the one above it has two, and so on:

    2x +  y =  5          2x + y = 5          y = 3
    4x + 5y = 19    ->        3y = 9    ->    x = (5 - 3) / 2 = 1

>>> gauss_solve(Matrix([[2, 1], [4, 5]]), Vector([5, 19]))
Vector([1.0, 3.0])
"""

from __future__ import annotations

from typing import Any

from purenn.linalg.matrix import Matrix, Vector
from purenn.linalg.notation import RowOperation, Steps
from purenn.linalg.validation import require_equations, singular

# The equations, each a row of A followed by its right-hand side. They may hold
# any kind of number that has + - * / and `abs`.
Rows = list[list[Any]]


def gauss_solve(a: Matrix, b: Vector, steps: Steps = None) -> Vector:
    """The x with A @ x = b. A list given as `steps` is filled with the row operations.

    >>> gauss_solve(Matrix([[3, 1], [1, 2]]).exact(), Vector([1, 0]))
    Vector([2/5, -1/5])
    """
    require_equations(a.shape, b.shape)
    rows = [[*row, side] for row, side in zip(a, b)]
    eliminate(rows, steps)
    return Vector(back_substitute(rows, side=len(rows)))


def eliminate(rows: Rows, steps: Steps = None) -> None:
    """Make zeros below the diagonal, in place, one column after another.

    The entry that clears a column is its pivot. Dividing by a tiny pivot blows
    up rounding errors, so the largest is chosen: largest relative to its own
    row, because an equation times 1000 is still the same equation. This is
    scaled partial pivoting.

    >>> rows = [[1e-20, 1.0, 1.0], [1.0, 1.0, 2.0]]
    >>> eliminate(rows)
    >>> rows
    [[1.0, 1.0, 2.0], [0.0, 1.0, 1.0]]
    """
    n = len(rows)
    scales = [max(map(abs, row[:n])) or 1 for row in rows]
    for k in range(n):
        sizes = [abs(rows[i][k]) / scales[i] for i in range(k, n)]
        best = k + sizes.index(max(sizes))
        if rows[best][k] == 0:
            raise singular(f": column {k + 1} has no pivot")
        if best != k:
            rows[k], rows[best] = rows[best], rows[k]
            scales[k], scales[best] = scales[best], scales[k]
            if steps is not None:
                steps.append(RowOperation(best, k, None, list(rows)))
        clear_below(rows, k, steps)


def clear_below(rows: Rows, k: int, steps: Steps = None) -> None:
    """From each row below row k, subtract the multiple of it that clears column k.

    >>> rows = [[2.0, 1.0, 5.0], [4.0, 5.0, 19.0]]
    >>> clear_below(rows, 0)
    >>> rows[1]
    [0.0, 3.0, 9.0]
    """
    pivot, *rest = rows[k][k:]
    zeros = [pivot - pivot] * (k + 1)
    for i in range(k + 1, len(rows)):
        factor = rows[i][k] / pivot
        if factor != 0:
            rows[i] = zeros + [a - factor * b for a, b in zip(rows[i][k + 1 :], rest)]
            if steps is not None:
                steps.append(RowOperation(i, k, factor, list(rows)))


def back_substitute(rows: Rows, side: int) -> list[Any]:
    """Read off the unknowns, last first, with column `side` as the right-hand side.

    >>> back_substitute([[2.0, 1.0, 5.0], [0.0, 3.0, 9.0]], side=2)
    [1.0, 3.0]
    """
    x: list[Any] = []
    for i, row in reversed(list(enumerate(rows))):
        known = sum(a * value for a, value in zip(row[i + 1 :], x))
        x.insert(0, (row[side] - known) / row[i])
    return x
