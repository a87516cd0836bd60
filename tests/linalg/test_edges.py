"""Small cases beside the laws: mixed arguments, extreme sizes and near misses."""

import pytest

from purenn import (
    Matrix,
    PurennError,
    ShapeError,
    Vector,
    determinant,
    equal,
    least_squares,
    one_hot,
)


def test_equal_takes_a_number_on_either_side_or_on_both():
    assert equal([1, 2], 2) == equal(2, [1, 2]) == [0, 1]
    assert [equal(a, 2) for a in (1, 2, 3)] == [0, 1, 0]


def test_one_hot_has_just_enough_columns_by_default():
    assert one_hot([2, 0]) == [[0, 0, 1], [1, 0, 0]]
    assert (one_hot([0]), one_hot(1)) == ([[1]], [0, 1])


def test_powers_go_entry_by_entry():
    assert (Vector([2, 3]) ** 2, 2 ** Vector([2, 3])) == ([4, 9], [4, 8])
    with pytest.raises(PurennError):
        Vector([-1]) ** 0.5


@pytest.mark.parametrize("shape", [(3, 4), (2, 2), (2, 1), (1, 2)])
def test_only_a_column_of_the_same_height_is_broadcast(shape):
    with pytest.raises(ShapeError):
        Matrix.ones(3, 2) + Matrix.ones(shape)


def test_zeros_and_ones_that_may_be_a_mask_are_not_taken_for_positions():
    with pytest.raises(PurennError, match="mask"):
        Vector([5, 6, 7])[Vector([1, 0, 1])]


def test_a_float_determinant_is_exact_or_refused():
    assert determinant([[0.5, 2.0], [1.5, 0.25]]) == 0.125 - 3
    assert determinant([[0.5]]) == 0.5
    assert determinant([[10**200, 0], [0, 10**200]]) == 10**400
    for size in (1e200, 1e-200):
        with pytest.raises(PurennError, match="float"):
            determinant([[size, 0], [0, size]])


@pytest.mark.parametrize(("start", "step"), [(4e15, 1.0), (2.0**43, 0.125)])
def test_floats_that_differ_only_in_their_last_digits_still_give_the_slope(start, step):
    line = least_squares([[start + i * step] for i in range(9)], range(9))
    assert (line.weights, line.bias) == ([1 / step], -start / step)


def test_a_line_with_no_intercept_goes_through_the_origin():
    line = least_squares([[1], [2]], [3, 1], intercept=False)  # w = (3 + 2) / (1 + 4)
    assert (line.weights, line.bias) == ([1], 0)


def test_a_longer_row_is_ragged_too():
    with pytest.raises(ShapeError, match="ragged"):
        Matrix([[1], [2, 3]])
