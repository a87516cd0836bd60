import gzip
import json
import struct
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import DataError, Network, load, read_idx
from purenn.data.idx import read_folder


def idx(shape, values):
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape) + bytes(values)


def read(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(data)
        return read_idx(Path(folder, "file"))


def write_pair(write, part, count):
    """Images whose bright pixel's position is their label."""
    labels = [i % 3 for i in range(count)]
    pixels = [255 * (j == label) for label in labels for j in range(4)]
    write(gzip.compress(idx([count, 2, 2], pixels)), f"{part}-images-idx3-ubyte.gz")
    return write(idx([count], labels), f"{part}-labels-idx1-ubyte").parent


@given(
    st.lists(st.binary(min_size=6, max_size=6), min_size=1),
    st.sampled_from([bytes, gzip.compress]),
)
def test_what_is_written_is_read_back(images, pack):
    found = read(pack(idx([len(images), 2, 3], b"".join(images))))
    assert list(found) == list(map(list, images))


@given(
    st.sampled_from([b"", b"\0\0\x08\x01\0\0\0", b"\0\0\x08\x03", b"\x1f\x8b\x08"]),
    st.binary(),
)
def test_any_bytes_give_a_result_or_a_data_error(start, rest):
    try:
        assert len(read(start + rest)) > 0
    except DataError as error:
        assert "file" in str(error)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("shape", "message"),
    [([60_000, 28, 28], "fewer"), ([2**31] * 3, "limit"), ([1, 1, 1], "more")],
)
def test_a_false_header_is_refused(pack, shape, message):
    with pytest.raises(DataError, match=message):
        read(pack(idx(shape, [0] * 4)))


def test_a_folder_trains_saves_and_predicts(run, write):
    folder = write_pair(write, "train", 30)
    assert (
        json.loads(run("train", folder, "--json", "--epochs", 1)[1])["test_rows"] == 30
    )
    write_pair(write, "t10k", 9)
    scores = json.loads(
        run("train", folder, "--json", "--epochs", 30, "--save", folder / "m.json")[1]
    )
    assert (scores["rows"], scores["test_rows"], scores["network"]) == (30, 9, 1)
    _, out, err = run("predict", folder / "m.json", folder, "--json")
    assert (json.loads(out), err[:14]) == ([0, 1, 2] * 3, "Accuracy 1.000")
    assert load(folder / "m.json").predict([[0, 255, 0, 0]]) == [1]
    assert (
        "is an input"
        in run("train", folder, "--save", folder / "t10k-labels-idx1-ubyte")[2]
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "{0}-{1}-{2}-ubyte/{0}-{1}-{2}-ubyte",
        "{0}-{1}.{2}-ubyte",
        "MNIST/raw/{0}-{1}-{2}-ubyte",
        "emnist-digits-{0}-{1}-{2}-ubyte",
    ],
)
def test_a_folder_may_be_laid_out_as_others_do(tmp_path, pattern):
    def lay_out(folder):
        for part, n in [("train", 3), ("test", 2)]:
            for kind, form, shape in [
                ("images", "idx3", [n, 1, 1]),
                ("labels", "idx1", [n]),
            ]:
                path = folder / pattern.format(part, kind, form)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(idx(shape, range(n)))

    lay_out(tmp_path)
    assert [labels for _, labels in read_folder(tmp_path)] == [[0, 1, 2], [0, 1]]


def test_several_sets_are_not_mixed_and_mnist_is_explained(run, write):
    write_pair(write, "digits-train", 3)
    assert "several sets" in run("train", write_pair(write, "letters-train", 3))[2]
    assert "Kaggle" in run("train", "mnist")[2]


def test_the_books_network_gets_the_books_score(shared):
    weights = json.loads((shared / "mnist/book-weights.json").read_bytes())
    net = Network.from_weights(weights, hidden="sigmoid")
    images = read_idx(shared / "mnist/t10k-images-idx3-ubyte.gz")
    labels = read_idx(shared / "mnist/t10k-labels-idx1-ubyte.gz")
    assert (images.shape, labels[:10]) == (
        (10_000, 28, 28),
        [7, 2, 1, 0, 4, 1, 4, 9, 5, 9],
    )
    outputs = net(images.take_rows(range(100)))  # The benchmark runs all 10,000.
    assert sum(row.argmax() == label for row, label in zip(outputs, labels)) == 96
