import pytest

from purenn import Sequences, ShapeError, batches


def test_a_packed_batch_can_be_dealt_out_again_by_its_sequences():
    packed = Sequences([[1, 2, 3], [4], [5, 6]]).take_rows([0, 1, 2])
    dealt = [(x.entries, t.entries) for x, t in batches(packed, packed, 1)]
    assert sorted(dealt) == [(item, item) for item in [(1, 2, 3), (4,), (5, 6)]]


@pytest.mark.parametrize("t", [[[1], [2, 3, 4]], [[1, 2, 3], [4]]])
def test_each_target_sequence_must_be_as_long_as_its_input(t):
    with pytest.raises(ShapeError):
        list(batches(Sequences([[1, 2], [3, 4]]), t))
