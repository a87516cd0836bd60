import math
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import Matrix, ShapeError, SingularMatrixError, Vector, solve
from purenn.linalg.elimination import eliminate
from tests.strategies import matrices, sizes, vectors


def determinant(a):
    """By Leibniz's formula, which shares nothing with elimination."""
    return sum(
        (-1) ** sum(p[j] > p[i] for i in range(len(p)) for j in range(i))
        * math.prod(a[i, j] for i, j in enumerate(p))
        for p in permutations(range(len(a)))
    )


@given(sizes.flatmap(lambda n: st.tuples(matrices(n, n), vectors(n))))
def test_the_solution_solves_the_system_unless_it_is_singular(system):
    a, b = system
    if determinant(a) == 0:
        with pytest.raises(SingularMatrixError):
            solve(a, b)
    else:
        assert a @ solve(a, b) == b


def test_floats_are_singular_just_when_the_typed_numbers_are_however_scaled():
    random, singular = Random(0), 0
    for _ in range(400):
        n = random.randint(2, 7)
        choices = [0] * random.randint(0, 12) + [0.1, 0.2, 0.3, -0.7, 1.1]
        a = Matrix([[random.choice(choices) for _ in range(n)] for _ in range(n)])
        rows, columns = (
            Vector([10.0 ** random.randint(-20, 20) for _ in a]) for _ in "rc"
        )
        scaled = a * rows.outer(columns)
        try:
            exact = solve(a.exact(), [1] * n)
        except SingularMatrixError:
            singular += 1
            with pytest.raises(SingularMatrixError):
                solve(scaled, rows)
        else:
            x = solve(scaled, rows) * columns
            assert list(x) == pytest.approx(list(map(float, exact)), rel=1e-9, abs=1e-9)
    assert 100 < singular < 300


@pytest.mark.parametrize("n", [3, 10, 30])
def test_a_product_of_thin_matrices_is_singular(n):
    random = Random(n)
    a, b = (
        Matrix([[random.gauss(0, 1) for _ in range(n - 1)] for _ in range(n)])
        for _ in "ab"
    )
    with pytest.raises(SingularMatrixError):
        solve(a @ b.T, [1] * n)


def test_the_classic_cases():
    with pytest.raises(SingularMatrixError):
        solve([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]], [1, 2, 4])
    assert solve([[100, 1e20], [1, 1]], [1e20, 2]) == [1, 1]
    assert solve(Matrix([[2, 1], [1, 3]]) * 1e-20, [2e-20, 1e-20]) == [1, 0]


def test_floats_give_the_exact_answer_rounded_once():
    hilbert = Matrix([[1 / (i + j + 1) for j in range(9)] for i in range(9)])
    assert solve(hilbert, [1] * 9) == solve(hilbert.map(Fraction), [1] * 9).map(float)


@pytest.mark.parametrize("kind", [Fraction, float])
def test_replaying_the_steps_gives_their_rows(kind):
    rows = [
        Vector(row).map(kind) for row in [[0, 2, 1, 3], [4, 1, 1, 6], [2, 1, 8, 11]]
    ]
    steps = []
    assert solve([row[:3] for row in rows], [row[3] for row in rows], steps) == [
        1,
        1,
        1,
    ]
    assert str(steps[0]) == "swap row 1 and row 2"
    for target, source, factor, after in steps:
        if factor is None:
            rows[target], rows[source] = rows[source], rows[target]
        else:
            rows[target] -= factor * rows[source]
        assert Matrix(rows) == after


def test_the_shapes_must_agree():
    with pytest.raises(ShapeError, match="least_squares"):
        solve([[1], [2]], [1, 2])


def test_a_rows_scale_moves_with_it():
    # After the first swap, 2 is small for its row and 1 is large for its own.
    rows = [[0.0, 2.0, 100.0], [0.0, 1.0, 2.0], [1.0, 0.0, 0.0]]
    eliminate(rows)
    assert rows == [[1, 0, 0], [0, 1, 2], [0, 0, 96]]
