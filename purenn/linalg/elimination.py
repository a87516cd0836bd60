"""Gauss elimination: solving the equations A @ x = b.

Subtracting a multiple of one equation from another does not change the
solution. Elimination does that until there are only zeros below the diagonal.
The last equation then has one unknown, the one above it has two, and so on:

    2x +  y =  5          2x + y = 5          y = 3
    4x + 5y = 19    ->        3y = 9    ->    x = (5 - 3) / 2 = 1

>>> solve([[2, 1], [4, 5]], [5, 19])
Vector([1.0, 3.0])
"""

from __future__ import annotations

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from purenn.errors import ShapeError, SingularMatrixError
from purenn.linalg.matrix import Matrix, MatrixLike, Vector, VectorLike

# The equations, each a row of A followed by its right-hand side. They may hold
# any kind of number that has + - * / and `abs`.
Rows = list[list[Any]]

# Floats carry 16 digits, and elimination can use them up. So it works with 60,
# and only the answer is rounded back to floats.
WIDE = Context(prec=60)


class Step(NamedTuple):
    """One row operation, and the equations after it. Rows count from 0.

    It is "subtract `factor` times row `source` from row `target`", or a swap of
    the two rows if `factor` is None.

    >>> steps = []
    >>> x = solve([[2, 1], [4, 5]], [5, 19], steps)
    >>> print(steps[0])
    row 2 - 2 * row 1
    """

    target: int
    source: int
    factor: Any
    rows: Rows

    def __str__(self) -> str:
        target, source = f"row {self.target + 1}", f"row {self.source + 1}"
        if self.factor is None:
            return f"swap {source} and {target}"
        size = abs(self.factor)
        times = f"{size:.8g}" if isinstance(size, float) else str(size)
        return f"{target} {'-' if self.factor > 0 else '+'} {times} * {source}"


def eliminate(rows: Rows, steps: list[Step] | None = None) -> None:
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
            raise _singular(f": column {k + 1} has no pivot")
        if best != k:
            rows[k], rows[best] = rows[best], rows[k]
            scales[k], scales[best] = scales[best], scales[k]
            if steps is not None:
                steps.append(Step(best, k, None, list(rows)))
        clear_below(rows, k, steps)


def clear_below(rows: Rows, k: int, steps: list[Step] | None = None) -> None:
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
                steps.append(Step(i, k, factor, list(rows)))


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


def solve(a: MatrixLike, b: VectorLike, steps: list[Step] | None = None) -> Vector:
    """The x with A @ x = b: in Fractions if given Fractions, otherwise in floats.

    Pass a list as `steps`, and it is filled with the row operations.

    >>> solve(Matrix([[3, 1], [1, 2]]).exact(), [1, 0])
    Vector([2/5, -1/5])
    """
    a, b = Matrix(a, "A"), Vector(b, "b")
    n = len(b)
    if a.shape != (n, n):
        raise ShapeError(
            f"A has shape {a.shape} and b has shape {b.shape}.\n"
            f"  A needs as many rows ({len(a)}) and columns ({a.shape[1]}) as b has "
            f"entries ({n}). For more equations than unknowns, use least_squares."
        )
    kinds = {type(a[0, 0]), type(b[0])}
    if float in kinds:
        return _solve_floats(a, b, steps)
    rows = [[*row, side] for row, side in zip(a.exact(), b.exact())]
    eliminate(rows, steps)
    x = Vector(back_substitute(rows, n))
    return x if Fraction in kinds else x.map(float)


def _solve_floats(a: Matrix, b: Vector, steps: list[Step] | None) -> Vector:
    """Solve with 60 digits, and see through rounding.

    A float is off in its last digit: 0.1 is not quite 1/10. That can make a
    singular matrix look sound, with a tiny pivot in place of a zero. But a sound
    matrix in tiny units has tiny pivots too, so size alone tells nothing.

    The determinant, zero for a singular matrix, does tell. When A[i][j] changes
    by 1%, it changes by A[i][j] * inverse[j][i] percent, whatever the units. If
    last digits could change it by all of its size, it might as well be zero.
    """
    n = len(b)
    wide_steps: list[Step] = []
    with localcontext(WIDE):
        wide = [[Decimal(entry) for entry in row] for row in a.map(float)]
        # The identity matrix comes along as n more right-hand sides, whose
        # solutions are the columns of the inverse.
        rows = [
            [*wide[i], Decimal(float(b[i])), *(Decimal(i == j) for j in range(n))]
            for i in range(n)
        ]
        eliminate(rows, None if steps is None else wide_steps)
        x, *inverse = [back_substitute(rows, side) for side in range(n, 2 * n + 1)]
        effects = [p * q for pair in zip(wide, inverse) for p, q in zip(*pair)]
        # The effects are the diagonal of A @ inverse: a true inverse makes them n.
        if sum(map(abs, effects)) > 10**15 or abs(sum(effects) - n) * 10**20 > 1:
            raise _singular(" to within rounding")
    if steps is not None:
        for target, source, factor, after in wide_steps:
            floats = [list(map(float, row[: n + 1])) for row in after]
            steps.append(Step(target, source, factor and float(factor), floats))
    return Vector(to_floats(x, wide), "the solution")


def to_floats(x: list[Decimal], equations: Rows) -> list[float]:
    """Round a solution. An unknown that counts in no equation was meant to be 0.

    >>> to_floats([Decimal(1), Decimal("1e-60")], [[2, 1], [1, 3]])
    [1.0, 0.0]
    """
    with localcontext(WIDE):
        terms = [[abs(a * value) for a, value in zip(row, x)] for row in equations]
        noise = [max(row) / 10**40 for row in terms]
    return [
        float(value) if any(row[j] > n for row, n in zip(terms, noise)) else 0.0
        for j, value in enumerate(x)
    ]


def _singular(how: str) -> SingularMatrixError:
    return SingularMatrixError(
        f"the matrix is singular{how}.\n"
        "  One equation repeats or contradicts the others."
    )
