"""Activations: the bend between two dense layers.

Dense layers alone can only ever make a linear function, however many there are.
An activation h bends each value on its own, Z = h(A), and that is enough to
make any shape. A is called the pre-activation.

>>> relu([-2, 0, 3])
Vector([0, 0, 3])
>>> sigmoid(0)
0.5
"""

from __future__ import annotations

import math
from typing import Any, Callable

from purenn.errors import require_range
from purenn.linalg import Matrix, Vector, as_array
from purenn.linalg.elementwise import require_same_shape
from purenn.linalg.entries import is_list
from purenn.nn.layers import Layer

Function = Callable[[float], float]


class Activation(Layer):
    """A function and its derivative, both of the pre-activation.

    >>> square = Activation(lambda a: a * a, lambda a: 2 * a)
    >>> square([1, 2, 3])
    Vector([1, 4, 9])
    """

    def __init__(self, function: Function, derivative: Function) -> None:
        self.function = function
        self.derivative = derivative

    def forward(self, a: Matrix) -> Matrix:
        """Z = h(A), entry by entry.

        >>> ReLU().forward(Matrix([[-1, 2]]))
        Matrix([[0, 2]])
        """
        return a.map(self.function)

    def backward(self, a: Matrix, d_z: Matrix) -> Matrix:
        """Each z depends on one a only, so dL/da = dL/dz * h'(a).

        >>> ReLU().backward(Matrix([[-1, 2]]), Matrix([[5, 5]]))
        Matrix([[0, 5]])
        """
        return d_z * a.map(self.derivative)

    def __call__(self, a: Any) -> Any:
        """Work as a plain function too, on a number, a vector or a matrix."""
        return as_array(a).map(self.function) if is_list(a) else self([a])[0]


class Identity(Activation):
    """h(a) = a. No bend at all: the output for predicting any number.

    >>> Identity()([-5, 300])
    Vector([-5, 300])
    """

    def __init__(self) -> None:
        super().__init__(lambda a: a, lambda a: 1)


class ReLU(Activation):
    """h(a) = max(a, 0). The slope is 1 or 0, and counts as 0 at the corner.

    >>> ReLU()([-1.5, 1.5])
    Vector([0.0, 1.5])
    """

    def __init__(self) -> None:
        # `a - a` is a zero of a's own kind, so floats stay floats.
        super().__init__(lambda a: a if a > 0 else a - a, lambda a: 1 if a > 0 else 0)


class LeakyReLU(Activation):
    """A ReLU with a small slope below zero, so that a unit can never quite die.

    >>> LeakyReLU(slope=0.1)([-2.0, 2.0])
    Vector([-0.2, 2.0])
    """

    def __init__(self, slope: float = 0.01) -> None:
        self.slope = slope = require_range("the slope", slope)
        super().__init__(
            lambda a: a if a > 0 else slope * a, lambda a: 1 if a > 0 else slope
        )


class Tanh(Activation):
    """An S-curve from -1 to 1, with h'(a) = 1 - h(a)^2.

    >>> Tanh()([-1000, 0, 1])
    Vector([-1.0, 0.0, 0.76159416])
    """

    def __init__(self) -> None:
        super().__init__(math.tanh, lambda a: 1 - math.tanh(a) ** 2)


class Sigmoid(Activation):
    """h(a) = 1 / (1 + e^-a), an S-curve from 0 to 1: the output for yes or no.

    Its slope is h'(a) = h(a) * (1 - h(a)), which is never above 1/4.

    >>> Sigmoid()([-1000, 0, 1000])
    Vector([0.0, 0.5, 1.0])
    """

    def __init__(self) -> None:
        # 1 - h(a) equals h(-a), which keeps its digits when h(a) is close to 1.
        super().__init__(_sigmoid, lambda a: _sigmoid(a) * _sigmoid(-a))


def _sigmoid(a: float) -> float:
    if a >= 0:
        return 1 / (1 + math.exp(-a))
    e = math.exp(a)  # e^-a would overflow, so multiply above and below by e^a.
    return e / (1 + e)


class Softmax(Layer):
    """Turn each row into probabilities: the output for choosing among classes.

        z[i] = e^a[i] / (e^a[0] + e^a[1] + ...)

    >>> Softmax()([1000, 1000, -1000])
    Vector([0.5, 0.5, 0.0])
    """

    def forward(self, a: Matrix) -> Matrix:
        """Adding a number to a whole row changes nothing, so subtract its largest.

        Then no power of e is above 1, and none can overflow.

        >>> Softmax().forward(Matrix([[0, math.log(3)]]))
        Matrix([[0.25, 0.75]])
        """
        z: list[float] = []
        for row in a.rows():
            largest = max(row)
            powers = [math.exp(value - largest) for value in row]
            total = sum(powers)
            z += [power / total for power in powers]
        return Matrix.unchecked(z, a.shape)

    def backward(self, a: Matrix, d_z: Matrix) -> Matrix:
        """Raising one a raises its own z and lowers all the others in its row.

            dL/da[i] = z[i] * (dL/dz[i] - z . dL/dz)

        >>> Softmax().backward(Matrix([[0, 0]]), Matrix([[1, 0]]))
        Matrix([[0.25, -0.25]])
        """
        require_same_shape(a, d_z)
        d_a: list[float] = []
        for z, d in zip(self.forward(a), d_z):
            shared = z @ d
            d_a += [z_i * (d_i - shared) for z_i, d_i in zip(z, d)]
        return Matrix.unchecked(d_a, a.shape)

    def __call__(self, a: Any) -> Any:
        """Work as a plain function too, on a vector or on each row of a matrix."""
        a = as_array(a)
        return (
            self.forward(Matrix([a]))[0] if isinstance(a, Vector) else self.forward(a)
        )


def relu(a: Any) -> Any:
    """max(a, 0), for a number or for every entry of an array.

    >>> relu(-3), relu(3)
    (0, 3)
    """
    return ReLU()(a)


def tanh(a: Any) -> Any:
    """The hyperbolic tangent, of a number or of every entry of an array.

    >>> tanh([-1, 1])
    Vector([-0.76159416, 0.76159416])
    """
    return Tanh()(a)


def sigmoid(a: Any) -> Any:
    """1 / (1 + e^-a), for a number or for every entry of an array.

    >>> sigmoid([0.3, 0.7, 1.1])
    Vector([0.57444252, 0.66818777, 0.75026011])
    """
    return Sigmoid()(a)


def softmax(a: Any) -> Any:
    """Probabilities from a vector of scores, or from each row of a matrix.

    >>> softmax([1, 2, 3])
    Vector([0.090030573, 0.24472847, 0.66524096])
    """
    return Softmax()(a)


# The names that `Network.random`, `fit` and the command line know them by.
ACTIVATIONS: dict[str, type[Layer]] = {
    "identity": Identity,
    "relu": ReLU,
    "leaky_relu": LeakyReLU,
    "tanh": Tanh,
    "sigmoid": Sigmoid,
    "softmax": Softmax,
}
