"""Linear algebra, by hand.

Read in this order: `kernel`, `entries`, `elementwise`, `matrix`, `elimination`,
`normal_equations`. `notation` only prints them.
"""

from purenn.linalg.elementwise import Array
from purenn.linalg.elimination import Step, solve
from purenn.linalg.matrix import (
    ArrayLike,
    Matrix,
    MatrixLike,
    Vector,
    VectorLike,
    as_array,
)
from purenn.linalg.normal_equations import Line, least_squares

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
