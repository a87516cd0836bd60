import math
import re
from fractions import Fraction
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from purenn import Matrix, least_squares
from purenn.linalg.normal_equations import fit_line
from tests.strategies import regression_problems

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{i}" for i in range(1, 6)]


@given(regression_problems())
def test_the_residual_is_orthogonal_to_every_column(problem):
    x, y = problem
    residual = y - least_squares(x, y)(x)
    assert residual.sum() == 0
    assert all(column @ residual == 0 for column in x.T)


@given(regression_problems())
def test_with_a_ridge_the_residual_balances_the_weights(problem):
    x, y = problem
    line = least_squares(x, y, ridge=3)
    assert x.T @ (y - line(x)) == 3 * line.weights


@given(regression_problems(st.integers(-64, 64).map(lambda n: n / 8)))
def test_floats_give_the_exact_answer(problem):
    x, y = problem
    line, exact = least_squares(x, y), least_squares(x.exact(), y.exact())
    assert line.dependent == exact.dependent
    expected = [float(w) for w in [*exact.weights, exact.bias]]
    assert [*line.weights, line.bias] == pytest.approx(expected, rel=2**-52, abs=1e-40)


@pytest.mark.parametrize("kind", [float, Fraction])
@pytest.mark.parametrize("name", NIST)
def test_nist_certified_coefficients(shared, name, kind):
    text = (shared / "nist" / f"{name}.dat").read_text("ascii")
    certified = [Fraction(b) for b in re.findall(r"^ +B\d+ +(\S+)", text, re.MULTILINE)]
    data = [
        [*map(kind, line.split())] for line in text.splitlines()[60:] if line.strip()
    ]
    intercept = not name.startswith("NoInt")
    powers = range(1, len(certified) + 1 - intercept)
    x = [row[1:] if len(row) > 2 else [row[1] ** p for p in powers] for row in data]
    line = least_squares(x, [row[0] for row in data], intercept)
    found = [line.bias] * intercept + line.weights.tolist()
    assert (line.dependent, len(found)) == ([], len(certified))
    for ours, theirs in zip(found, certified):
        if kind is Fraction:
            last_digit = Fraction(10) ** (math.floor(math.log10(abs(theirs))) - 14)
            assert abs(ours - theirs) <= last_digit / 2
        else:
            assert abs(ours / theirs - 1) < (1e-7 if name == "Filip" else 1e-13)


@pytest.mark.parametrize(
    ("row", "dependent"),
    [
        (lambda i, a, b: [0.1, a], [0]),
        (lambda i, a, b: [a, 0.0, b, a], [1, 3]),
        (lambda i, a, b: [i % 3 == 0, i % 3 == 1, i % 3 == 2, a], [2]),
        (lambda i, a, b: [a, a * 1.8 + 32, b], [1]),
        (lambda i, a, b: [1.7e9 + 1e5 * a, 1.7e9 + 1e5 * a + b, b], [2]),
        (lambda i, a, b: [1.7e9 + i, a], []),
        (lambda i, a, b: [1.7e12 + i, a], []),
        (lambda i, a, b: [1e-150 * a, 1e150 * b], []),
    ],
)
def test_a_column_that_repeats_earlier_ones_gets_weight_zero(row, dependent):
    random = Random(0)
    x = Matrix([row(i, random.random(), random.random()) for i in range(30)])
    line = least_squares(x, [random.random() for _ in x])
    assert line.dependent == dependent
    assert [j for j, w in enumerate(line.weights) if w == 0] == dependent


@pytest.mark.parametrize("start", [10**13, 1.7e15])
def test_a_large_offset_does_not_hide_the_slope(start):
    line = least_squares([[start + i] for i in range(5)], [0, 2, 4, 6, 8])
    assert (line.weights, line.dependent) == ([2], [])


@given(regression_problems())
def test_the_plain_normal_equations_give_the_careful_line(problem):
    line = least_squares(*problem)
    assume(not line.dependent)
    assert fit_line(*problem) == [*line.weights, line.bias]
