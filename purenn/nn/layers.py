"""Layers: the steps that a network is made of.

A layer has a forward rule, which turns its input into its output, and a
backward rule, which is the chain rule for that one step. Going backward, it is
told how the loss L depends on its output, and says how L depends on its input.

A name such as `d_a` is short for dL/dA. It has the shape of A, and each entry
says how fast the loss grows when that entry of A grows.

>>> layer = Dense([[1, 1], [1, 1]], [0, -1])
>>> layer.forward(Matrix([[0, 1], [1, 1]]))
Matrix([[1, 0],
        [2, 1]])
"""

from __future__ import annotations

from collections.abc import Sequence

from purenn.errors import PurennError, ShapeError
from purenn.linalg import Array, Matrix, MatrixLike, Vector, VectorLike


class Layer:
    """The base of all layers. A sample is a row, on the way in and on the way out.

    A layer remembers nothing between calls: `backward` is handed the same input
    that `forward` had. To write your own, give the two rules.

    >>> class Double(Layer):
    ...     def forward(self, x):
    ...         return 2 * x
    ...     def backward(self, x, d_y):
    ...         return 2 * d_y
    >>> Double().forward(Matrix([[1, 2]]))
    Matrix([[2, 4]])
    """

    # What the layer learns: the letter that the network calls each array by,
    # and the attribute that holds it.
    learns: dict[str, str] = {}

    def forward(self, x: Matrix, /) -> Matrix:
        """The output for the input X.

        >>> Layer().forward(Matrix([[1]]))
        Traceback (most recent call last):
        purenn.errors.PurennError: Layer() needs a method forward(x).
        """
        raise PurennError(f"{self!r} needs a method forward(x).")

    def backward(self, x: Matrix, d_y: Matrix, /) -> Matrix:
        """dL/dX, given X and the gradient of the output.

        >>> Dense([[3]], [0]).backward(Matrix([[7]]), Matrix([[1]]))  # y = 3x
        Matrix([[3]])
        """
        raise PurennError(f"{self!r} needs a method backward(x, d_y).")

    def weight_gradients(self, x: Matrix, d_y: Matrix, /) -> Sequence[Array]:
        """The gradient of each array in `learns`, in that order.

        >>> Dense([[3]], [0]).weight_gradients(Matrix([[7]]), Matrix([[1]]))
        (Matrix([[7]]), Vector([1]))
        """
        raise PurennError(f"{self!r} needs a method weight_gradients(x, d_y).")

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Dense(Layer):
    """Every input feeds every unit.

    Each unit takes a weighted sum of the inputs and adds its bias. With one
    sample to a row, a single product does this for all units and all samples:

        A = X @ W + B

    W has a row for each input and a column for each unit.

    >>> Dense([[1, 2, 3], [4, 5, 6]], [0, 0, 0])
    Dense(2 -> 3)
    """

    learns = {"W": "weights", "B": "bias"}

    def __init__(self, weights: MatrixLike, bias: VectorLike) -> None:
        self.weights = Matrix(weights, "W")
        self.bias = Vector(bias, "B")
        self.inputs, self.units = self.weights.shape
        if len(self.bias) != self.units:
            raise ShapeError(
                f"W has shape {self.weights.shape} and B has shape {self.bias.shape}.\n"
                f"  B needs as many entries ({len(self.bias)}) as W has columns "
                f"({self.units}): one for each unit."
            )

    def forward(self, x: Matrix) -> Matrix:
        """From (samples, inputs) to (samples, units).

        >>> Dense([[2], [3]], [1]).forward(Matrix([[10, 100]]))
        Matrix([[321]])
        """
        return x @ self.weights + self.bias

    def backward(self, x: Matrix, d_a: Matrix) -> Matrix:
        """For one weight, a = x*w + b gives dL/dx = dL/da * w.

        An input feeds every unit, so the shares of all the units add up.

        >>> Dense([[2], [3]], [1]).backward(Matrix([[10, 100]]), Matrix([[1]]))
        Matrix([[2, 3]])
        """
        return d_a @ self.weights.T

    def weight_gradients(self, x: Matrix, d_a: Matrix) -> tuple[Matrix, Vector]:
        """For one weight, a = x*w + b gives dL/dw = x * dL/da and dL/db = dL/da.

        Every sample uses the same weights, so their shares add up.

        >>> Dense([[2]], [1]).weight_gradients(Matrix([[10], [20]]), Matrix([[1], [1]]))
        (Matrix([[30]]), Vector([2]))
        """
        return x.T @ d_a, d_a.column_sums()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.inputs} -> {self.units})"
