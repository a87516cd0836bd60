"""The normal equations: the line that comes closest to the data.

With more samples than weights, X @ w = y has no exact solution. The best w
leaves an error that is at right angles to every column of X, or else moving
along that column would shrink it. So X.T @ (y - X @ w) = 0, which is

    (X.T @ X) @ w = X.T @ y

These are as many equations as there are weights, and elimination solves them.
For XOR, the best line has the weights 0 and 0 and the bias 1/2. It ignores its
inputs, and in Fractions this is a proof that no line can learn XOR:

>>> x = Matrix([[0, 0], [0, 1], [1, 0], [1, 1]]).exact()
>>> fit_line(x, Vector([0, 1, 1, 0]))
Vector([0, 0, 1/2])

On floats this plain version can lose digits. `least_squares`, in `regression`,
solves the same equations with more care.
"""

from __future__ import annotations

from purenn.linalg.elimination import gauss_solve
from purenn.linalg.matrix import Matrix, Vector
from purenn.linalg.notation import Steps


def normal_equations(x: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Their left and right side. A last column of ones in X stands for the bias."""
    x = Matrix([[*row, 1] for row in x])
    return x.T @ x, x.T @ y


def fit_line(x: Matrix, y: Vector, steps: Steps = None) -> Vector:
    """The weights of the best line, and then its bias.

    >>> fit_line(Matrix([[1], [2], [3]]), Vector([5, 7, 9]))  # y = 2x + 3
    Vector([2.0, 3.0])
    """
    return gauss_solve(*normal_equations(x, y), steps)
