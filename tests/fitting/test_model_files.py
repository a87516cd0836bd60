import copy
import json
import os
import runpy
import tempfile
from fractions import Fraction
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purenn import Activation, DataError, LeakyReLU, Network, PurennError, load
from tests.examples import ROWS, TARGETS, model_of

EXAMPLES = Path(__file__).parents[1] / "storage/examples"
VERSION_1 = EXAMPLES / "version-1.json"


@pytest.mark.parametrize("target", TARGETS)
def test_a_loaded_model_is_the_saved_one(tmp_path, target):
    model, path = model_of(target), tmp_path / "model.json"
    model.save(path)
    loaded = load(path)
    assert loaded.outputs(ROWS) == model.outputs(ROWS)
    assert repr(loaded.predict(ROWS)) == repr(model.predict(ROWS))
    assert (str(loaded), loaded.scores, loaded.schema) == (
        str(model),
        model.scores,
        model.schema,
    )
    assert loaded.linear.weights() == model.linear.weights()


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_weight_is_read_back_bit_for_bit(weight):
    model = copy.deepcopy(model_of("big"))
    model.network.set_weights({"B3": [weight]})
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "m"))
        assert load(Path(folder, "m")).network.weights()["B3"][0].hex() == weight.hex()


@pytest.mark.parametrize("name", ["version-1", "version-2-table", "version-3-table"])
def test_a_tables_model_of_any_version_opens_for_good(name):
    # By hand: x = [(14 - 10) / 2, 0, 1, (11 - 1) / 5], so A1 = [2.5, -1], Y = 4.
    row = {"size": 14, "colour": "RED", "day": "12/01/1970"}
    assert load(EXAMPLES / f"{name}.json").predict([row]) == [100 + 4 * 10]


def test_a_version_1_model_gives_its_coefficients():
    # By hand: the line is 100 + 10 * (size - 10) / 2.
    found = load(VERSION_1).coefficients()
    assert (found["size"], found["(intercept)"]) == (5, 50)


def test_a_version_2_model_of_images_opens_for_good():
    # By hand: the sums of the 2x2 windows are 4, 8, 12 and 20, less 1. The largest is
    # 19, which batch norm makes (19 - 3) / 2 * 0.5 + 1 = 5.
    image = [255 * level for level in [1, 1, 3, 1, 1, 3, 5, 5, 11]]
    assert load(EXAMPLES / "version-2-image.json").predict([image]) == [
        pytest.approx(150)
    ]


def test_a_model_keeps_its_fractions_and_exports_them_as_floats(tmp_path):
    model, path = load(VERSION_1), tmp_path / "model.json"
    first, _, *rest = model.network.layers
    model.network = Network([first, LeakyReLU(Fraction(1, 7)), *rest])
    model.network.set_weights({"B2": [Fraction(1, 3)]})
    model.save(path)
    loaded = load(path)
    assert repr(loaded.network.weights()) == repr(model.network.weights())
    assert loaded.network.layers[1].slope == Fraction(1, 7)
    loaded.export(tmp_path / "m.safetensors")
    loaded.export(tmp_path / "m.py")
    # By hand: A1 = [2.5, -1] as above, so Y = 2 * 2.5 - 7 / 7 + 1/3.
    row = {"size": 14, "colour": "red", "day": "1970-01-12"}
    exported = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    assert exported(row) == pytest.approx(100 + 130 / 3)


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(write, monkeypatch, failure):
    def fail(_):
        raise failure

    path = write("old", "model.json")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((DataError, KeyboardInterrupt)):
        model_of("big").save(path, force=True)
    assert [p.read_bytes() for p in path.parent.iterdir()] == [b"old"]


def test_a_part_that_the_format_does_not_know_is_refused(tmp_path):
    model = copy.copy(model_of("price"))
    model.network = Network([*model.network.layers, Activation(abs, abs)])
    for save, name in [(model.save, "m.json"), (model.export, "m.py")]:
        with pytest.raises(PurennError, match="cannot save Activation"):
            save(tmp_path / name)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: '{"W1": [[1]]}', "not a purenn model"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer"),
        (lambda text: text.replace('"relu"', '"os.system"'), "no type of layer"),
        (lambda text: text.replace("0.5", "NaN"), "not finite"),
        (
            lambda text: text.replace('"version": 1', '"version": 3').replace(
                "[-1.0]", f'["{10**400}/3"]'
            ),
            "too large for a float",
        ),
        (lambda text: text.replace('"blue", ', ""), "sizes"),
        (lambda text: "[" * 100_000, "nested|damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_error(write, change, message):
    with pytest.raises(DataError, match=message):
        load(write(change(VERSION_1.read_text("utf-8"))))


def places(value, path=()):
    keys = (
        value
        if isinstance(value, dict)
        else range(len(value))
        if isinstance(value, list)
        else []
    )
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


DOCUMENT = json.loads((EXAMPLES / "version-3-table.json").read_bytes())
VALUES = [None, True, -1, 0, 10**400, 1e308, "", "dense", "category", [], [[]], [1], {}]
VALUES += ["1/3", "1/0", f"{10**400}/3", [10**400], [f"{10**400}/3"]]


@settings(max_examples=5 * settings().max_examples)
@given(st.sampled_from(list(places(DOCUMENT))), st.sampled_from(VALUES))
def test_any_change_gives_a_working_model_or_a_purenn_error(place, value):
    document = copy.deepcopy(DOCUMENT)
    reduce(getitem, place[:-1], document)[place[-1]] = value
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m").write_text(json.dumps(document), "utf-8")
        try:
            model = load(Path(folder, "m"))
            model.export(Path(folder, "m.py"))
            assert len(model.predict([{"size": 1, "colour": "red", "day": ""}])) == 1
        except PurennError as error:
            assert str(error)
