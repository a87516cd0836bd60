"""Linear algebra, by hand.

Read in this order: `kernel`, `entries`, `elementwise`, `matrix`, `elimination`,
`solving`, `normal_equations`. `notation` only prints them.
"""

from purenn.linalg.elementwise import Array
from purenn.linalg.elimination import Step
from purenn.linalg.matrix import (
    ArrayLike,
    Matrix,
    MatrixLike,
    Vector,
    VectorLike,
    as_array,
)
from purenn.linalg.normal_equations import Line, least_squares
from purenn.linalg.solving import solve

__all__ = [
    "Array",
    "ArrayLike",
    "Line",
    "Matrix",
    "MatrixLike",
    "Step",
    "Vector",
    "VectorLike",
    "as_array",
    "least_squares",
    "solve",
]
