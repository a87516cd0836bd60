"""Hypothesis strategies that draw arrays whose shapes fit together."""

from fractions import Fraction

from hypothesis import strategies as st

from purenn import Conv2D, Matrix, Network, Vector, one_hot
from purenn.nn.functions import ACTIVATIONS

sizes = st.integers(1, 4)
fractions = st.builds(Fraction, st.integers(-9, 9), st.integers(1, 6))
floats = st.floats(-1e3, 1e3).map(lambda x: x if abs(x) > 1e-9 else 0.0)

PAIRINGS = [(output, "mse") for output in ACTIVATIONS]
PAIRINGS += [("sigmoid", "binary_cross_entropy"), ("softmax", "cross_entropy")]


def vectors(length, entries=fractions):
    return st.lists(entries, min_size=length, max_size=length).map(Vector)


def matrices(rows, columns, entries=fractions):
    row = st.lists(entries, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows).map(Matrix)


def any_matrix(entries=fractions):
    return st.tuples(sizes, sizes).flatmap(lambda shape: matrices(*shape, entries))


@st.composite
def chains(draw, count, entries=fractions):
    """Matrices that can be multiplied in order."""
    n = [draw(sizes) for _ in range(count + 1)]
    return [draw(matrices(a, b, entries)) for a, b in zip(n, n[1:])]


@st.composite
def regression_problems(draw, entries=fractions):
    rows = draw(st.integers(1, 7))
    return draw(matrices(rows, draw(sizes), entries)), draw(vectors(rows, entries))


@st.composite
def problems(draw):
    """A network of any depth, widths and activations, with X, T and a loss for it."""
    widths = [draw(sizes), *draw(st.lists(st.integers(2, 4), min_size=1, max_size=4))]
    hidden = [draw(st.sampled_from(list(ACTIVATIONS))) for _ in widths[2:]]
    output, loss = draw(st.sampled_from(PAIRINGS))
    rows, seed = draw(sizes), draw(st.integers(0, 10**6))
    layers = []
    for k, name in enumerate([*hidden, output]):
        layers += Network.random(widths[k : k + 2], output=name).layers
    net = Network(layers)
    for k, (name, w) in enumerate(net.params.items(), 1):  # Off every kink.
        net.params[name] = type(w).random(w.shape, seed=seed + k)
    classes = Matrix.random(rows, widths[-1], seed=seed - 1).argmax(axis=1)
    x = Matrix.random(rows, widths[0], seed=seed)
    return net, x, one_hot(classes, widths[-1]), loss


@st.composite
def convolutions(draw, entries=fractions):
    """A convolution with any channels, stride and padding, and two images for it."""
    size, stride, channels, filters = (draw(st.integers(1, 3)) for _ in range(4))
    padding = draw(st.integers(0, size - 1))
    shape = channels, draw(st.integers(size, 4)), draw(st.integers(size, 4))
    w, b = (
        draw(matrices(channels * size**2, filters, entries)),
        draw(vectors(filters, entries)),
    )
    layer = Conv2D(w, b, shape, size, stride, padding)
    return layer, draw(matrices(2, layer.input_width(), entries))
