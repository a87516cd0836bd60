"""The usual mistakes. Each is a hint, and a function that makes that very mistake.

A hint is given only if the student's answers are that function's.

>>> MISTAKES["mse"]["The mean is missing: this is the sum."]([[1, 2]], [[0, 0]])
5.0
"""

from __future__ import annotations

import math
from typing import Any, Callable

from purenn import Matrix, Vector, exp, least_squares, log, sigmoid, softmax
from purenn.practice import tasks as t

SUM = "The mean is missing: this is the sum."
AT_OUTPUT = "The derivative is taken at the output z. It belongs at the input a."


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, (list, tuple)):
        return [_scaled(item, factor) for item in value]
    return value * factor


def _slope(a: Matrix) -> Matrix:
    return sigmoid(a) * sigmoid(-a)


def _dense(X: Any, W: Any, dA: Any, part: int, change: Callable[[Any], Any]) -> Any:
    gradients = list(t.dense_backward(X, W, dA))
    gradients[part] = change(gradients[part])
    return gradients


def _backward(X: Any, T: Any, layers: Any, slope: Callable[[Matrix], Any]) -> Any:
    """Backpropagation in which the sigmoid's slope comes from a wrong formula."""
    parts = t.network(layers).record(X, T).parts[:-1]
    d = parts[-1].d_y
    found: list[Any] = []
    for part in reversed(parts):
        if part.layer.learns:
            d = part.back(d)
            found.insert(0, list(part.gradients.values()))
        else:
            d = d * slope(part.x)
    return found


def _adam(
    w: Any, g: Any, m: Any, v: Any, rate: float, step: float, root: Any = math.sqrt
) -> Any:
    _, m, v = t.adam_step(w, g, m, v, 1, rate)
    size = (Vector(v) / (1 - 0.999**step)).map(root) + 1e-8
    return w - rate * Vector(m) / (1 - 0.9**step) / size, m, v


def _one_sided(f: Any, x: Any) -> Any:
    return [
        (f(Vector(x).with_entry(i, a + 1e-5).tolist()) - f(x)) / 1e-5
        for i, a in enumerate(x)
    ]


def _unmasked(Q: Any, K: Any, V: Any) -> Any:
    return softmax(Matrix(Q) @ Matrix(K).T / math.sqrt(len(Q[0]))) @ V


def _tanh(slope: Callable[[float], float]) -> Callable[..., Any]:
    """A wrong slope. Only for y = tanh(a * b), which is the first case with a tanh."""

    def mistake(steps: str, a: float, b: float) -> Any:
        c = a * b if steps == "y = (a * b).tanh()" else math.nan
        return [math.tanh(c), slope(c) * b, slope(c) * a]

    return mistake


MISTAKES: dict[str, dict[str, Any]] = {
    "dot": {
        "The products are not added up.": lambda a, b: Vector(a) * b,
        "The pairs are added, and not multiplied.": lambda a, b: sum(a) + sum(b),
        "Only the last product counts. Did you write = for +=?": lambda a, b: (
            a[-1] * b[-1]
        ),
        "Only the first product counts. Is the return inside the loop?": lambda a, b: (
            a[0] * b[0]
        ),
        "The last pair is left out.": lambda a, b: t.dot(a, b) - a[-1] * b[-1],
    },
    "perceptron": {
        "The bias is missing.": lambda x, w, b: t.perceptron(x, w, 0),
        "The step is missing: this is the sum.": lambda x, w, b: t.dot(x, w) + b,
        "The bias has the wrong sign.": lambda x, w, b: t.perceptron(x, w, -b),
    },
    "transpose": {"The matrix came back unchanged.": lambda A: A},
    "matmul": {
        "A transpose is wrong: this takes B's rows for its columns.": lambda A, B: (
            A @ Matrix(B).T
        ),
        "This is B @ A. The order matters.": lambda A, B: Matrix(B) @ A,
        "This multiplies entry by entry.": lambda A, B: Matrix(A) * B,
        "Only the last product counts. Did you write = for +=?": lambda A, B: (
            Matrix(A)[:, -1:] @ B[-1:]
        ),
    },
    "add_bias": {
        "The bias runs down the rows. Entry j belongs to column j.": lambda X, b: (
            (Matrix(X).T + b).T
        ),
        "On lists, + joins them. Add entry by entry.": lambda X, b: [
            row + b for row in X
        ],
    },
    "sigmoid": {
        "The exponent has the wrong sign.": lambda a: sigmoid(-a),
        "The brackets around 1 + e^-a are missing.": lambda a: 1 + exp(-a),
    },
    "dense_forward": {
        "The bias is missing.": lambda X, W, b: Matrix(X) @ W,
        "A transpose is wrong: W has a column for each unit.": lambda X, W, b: (
            X @ Matrix(W).T + b
        ),
        "This is W @ X. The order matters.": lambda X, W, b: Matrix(W) @ X + b,
    },
    "forward": {
        "The last layer must have no sigmoid.": lambda X, ls: t.network(
            ls, output="sigmoid"
        )(X),
        "The sigmoid between the layers is missing.": lambda X, ls: t.network(
            ls, "identity"
        )(X),
        "The biases are missing.": lambda X, ls: t.forward(
            X, [(W, [0] * len(b)) for W, b in ls]
        ),
    },
    "softmax": {
        "The division by the sum is missing.": lambda a: exp(Vector(a) - max(a)),
        "The powers of e are missing.": lambda a: Vector(a) / sum(a),
    },
    "mse": {
        SUM: lambda Y, T: t.mse(Y, T) * Matrix(Y).size,
        "This is the mean over the rows only. Divide by all entries.": lambda Y, T: (
            t.mse(Y, T) * len(Y[0])
        ),
        "The brackets around rows * columns are missing.": lambda Y, T: (
            t.mse(Y, T) * len(Y[0]) ** 2
        ),
        "The square is missing.": lambda Y, T: (Matrix(Y) - T).mean(),
    },
    "cross_entropy": {
        SUM: lambda P, labels: t.cross_entropy(P, labels) * len(P),
        "This is the logarithm to base 2. Use math.log.": lambda P, c: (
            t.cross_entropy(P, c) / log(2)
        ),
        "This is the logarithm to base 10. Use math.log.": lambda P, c: (
            t.cross_entropy(P, c) / log(10)
        ),
    },
    "solve": {
        "The unknowns are in reverse order.": lambda A, b: t.solve(A, b)[::-1],
        "A transpose is wrong: each row of A is one equation.": lambda A, b: t.solve(
            t.plain(Matrix(A).T), b
        ),
    },
    "least_squares": {
        "The bias is missing: add the column of ones.": lambda X, y: (
            least_squares(X, y, False).weights
        ),
        "The bias must come last.": lambda X, y: [
            (w := t.least_squares(X, y))[-1],
            *w[:-1],
        ],
    },
    "relu": {
        "This is abs. Below 0 the answer is 0.": abs,
        "This is the slope of the ReLU, and not its value.": lambda a: a > 0,
        "This keeps the smaller of a and 0.": lambda a: min(a, 0),
    },
    "numerical_gradient": {
        "This is a one-sided difference. Go both ways.": _one_sided,
        "The slopes are 0. Is x copied, and 2*h in brackets?": lambda f, x: (
            [0] * len(x)
        ),
        "The two points are 2*h apart, and not h.": lambda f, x: (
            2 * t.numerical_gradient(f, x)
        ),
    },
    "dense_backward": {
        "A transpose is missing: dX is dA @ W.T.": lambda X, W, d: _dense(
            X, W, d, 0, lambda _: Matrix(d) @ W
        ),
        "A transpose is missing: dW is X.T @ dA.": lambda X, W, d: _dense(
            X, W, d, 1, lambda _: Matrix(X) @ d
        ),
        "dW is transposed. It needs the shape of W.": lambda X, W, d: _dense(
            X, W, d, 1, lambda g: g.T
        ),
        "dB is a mean here, and must be the sum.": lambda X, W, d: _dense(
            X, W, d, 2, lambda g: g / len(X)
        ),
        "dB must add up each column, not each row.": lambda X, W, d: _dense(
            X, W, d, 2, lambda _: Matrix(d).sum(axis=1)
        ),
    },
    "sigmoid_backward": {
        AT_OUTPUT: lambda A, dZ: _slope(sigmoid(A)) * dZ,
        "This takes a for z. The derivative needs z = sigmoid(a).": lambda A, dZ: (
            Matrix(A) * (1 - Matrix(A)) * dZ
        ),
        "The factor dZ of the chain rule is missing.": lambda A, dZ: _slope(Matrix(A)),
    },
    "backpropagate": {
        "The mean is missing in dY.": lambda X, T, ls: _scaled(
            t.backpropagate(X, T, ls), Matrix(T).size
        ),
        "dY must be divided by all entries, not only by the rows.": lambda X, T, ls: (
            _scaled(t.backpropagate(X, T, ls), len(T[0]))
        ),
        "The layers are in reverse order.": lambda *a: t.backpropagate(*a)[::-1],
        AT_OUTPUT: lambda X, T, ls: _backward(X, T, ls, lambda a: _slope(sigmoid(a))),
        "The sigmoid's slope is missing.": lambda X, T, ls: _backward(
            X, T, ls, lambda a: 1
        ),
    },
    "sgd_step": {
        "The sign is wrong: this goes uphill.": lambda w, g, rate: w + rate * Vector(g),
        "The learning rate is missing.": lambda w, g, rate: Vector(w) - g,
    },
    "adam_step": {
        "The bias correction is missing.": lambda w, g, m, v, n, rate: _adam(
            w, g, m, v, rate, math.inf
        ),
        "The bias correction needs the power `step`.": lambda w, g, m, v, n, rate: (
            _adam(w, g, m, v, rate, 1)
        ),
        "The square root is missing.": lambda w, g, m, v, n, rate: _adam(
            w, g, m, v, rate, n, abs
        ),
    },
    "standardize": {
        "This divides by n - 1. Here the mean is over n.": lambda c: (
            t.standardize(c) * math.sqrt(1 - 1 / len(c))
        ),
        "The square root is missing.": lambda c: t.standardize(c) / Vector(c).std(),
        "The mean is missing under the root: this is the sum.": lambda c: (
            t.standardize(c) / math.sqrt(len(c))
        ),
    },
    "fold": {
        "The training rows must come first.": lambda *a: t.fold(*a)[::-1],
        "The test rows are among the training rows too.": lambda rows, *a: (
            rows,
            t.fold(rows, *a)[1],
        ),
    },
    "Value": {
        AT_OUTPUT: _tanh(lambda c: 1 - math.tanh(math.tanh(c)) ** 2),
        "The slope of tanh is 1 - y*y, where y is its result.": _tanh(
            lambda c: 1 - c * c
        ),
        "Does backward start by setting a grad to 1?": lambda steps, a, b: [
            {"y = a * b": a * b, "y = a + b": a + b}.get(steps, math.nan),
            0,
            0,
        ],
    },
    "convolve": {
        "The filter is flipped. A network uses it as it is.": lambda x, w: t.convolve(
            x, [r[::-1] for r in w[::-1]]
        ),
        "The filter is transposed.": lambda x, w: t.convolve(x, t.plain(Matrix(w).T)),
        "The last row and column of windows are left out.": lambda x, w: [
            r[:-1] for r in t.plain(t.convolve(x, w))[:-1]
        ],
    },
    "attention": {
        "The mask is missing: a row must not see later ones.": _unmasked,
        "The division by the square root is missing.": lambda Q, K, V: t.attention(
            _scaled(Q, math.sqrt(len(Q[0]))), K, V
        ),
        "Q and K have changed places, as in a wrong transpose.": lambda Q, K, V: (
            t.attention(K, Q, V)
        ),
    },
}


def general(answer: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """The mistakes that can be made in any exercise, given its right answer."""
    return {
        "The result is transposed.": lambda *a: Matrix(answer(*a)).T,
        "All rows are one list, as with [[0] * n] * m.": lambda *a: (
            [Matrix(answer(*a)).rows()[-1]] * len(answer(*a))
        ),
        "The sign is wrong.": lambda *a: _scaled(answer(*a), -1),
        "A factor of 2 is missing.": lambda *a: _scaled(answer(*a), 0.5),
        "The result is twice what it should be.": lambda *a: _scaled(answer(*a), 2),
    }
