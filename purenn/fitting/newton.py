"""Newton's method: the best linear model for classes, in about ten steps.

Gradient descent knows only the slope of the loss, so it has to guess how far to go.
Newton's method also uses the curvature, which says how fast the slope changes. With
one weight, the slope g reaches 0 after a step of g / h, where h is the curvature.
With many, g is a vector and H is a matrix, and the step solves

    H @ step = g

Elimination does that. If the loss were a parabola, one step would reach its lowest
point. Near that point it almost is one, so each step doubles the right digits.

Here 1 of 4 rows says yes at x = 0, and 3 of 4 at x = 1. The odds go from 1/3 to 3,
so the weight should be log(9), which is 2.1972:

>>> x, t = Matrix([[0.0] * 4 + [1.0] * 4]).T, Matrix([[1, 0, 0, 0, 1, 1, 1, 0]]).T
>>> round(logistic_regression(x, t, penalty=0).params["W1"][0, 0], 4)
2.1972
"""

from __future__ import annotations

from itertools import combinations_with_replacement, product
from operator import mul
from typing import Callable

from purenn.fitting.ridge import all_dots
from purenn.learn.samples import Samples, mean_loss
from purenn.linalg.elimination import gauss_solve
from purenn.linalg.kernel import dot
from purenn.linalg.matrix import Matrix, Vector
from purenn.nn.network import Network

ROWS_AT_ONCE = 1_000  # To spare memory.
# Adding one number to all of a softmax's biases changes nothing, so H is singular.
# This much on its diagonal mends that. The steps still end where g is 0.
LEAST_CURVATURE = 1e-8
NEGLIGIBLE = 1e-6  # A step that lowers the cost by less than this is the last one.


def logistic_regression(
    x: Samples,
    t: Matrix,
    penalty: float,
    after_step: Callable[[int], None] = lambda step: None,
) -> Network:
    """The one-layer network with the least cost.

    The cost is the cross-entropy summed over the rows, plus `penalty` times half the
    sum of the squared weights. `t` is one column of 0 and 1, or is one-hot.
    `after_step` is told how many steps are done.
    """
    inputs, outputs = x.take_rows([0]).shape[1], t.shape[1]
    loss = "binary_cross_entropy" if outputs == 1 else "cross_entropy"
    # The unknowns are each output's weights and then its bias, which has no penalty.
    penalties = Vector(([penalty] * inputs + [0.0]) * outputs)
    diagonal = Matrix.identity(len(penalties)) * (penalties + LEAST_CURVATURE)

    def cost(w: Vector) -> float:
        total = len(x) * mean_loss(_network(w, outputs), x, t, loss)
        return float(total + penalties @ (w * w) / 2)

    w = Vector([0.0] * len(penalties))
    lowest, done = cost(w), 0
    while True:
        net, g, h = _network(w, outputs), penalties * w, diagonal
        for start in range(0, len(x), ROWS_AT_ONCE):
            rows = range(start, min(start + ROWS_AT_ONCE, len(x)))
            slope, curvature = _derivatives(net, x.take_rows(rows), t.take_rows(rows))
            g, h = g + slope, h + curvature
        step = gauss_solve(h, g)
        # Far from the lowest point a step can overshoot. It is halved until it helps.
        while g @ step > NEGLIGIBLE:
            new_cost = cost(w - step)
            if new_cost < lowest:
                break
            step = step / 2
        else:  # No step is left that would gain anything to speak of.
            return _network(w - step, outputs)
        w, lowest, done = w - step, new_cost, done + 1
        after_step(done)


def _derivatives(net: Network, x: Matrix, t: Matrix) -> tuple[Vector, Matrix]:
    """These rows' share of g and of H.

    Take the weight from input a to output k, whose probability is p[k]. A row adds
    a * (p[k] - t[k]) to its slope. The weight from input b to output m changes that
    slope at the rate a * b * p[k] * (1 - p[m]) if m is k. For any other output, the 1
    is a 0. So H has a block for each pair of outputs, and the block for (m, k) is that
    for (k, m).
    """
    p = net(x)
    inputs = [*x.T.rows(), [1.0] * len(x)]  # A bias is the weight of an input of 1.
    g = [dot(a, error) for error in (p - t).T.rows() for a in inputs]
    chances, outputs, blocks = p.T.rows(), range(p.shape[1]), {}
    for k, m in combinations_with_replacement(outputs, 2):
        rates = [pk * ((k == m) - pm) for pk, pm in zip(chances[k], chances[m])]
        weighted = [list(map(mul, a, rates)) for a in inputs]
        blocks[k, m] = blocks[m, k] = all_dots(weighted, inputs)
    h: list[float] = []
    for k, i in product(outputs, range(len(inputs))):  # A row for each unknown.
        for m in outputs:
            h += blocks[k, m][i]
    return Vector(g), Matrix.unchecked(h, (len(g), len(g)))


def _network(w: Vector, outputs: int) -> Network:
    *weights, biases = w.reshape(outputs, -1).T.tolist()
    output = "sigmoid" if outputs == 1 else "softmax"
    return Network.from_weights({"W1": weights, "B1": biases}, output=output)
