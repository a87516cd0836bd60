import operator as op

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import purenn
from purenn import Matrix, Network, Vector, fit, least_squares, solve
from tests.strategies import any_matrix, floats, sizes, vectors

A = np.random.default_rng(0).normal(size=(5, 5))


def test_numpy_arrays_are_taken_everywhere():
    assert solve(A, A[0]).tolist() == pytest.approx(np.linalg.solve(A, A[0]))
    line = least_squares(A[:, :2], A[:, 4], intercept=False)
    assert line.weights.tolist() == pytest.approx(np.linalg.lstsq(A[:, :2], A[:, 4])[0])
    assert Network.random([5, 1])(A) == Network.random([5, 1])(A.tolist())
    assert (A @ Matrix(A)).entries == pytest.approx((A @ A).flatten())
    assert np.float32(2) * Vector(np.arange(2)) == Vector(np.array([False, True])) * 2


def test_fit_answers_with_pythons_own_labels():
    x = A.astype(np.float32)
    model = fit(
        x, np.array([0, 1, 0, 1, 1]), weight_decay=0
    )  # So it learns any labels.
    assert repr(model.predict(x)) == "[0, 1, 0, 1, 1]"


def same(ours, theirs):
    assert np.shape(theirs) == getattr(ours, "shape", ())
    ours = ours.tolist() if np.ndim(theirs) else ours
    np.testing.assert_allclose(ours, np.asarray(theirs, float), rtol=1e-9, atol=1e-9)


arrays = any_matrix(floats) | sizes.flatmap(lambda n: vectors(n, floats))


@pytest.mark.parametrize(
    "name", ["sum", "mean", "std", "max", "min", "argmax", "argmin"]
)
@given(arrays, st.sampled_from([None, 0, -1]), st.booleans())
def test_reductions(name, m, axis, keepdims):
    theirs = getattr(np.array(m.tolist()), name)(axis=axis, keepdims=keepdims)
    same(getattr(m, name)(axis=axis, keepdims=keepdims), theirs)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *((f, f) for f in [op.add, op.sub, op.mul, op.lt, op.le, op.gt, op.ge]),
        (purenn.equal, np.equal),
        (purenn.maximum, np.maximum),
        (purenn.minimum, np.minimum),
    ],
)
@given(any_matrix(floats))
def test_every_broadcast(ours, theirs, m):
    for other in [m[::-1], m[0], m[:, :1], m[0, 0]]:
        a, b = np.array(m.tolist()), np.array(other)
        same(ours(m, other), theirs(a, b))
        same(ours(other, m), theirs(b, a))


@pytest.mark.parametrize("name", ["exp", "log", "sqrt"])
@given(any_matrix(st.floats(1e-9, 700)))
def test_functions(name, m):
    same(getattr(purenn, name)(m), getattr(np, name)(m.tolist()))


@given(any_matrix(floats), st.data())
def test_indexing_and_reshaping(m, data):
    def index(n):
        one = st.integers(-n, n - 1)
        return data.draw(one | st.slices(n) | st.lists(one, min_size=2, max_size=2))

    a, (i, j) = np.array(m.tolist()), map(index, m.shape)
    for key in [i, (i, j)]:
        if a[key].size:
            same(m[key], a[key])
    same(m[m >= m[0, 0]], a[a >= a[0, 0]])
    for shape in [(-1,), (-1, 1), (m.shape[1], -1)]:
        same(abs(m).reshape(*shape), abs(a).reshape(*shape))
    assert (m.size, m.ndim) == (a.size, a.ndim)


@given(sizes, sizes, st.integers(0, 99))
def test_constructors_and_linear_algebra(n, k, seed):
    same(Matrix.zeros(n, k), np.zeros((n, k)))
    same(Vector.ones(n), np.ones(n))
    same(Matrix.identity(n), np.identity(n))
    same(purenn.one_hot([n - 1, 0], n), np.eye(n)[[n - 1, 0]])
    a, b = Matrix.random(n, n, seed=seed), Matrix.random(n, k, seed=seed + 1)
    same(purenn.inverse(a), np.linalg.inv(a.tolist()))
    same(purenn.determinant(a), np.linalg.det(a.tolist()))
    same(solve(a, b), np.linalg.solve(a.tolist(), b.tolist()))


def test_a_frame_is_read_by_its_values():
    net, rows = Network.random([2, 1]), [[10, 20], [30, 41]]
    assert net(pd.DataFrame(rows)) == net(rows)
    assert net(pd.Series(rows[0], index=["a", "b"])) == net(rows[0])
    assert pd.DataFrame(rows) + Matrix(rows) == 2 * Matrix(rows)


def test_a_numbered_frame_is_matched_by_position():
    a = np.random.default_rng(0).normal(size=(30, 4))
    model = fit(a[:, :3], a[:, 3], epochs=2)
    assert model.predict(pd.DataFrame(a)) == model.predict(a[:, :3])
    assert model.predict(pd.DataFrame(a[:, :3])) == model.predict(a[:, :3])


def test_a_masked_cell_is_missing():
    masked = np.ma.array([[1.0, 2.0]], mask=[[False, True]])
    with pytest.raises(purenn.DataError, match="row 1, entry 2"):
        Matrix(masked)
    model = fit(A[:, :2], A[:, 3], epochs=2)
    assert model.predict(masked) == model.predict([[1.0, None]])
