import csv
import io
import json

import pytest

from purenn import load
from purenn.cli.progress import ProgressLine

TRAINING = "Size;Colour;Day;Sort\n" + "".join(
    f"{i},5;{['red', 'Blue'][i % 2]};{i + 1:02}/03/2024;{['=1+1', '-1'][i > 9]}\n"
    for i in range(19)
)


@pytest.fixture
def predict(run, write):
    data = write(TRAINING, "training.csv")
    model = data.with_name("model.json")
    assert run("train", data, "--save", model, "--epochs", 60, "--hidden", 4)[0] == 0
    return lambda text, *words: run("predict", model, write(text), *words)


def test_predictions_are_csv_in_which_formulas_stay_text(predict):
    _, out, err = predict(TRAINING)
    rows = list(csv.reader(io.StringIO(out)))
    assert rows[0] == ["prediction", "p(-1)", "p(=1+1)"]
    assert (len(rows), rows[1][0], rows[-1][0]) == (20, "'=1+1", "-1")
    assert float(rows[1][1]) + float(rows[1][2]) == pytest.approx(1)
    assert "Accuracy 1.000 on the 19 rows" in err
    assert json.loads(predict(TRAINING, "--json")[1]) == ["=1+1"] * 10 + ["-1"] * 9


@pytest.mark.parametrize(
    "text",
    [
        "size;colour;day\n9,125;red;10/03/2024\n",  # Training settles both spellings.
        "DAY,note,Colour ,size,other\n10 March 2024,hi,RED,9.125,0.5\n",
        "9,125;red;10.03.2024\n",
    ],
)
def test_columns_match_by_name_and_spellings_come_from_either_file(predict, text):
    assert predict(text)[1] == predict("Size,Colour,Day\n9.1250,red,2024-03-10\n")[1]


def test_strange_rows_are_noted_and_missing_columns_named(predict):
    status, out, err = predict("size,colour,day\n900,green,2024-03-10\n")
    assert (status, len(out.splitlines())) == (0, 2)
    assert '"900" is far outside' in err
    assert '"green" was never seen' in err
    assert '"Size", "Day". Did you mean "sise"' in predict("sise,colour\n1,red\n")[2]
    assert 'line 2, column "Size"' in predict("size,colour,day\nbig,red,\n")[2]


def test_a_bad_output_path_is_refused_before_training(run, write, monkeypatch):
    monkeypatch.setattr(ProgressLine, "__call__", lambda *_: pytest.fail("it trained"))
    data = write(TRAINING)
    same = data.parent / "." / data.name
    for path in [same, data.parent, data.parent / "no" / "model.json"]:
        assert run("train", data, "--save", path)[0] == 2
    assert run("train", "iris", "--test", data, "--save", data)[0] == 2
    assert data.read_bytes() == TRAINING.encode()


def test_ctrl_c_still_saves(run, tmp_path, monkeypatch):
    def stop_in_epoch_4(self, who, done, epochs):
        if done > 3.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(ProgressLine, "__call__", stop_in_epoch_4)
    status, out, _ = run("train", "penguins", "--save", tmp_path / "m.json")
    assert (status, "stopped early" in out) == (130, True)
    assert load(tmp_path / "m.json").scores["network"] > 0.9
