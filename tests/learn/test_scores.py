import pytest

from purenn import History, ShapeError, accuracy, r2


def test_whole_floats_are_classes():
    assert accuracy([1.0, 0.0, 3.0, 2.0], [1, 0, 3, 0]) == 0.75


def test_r2_of_constant_values_is_one_for_no_error_and_otherwise_zero():
    assert (r2([2, 2], [2, 2]), r2([2, 3], [2, 2])) == (1, 0)


@pytest.mark.parametrize("predicted", [[1], [1, 0, 1]])
def test_a_score_is_never_cut_short(predicted):
    with pytest.raises(ShapeError):
        accuracy(predicted, [1, 0])


def test_halving_a_loss_is_no_progress_below_a_thousandth_of_the_first():
    history = History()
    for loss in [1, 0.0008, 0.0004, 0.0002]:
        history.record(loss)
    assert (history.best_epoch, history.stalled_for) == (4, 2)
