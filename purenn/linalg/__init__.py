"""Linear algebra, by hand: vectors, matrices, and the solving of equations."""

from purenn.linalg.matrix import Array, Matrix, Vector, as_array
from purenn.linalg.validation import ArrayLike

__all__ = ["Array", "ArrayLike", "Matrix", "Vector", "as_array"]
