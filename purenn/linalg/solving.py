"""`solve`: elimination on any numbers, right to the last digit.

Fractions go through `eliminate` and `back_substitute` as they are, and that is all
there is to learn here on a first reading. The rest of the file is about floats,
which go through the same two functions, but with more digits than they came with.

>>> solve([[2, 1], [4, 5]], [5, 19])
Vector([1.0, 3.0])
"""

from __future__ import annotations

from decimal import Context, Decimal, localcontext
from fractions import Fraction

from purenn.errors import ShapeError
from purenn.linalg.elimination import Rows, Step, back_substitute, eliminate, singular
from purenn.linalg.matrix import Matrix, MatrixLike, Vector, VectorLike

# Floats carry 16 digits, and elimination can use them up. So it works with 60,
# and only the answer is rounded back to floats.
WIDE = Context(prec=60)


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
    by 1%, the determinant changes by A[i][j] * inverse[j][i] percent, whatever the
    units. If last digits could change it by all of its size, it might as well be 0.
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
        is_fragile = sum(map(abs, effects)) > 10**15
        # They add up to the diagonal of A @ inverse, which is n ones if all is well.
        is_no_inverse = abs(sum(effects) - n) * 10**20 > 1
        if is_fragile or is_no_inverse:
            raise singular(" to within rounding")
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
