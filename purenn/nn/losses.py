"""Losses: one number for how wrong the network is.

A loss compares the outputs Y with the targets T. Its gradient says how each
output should change, and is where backpropagation starts. All three losses are
means, so their size does not depend on the number of samples.

>>> MeanSquaredError().value(Matrix([[0.5], [0.5]]), Matrix([[0], [1]]))
0.25
"""

from __future__ import annotations

import math

from purenn.errors import DataError, PurennError
from purenn.linalg import Matrix, kernel
from purenn.linalg.elementwise import require_same_shape
from purenn.nn.activations import Sigmoid, Softmax
from purenn.nn.layers import Layer


class Loss:
    """The base of all losses. To write your own, give the value and the gradient.

    >>> class MeanAbsoluteError(Loss):
    ...     def value(self, y, t):
    ...         return (y - t).map(abs).sum() / len(y.entries)
    ...     def gradient(self, y, t):
    ...         return (y - t).map(lambda e: (e > 0) - (e < 0)) / len(y.entries)
    >>> MeanAbsoluteError().value(Matrix([[1, 5]]), Matrix([[2, 2]]))
    2.0
    """

    # A loss may take over the work of the network's last activation. It then
    # names that activation here, and is given the pre-activation A in place of Y.
    includes: type[Layer] | None = None

    def value(self, y: Matrix, t: Matrix, /) -> float:
        """The loss L.

        >>> MeanSquaredError().value(Matrix([[5]]), Matrix([[2]]))
        9.0
        """
        raise PurennError(f"{type(self).__name__} needs a method value(y, t).")

    def gradient(self, y: Matrix, t: Matrix, /) -> Matrix:
        """dL/dY, in the shape of Y.

        >>> MeanSquaredError().gradient(Matrix([[5]]), Matrix([[2]]))
        Matrix([[6.0]])
        """
        raise PurennError(f"{type(self).__name__} needs a method gradient(y, t).")

    def check_targets(self, t: Matrix, /) -> None:
        """Refuse targets that make no sense for this loss.

        >>> BinaryCrossEntropy().check_targets(Matrix([[2]]))
        Traceback (most recent call last):
        purenn.errors.DataError: T, row 1: binary cross-entropy needs targets from 0 ...
        """


class MeanSquaredError(Loss):
    """`"mse"`, for predicting numbers: the mean of (y - t)^2 over all n entries.

    Its gradient is dL/dy = 2 * (y - t) / n.

    >>> MeanSquaredError().gradient(Matrix([[3.0, 1.0]]), Matrix([[1.0, 1.0]]))
    Matrix([[2.0, 0.0]])
    """

    def value(self, y: Matrix, t: Matrix) -> float:
        errors = (y - t).entries
        return kernel.dot(errors, errors) / len(errors)

    def gradient(self, y: Matrix, t: Matrix) -> Matrix:
        n = len(y.entries)
        return (y - t).map(lambda error: 2 * error / n)


class BinaryCrossEntropy(Loss):
    """`"binary_cross_entropy"`, for yes or no, after a sigmoid p = h(a).

        L = mean of -t * log(p) - (1 - t) * log(1 - p)

    A float rounds p to exactly 1 from a = 37 on, and log(1 - p) is lost. In terms
    of a the loss stays right, and in its second form no power of e can overflow:

        log(1 + e^a) - t*a  =  max(a, 0) + log(1 + e^-|a|) - t*a

    The sigmoid's slope cancels too, which leaves the gradient dL/da = (p - t) / n.

    >>> BinaryCrossEntropy().value(Matrix([[1000]]), Matrix([[0]]))  # Sure, and wrong.
    1000.0
    """

    includes = Sigmoid

    def value(self, a: Matrix, t: Matrix) -> float:
        require_same_shape(a, t)
        each = [
            max(a_i, 0) - a_i * t_i + math.log1p(math.exp(-abs(a_i)))
            for a_i, t_i in zip(a.entries, t.entries)
        ]
        return sum(each) / len(each)

    def gradient(self, a: Matrix, t: Matrix) -> Matrix:
        return (Sigmoid().forward(a) - t) / len(a.entries)

    def check_targets(self, t: Matrix) -> None:
        for i, row in enumerate(t.rows(), 1):
            if min(row) < 0 or max(row) > 1:
                raise DataError(
                    f"T, row {i}: binary cross-entropy needs targets from 0 (no) "
                    f"to 1 (yes), not {list(row)}."
                )


class CrossEntropy(Loss):
    """`"cross_entropy"`, for classes, after a softmax p.

    A row of T is one-hot: 1 for the right class and 0 for the others. The loss
    is the mean of -log(p) of the right class, over the n rows. In terms of a,

        -log(p[i]) = log(e^a[0] + e^a[1] + ...) - a[i]

    which stays right when p rounds to 0. Again, dL/da = (p - t) / n.

    >>> CrossEntropy().gradient(Matrix([[1000, -1000]]), Matrix([[0, 1]]))
    Matrix([[1.0, -1.0]])
    """

    includes = Softmax

    def value(self, a: Matrix, t: Matrix) -> float:
        require_same_shape(a, t)
        total = 0.0
        for row, target in zip(a.rows(), t.rows()):
            largest = max(row)
            shifted = [value - largest for value in row]  # As in the softmax.
            total += math.log(sum(map(math.exp, shifted)))
            total -= kernel.dot(shifted, target)
        return total / len(a)

    def gradient(self, a: Matrix, t: Matrix) -> Matrix:
        return (Softmax().forward(a) - t) / len(a)

    def check_targets(self, t: Matrix) -> None:
        for i, row in enumerate(t.rows(), 1):
            if min(row) < 0 or abs(sum(row) - 1) > 1e-9:
                raise DataError(
                    f"T, row {i}: cross-entropy needs one-hot targets, such as "
                    f"[0, 1, 0] for the second of three classes, not {list(row)}."
                )


LOSSES: dict[str, Loss] = {
    "mse": MeanSquaredError(),
    "binary_cross_entropy": BinaryCrossEntropy(),
    "cross_entropy": CrossEntropy(),
}
