"""Hypothesis strategies that draw arrays whose shapes fit together."""

from fractions import Fraction

from hypothesis import strategies as st

from purenn import Matrix, Vector

sizes = st.integers(1, 4)
fractions = st.builds(Fraction, st.integers(-9, 9), st.integers(1, 6))
floats = st.floats(-1e3, 1e3).map(lambda x: x if abs(x) > 1e-9 else 0.0)


def vectors(length, entries=fractions):
    return st.lists(entries, min_size=length, max_size=length).map(Vector)


def matrices(rows, columns, entries=fractions):
    row = st.lists(entries, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows).map(Matrix)


@st.composite
def chains(draw, count, entries=fractions):
    """Matrices that can be multiplied in order."""
    n = [draw(sizes) for _ in range(count + 1)]
    return [draw(matrices(a, b, entries)) for a, b in zip(n, n[1:])]


@st.composite
def regression_problems(draw, entries=fractions):
    rows = draw(st.integers(1, 7))
    return draw(matrices(rows, draw(sizes), entries)), draw(vectors(rows, entries))
