import numpy as np
import pytest

from purenn import Matrix, Network, Vector, fit, least_squares, solve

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
    assert repr(fit(x, np.array([0, 1, 0, 1, 1])).predict(x)) == "[0, 1, 0, 1, 1]"
