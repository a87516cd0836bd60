"""Dropout: training with units missing, so that none can be leaned on alone.

For each batch, a random share of a layer's values is set to zero. The rest are
scaled up to keep the total the same on average. Outside of training, nothing is
dropped.

>>> ones = Matrix([[1.0] * 6])
>>> Dropout(0.5).forward(ones)
Matrix([[1.0, 1.0, 1.0, 1.0, 1.0, 1.0]])
>>> with_masks([Dropout(0.5)], seed=0)[0].forward(ones)
Matrix([[2.0, 2.0, 0.0, 0.0, 2.0, 0.0]])
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from purenn.errors import require_range
from purenn.linalg import Matrix
from purenn.nn.activations import Identity
from purenn.nn.layers import Layer


class Dropout(Identity):
    """The identity, which `train` swaps for a `Mask`. `rate` is the share dropped.

    >>> Dropout(0.2)
    Dropout(0.2)
    """

    def __init__(self, rate: float = 0.5) -> None:
        super().__init__()
        self.rate = require_range("the dropout rate", rate, below=1)

    def __repr__(self) -> str:
        return f"Dropout({self.rate})"


class Mask(Layer):
    """One batch's dropout. Its seed fixes which values go, forward and backward.

    >>> Mask(0.5, seed=0).backward(Matrix([[9, 9, 9]]), Matrix([[1, 1, 1]]))
    Matrix([[2.0, 2.0, 0.0]])
    """

    def __init__(self, rate: float, seed: int) -> None:
        self.rate, self.seed = rate, seed

    def forward(self, x: Matrix) -> Matrix:
        random, boost = Random(self.seed), 1 / (1 - self.rate)
        return x.map(
            lambda value: 0.0 if random.random() < self.rate else boost * value
        )

    def backward(self, x: Matrix, d_y: Matrix) -> Matrix:
        # A value that was dropped has no effect, and the others a boosted one.
        return self.forward(d_y)


def with_masks(layers: Sequence[Layer], seed: int) -> list[Layer]:
    """The layers for one batch: each `Dropout` replaced by a mask of its own.

    >>> with_masks([Identity(), Dropout()], seed=0)
    [Identity(), Mask()]
    """
    return [
        Mask(layer.rate, seed * len(layers) + i)
        if isinstance(layer, Dropout)
        else layer
        for i, layer in enumerate(layers)
    ]
