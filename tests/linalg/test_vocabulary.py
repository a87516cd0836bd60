"""Exact laws of the names that arrays share with NumPy."""

import math
import statistics
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from purenn import (
    Matrix,
    PurennError,
    SingularMatrixError,
    Vector,
    determinant,
    equal,
    exp,
    inverse,
    log,
    maximum,
    minimum,
    numerical_gradient,
    one_hot,
    solve,
    sqrt,
)
from tests.strategies import any_matrix, chains, matrices, sizes

M = Matrix([[1, 2, 3], [4, 5, 6]])
square_pairs = sizes.flatmap(lambda n: st.tuples(matrices(n, n), matrices(n, n)))


def kinds(array):
    return set(map(type, array.entries))


@given(any_matrix())
def test_zeros_ones_and_the_identity_are_neutral_and_exact(m):
    rows, columns = m.shape
    for same in [
        m + Matrix.zeros(rows, columns),
        m * Matrix.ones(m.shape),
        Matrix.identity(rows) @ m @ Matrix.identity(columns),
    ]:
        assert (same, kinds(same)) == (m, {Fraction})


@given(any_matrix())
def test_a_sum_along_an_axis_is_a_product_with_ones(m):
    rows, columns = m.shape
    assert m.sum(axis=0) == Vector.ones(rows) @ m == m.mean(axis=0) * rows
    assert m.sum(axis=1) == m @ Vector.ones(columns) == m.sum(axis=-1)
    assert m.sum(axis=1, keepdims=True) == m @ Matrix.ones(columns, 1)
    assert m.sum(axis=0, keepdims=True) == Matrix.ones(1, rows) @ m
    assert m.sum(keepdims=True) == [[m.mean() * m.size]]


@given(any_matrix())
def test_centred_rows_add_up_to_zero(m):
    assert (m - m.mean(axis=1, keepdims=True)).sum(axis=1) == Vector.zeros(len(m))
    assert m.mean(axis=1, keepdims=True) - m == -(m.T - m.mean(axis=1)).T
    assert m.std() == pytest.approx(statistics.pstdev(m.entries))


@given(any_matrix())
def test_argmax_picks_the_maximum(m):
    assert m[range(len(m)), m.argmax(axis=1).tolist()] == m.max(axis=1)
    assert m.reshape(-1)[m.argmin()] == m.min() == -(-m).max()
    assert (one_hot(m.argmax(axis=1), m.shape[1]) * m).sum(axis=1) == m.max(axis=1)


@given(square_pairs)
def test_comparisons_and_maxima_agree(pair):
    a, b = pair
    assert (a < b) + equal(a, b) + (a > b) == Matrix.ones(a.shape)
    assert (a <= b) == ~(a > b) == (b >= a) == (a < b) | equal(a, b)
    assert (a <= b) & (a >= b) == equal(a, b)
    assert maximum(a, b) == (a + b + abs(a - b)) / 2 == a + b - minimum(a, b)
    assert kinds(maximum(a, 0)) == {Fraction}


@given(chains(2), st.data())
def test_picking_rows_is_a_product_with_one_hot_rows(chain, data):
    a, b = chain
    rows = data.draw(st.lists(st.integers(0, len(a) - 1), min_size=1))
    assert a[rows] == one_hot(rows, len(a)) @ a
    assert (a @ b)[rows] == a[rows] @ b


@given(square_pairs)
def test_determinants_multiply_and_an_inverse_undoes(pair):
    a, b = pair
    assert determinant(a @ b) == determinant(a) * determinant(b.T)
    assume(determinant(a))
    assert a @ inverse(a) == Matrix.identity(len(a))
    assert solve(a, b) == inverse(a) @ b


def test_determinants_with_a_swap_and_with_no_inverse():
    assert determinant([[0, 2], [3, 1]]) == -6
    assert determinant([[1, 2], [2, 4]]) == 0
    with pytest.raises(SingularMatrixError):
        inverse([[1, 2], [2, 4]])


@given(any_matrix())
def test_exp_log_and_sqrt_undo_each_other(m):
    assert log(exp(m)).entries == pytest.approx(m.entries, abs=1e-14)
    assert sqrt(m * m).entries == pytest.approx(abs(m).entries)
    assert exp(1) == math.e


@given(square_pairs)
def test_the_numerical_gradient_of_a_quadratic_is_exact(pair):
    a, b = pair
    assert numerical_gradient(lambda x: x @ a @ x, b[0]) == (a + a.T) @ b[0]


def test_random_arrays_are_standard_normal_and_seeded():
    m = Matrix.random(100, 100, seed=3)
    assert (m.mean(), m.std()) == pytest.approx((0, 1), abs=0.04)
    assert m == Matrix.random(100, 100, seed=3) != Matrix.random(100, 100)


def test_masks_pick_entries_and_rows():
    assert M[M[:, :1] > 1] == M[(M > 3)[:, 0]] == M[(M[:, :1] > 1).flatten()] == M[1:]
    assert (M[M > 4], M[M[:, 0] > 1], M[[True, False]]) == ([5, 6], M[1:], M[:1])
    assert (M[[0, 1]], M[:, [2, 0]], M[[1, 0], [0, 2]]) == (M, [[3, 1], [6, 4]], [4, 3])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: bool(M > 0), "neither true nor false"),
        (lambda: Matrix([[1], [2]]) + Vector([1, 2]), "Flatten the column"),
        (lambda: M.reshape(4, -1), "cannot reshape"),
        (lambda: M.reshape(-1, -1), "cannot reshape"),
        (lambda: M.sum(axis=2), "no axis 2"),
        (lambda: M[[0, 2]], "no row 2"),
        (lambda: M[[0, 1], [0]], "2 rows with 1 columns"),
        (lambda: M[M.T > 1], "flat list"),
        (lambda: 1 / (M - 6), "row 2, entry 3: cannot divide by zero"),
        (lambda: Vector([1, 10**400]) * 1.0, "entry 2 is too large"),
        (lambda: M[0.5], "whole number"),
        (lambda: M[M[0] > 1], "mask has 3"),
        (lambda: M[M == 1], "equal"),
        (lambda: Matrix([[10**400, 1.0]]), "row 1, entry 1 is too large"),
        (lambda: Matrix.zeros(10**5, 10**5), "limit"),
        (lambda: exp([0, 1000]), "entry 2"),
        (lambda: sqrt(-1), "not defined"),
        (lambda: one_hot([0, 3], 3), "row 2: 3 is not a class"),
        (lambda: one_hot([0.5], 3), "not a class"),
        (lambda: inverse(M), "square"),
        (lambda: numerical_gradient(lambda m: m, M), "one number"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(PurennError, match=message):
        attempt()
