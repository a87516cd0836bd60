"""The floor: the same arithmetic on bare lists, with no classes and no checks."""

import math
import sys
from math import sqrt
from operator import mul
from random import Random


def loop_dot(a, b):
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def mapped_dot(a, b):
    return sum(map(mul, a, b))


dot = (
    loop_dot
    if sys.implementation.name == "pypy"
    else getattr(math, "sumprod", mapped_dot)
)


def product(a, b):
    columns = list(map(list, zip(*b)))
    return [[dot(row, column) for column in columns] for row in a]


def normal_equations(x, y):
    """Least squares in plain floats, with the full product X.T @ X."""
    columns = [[1.0] * len(x), *map(list, zip(*x))]
    rows = [[dot(a, b) for b in [*columns, y]] for a in columns]
    for k, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                factor = row[k] / pivot[k]
                row[:] = [a - factor * b for a, b in zip(row, pivot)]
    return [row[-1] / row[k] for k, row in enumerate(rows)]


def train(weights, x, t, rate, epochs, batch_size):
    """SGD on the mean squared error, with one ReLU layer. W1 and W2 are transposed."""
    w1, b1, w2, b2 = weights
    order, steps = list(range(len(x))), 0
    for _ in range(epochs):
        if batch_size < len(x):
            order = list(range(len(x)))
            Random(steps).shuffle(order)
        for start in range(0, len(x), batch_size):
            batch = order[start : start + batch_size]
            xs, k = [x[i] for i in batch], 2 * rate / (len(batch) * len(b2))
            layer1, layer2, back = list(zip(w1, b1)), list(zip(w2, b2)), list(zip(*w2))
            hs = [
                [a if (a := dot(r, w) + b) > 0 else 0.0 for w, b in layer1] for r in xs
            ]
            d2 = [
                [k * (dot(h, w) + b - y) for (w, b), y in zip(layer2, t[i])]
                for h, i in zip(hs, batch)
            ]
            d1 = [
                [dot(d, w) if z else 0.0 for w, z in zip(back, h)]
                for d, h in zip(d2, hs)
            ]
            xs, hs, d1, d2 = (list(zip(*rows)) for rows in (xs, hs, d1, d2))
            w1 = [[w - dot(c, d) for w, c in zip(ws, xs)] for ws, d in zip(w1, d1)]
            w2 = [[w - dot(c, d) for w, c in zip(ws, hs)] for ws, d in zip(w2, d2)]
            b1 = [b - sum(d) for b, d in zip(b1, d1)]
            b2 = [b - sum(d) for b, d in zip(b2, d2)]
            steps += 1
    return w1, b1, w2, b2


def optimizer_step(name, w, g, state, rate, decay):
    """One step with weight decay and PyTorch's settings. `state` is changed."""
    g = [b + decay * a for a, b in zip(w, g)]
    m, v, n = state
    if name == "sgd":
        return [a - rate * b for a, b in zip(w, g)]
    if name == "momentum":
        state[0] = m = [0.9 * a + b for a, b in zip(m, g)]
        return [a - rate * b for a, b in zip(w, m)]
    if name == "adagrad":
        state[1] = v = [a + b * b for a, b in zip(v, g)]
        return [a - rate * b / (sqrt(c) + 1e-10) for a, b, c in zip(w, g, v)]
    if name == "rmsprop":
        state[1] = v = [0.99 * a + 0.01 * b * b for a, b in zip(v, g)]
        return [a - rate * b / (sqrt(c) + 1e-8) for a, b, c in zip(w, g, v)]
    m = [0.9 * a + 0.1 * b for a, b in zip(m, g)]
    v = [0.999 * a + 0.001 * b * b for a, b in zip(v, g)]
    state[:] = m, v, n + 1
    c1, c2 = 1 - 0.9 ** (n + 1), 1 - 0.999 ** (n + 1)
    return [a - rate * (b / c1) / (sqrt(c / c2) + 1e-8) for a, b, c in zip(w, m, v)]
