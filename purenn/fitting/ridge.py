"""Ridge regression: least squares for a table with few rows for its columns.

The ridge term holds the weights down. It goes on the diagonal of the normal
equations, (X.T @ X + ridge * I) @ w = X.T @ y, and elimination solves them. It also
keeps the pivots away from 0, so plain floats will do.

How large should it be? A small term always fits the rows better, but it leaves the
line free to fit noise too. So each term gets a cost with two parts:

    (rows - 1) * log(error) + the sum of log(pivot / ridge)

The error is the sum of the squared errors, plus ridge times that of the squared
weights. The second part measures the freedom: it is near 0 for a huge term, which
holds every weight at 0. The term with the least cost is the one that makes the targets
most probable, if weights and noise are drawn from bell curves. Statisticians call this
maximizing the marginal likelihood.

>>> x = Matrix([[i, i % 3] for i in range(10)])
>>> line = ridge_line(x, Vector([2 * a - b + 5 for a, b in x]))
>>> [round(w, 4) for w in line.weights], round(line.bias, 4)
([2.0, -1.0], 5.0)
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from purenn.linalg.elimination import back_substitute, eliminate
from purenn.linalg.kernel import Numbers, dot
from purenn.linalg.matrix import Matrix, Vector
from purenn.linalg.regression import Line

MOST_EQUATIONS = 500  # Elimination takes time in proportion to their cube.
LEAST_RIDGE, MOST_RIDGE = 1e-7, 1e5


def ridge_line(x: Matrix, y: Vector, ridge: float | None = None) -> Line:
    """The line for this ridge term, or else for the one with the least cost."""
    # The line goes through the means. Measured from there, it needs no bias.
    x_mean, y_mean = x.mean(axis=0), y.mean()
    x, y = x - x_mean, y - y_mean
    # The weights are always a mix of the rows, w = X.T @ mix. With fewer rows than
    # columns, the mix takes fewer equations: (X @ X.T + ridge * I) @ mix = y.
    is_wide = len(x) < x.shape[1]
    vectors, side = (x.rows(), y) if is_wide else (x.T.rows(), y @ x)
    square = all_dots(vectors, vectors)

    @cache
    def solve(ridge: float) -> tuple[float, Vector]:
        """This term's cost and its weights."""
        rows = [[*row, value] for row, value in zip(square, side)]
        for i, row in enumerate(rows):
            row[i] += ridge
        eliminate(rows)
        solution = Vector(back_substitute(rows, side=len(rows)))
        w = solution @ x if is_wide else solution
        misses = y - x @ w
        error = misses @ misses + ridge * (w @ w)
        freedom = sum(math.log(abs(row[i]) / ridge) for i, row in enumerate(rows))
        fit = (len(x) - 1) * math.log(error) if error else -math.inf
        return fit + freedom, w

    if ridge is None:  # Make it larger while the cost falls, and then smaller.
        ridge = 4.0
        for factor in (4, 1 / 4):
            while LEAST_RIDGE < ridge * factor < MOST_RIDGE:
                if solve(ridge * factor)[0] >= solve(ridge)[0]:
                    break
                ridge *= factor
    _, w = solve(ridge)
    return Line(w, y_mean - x_mean @ w, [])


def all_dots(left: Sequence[Numbers], right: Sequence[Numbers]) -> list[list[float]]:
    """Each left vector's dot product with each right one, for a symmetric result.

    Half of them will do, since the others are their mirror image.

    >>> all_dots([[1, 2], [3, 4]], [[1, 2], [3, 4]])
    [[5, 11], [11, 25]]
    """
    rows: list[list[float]] = []
    for i, a in enumerate(left):
        rows.append([row[i] for row in rows] + [dot(a, b) for b in right[i:]])
    return rows
