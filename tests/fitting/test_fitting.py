import copy
import json
import pickle
import statistics
from random import Random

import pytest

from purenn import (
    DataError,
    Images,
    Matrix,
    PurennError,
    Table,
    fit,
    least_squares,
    load,
    r2,
    read_table,
)
from purenn.fitting.options import Options
from purenn.fitting.problem import prepare
from purenn.fitting.splits import deal
from purenn.fitting.wording import summarize
from purenn.learn.optimizers import OPTIMIZERS

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]


def kinds(rows, **options):
    return {
        f.name: f.kind
        for f in prepare(Table(rows[0], rows[1:]), **options).schema.features
    }


def test_a_truth_table_is_learned_whole():
    model = fit(XOR, [False, True, True, False])
    assert model.predict(XOR) == [False, True, True, False]
    assert model.scores["verdict"] == "network"
    assert "about fitting these 4 rows" in " ".join(str(model).split())
    assert fit(XOR, [0, 0, 0, 1]).scores["verdict"] == "unclear"  # A line does AND.


def test_a_number_is_predicted_in_its_own_units():
    model = fit([[x] for x in range(50)], [1000 + 20 * x for x in range(50)])
    assert model.scores["linear"] == pytest.approx(1)
    assert model.predict([[25]]) == [pytest.approx(1500, rel=0.01)]
    assert model.scores["verdict"] != "network"


def test_the_hidden_layer_helps_on_circles_and_the_line_is_fair_on_iris():
    circles = fit("circles", epochs=20, folds=1).scores
    iris = fit("iris", test="iris", epochs=50).scores
    assert circles["network"] > 0.95 > 0.7 > circles["linear"]
    assert circles["verdict"] == "network"
    assert iris["linear"] > 0.96  # Least squares on one-hot labels gets 0.85.


def test_a_folds_test_rows_play_no_part_in_its_training():
    rows = [list(row.values()) for row in read_table("penguins")]
    before = fit(Table(None, rows), epochs=2).outcome.trials[0]
    for i in deal([row[-1] for row in rows], True, range(344), 5, seed=0)[0]:
        rows[i][:6] = ["Atlantis", str(1000 + i), "", "-5", "0", "male"]
    after = fit(Table(None, rows), epochs=2).outcome.trials[0]
    for who in ["network", "linear"]:
        assert after.nets[who].weights() == before.nets[who].weights()
    assert after.answers() != before.answers()


def test_the_order_of_the_columns_does_not_matter():
    rows = list(read_table("penguins"))
    turned = [dict(reversed(row.items())) for row in rows]
    a, b = (fit(table, "body_mass_g", epochs=2) for table in (rows, turned))
    assert a.predict(rows) == pytest.approx(b.predict(rows), rel=1e-9)


def test_a_test_table_takes_the_place_of_held_out_rows():
    model = fit(XOR * 6, [0, 1, 1, 0] * 6, test=(XOR, [1, 0, 0, 1]))
    assert (model.scores["rows"], model.scores["test_rows"]) == (24, 4)
    assert model.scores["network"] == 0


@pytest.mark.parametrize(
    "name", ["Id", "PassengerId", "customer_id", "No.", "", "Unnamed: 0"]
)
def test_identifiers_are_left_out_but_x_is_data(name):
    rows = [
        [name, "x", "paid", "y"],
        *([i, i, i * i, "ab"[i // 15]] for i in range(30)),
    ]
    assert list(kinds(rows).values()) == ["ignored", "number", "number"]


def test_ignore_and_category_overrule_the_guess():
    rows = [["a", "b", "c", "y"], *([i % 3, i, 7, i / 3] for i in range(30))]
    assert kinds(rows, ignore=["B"], category=["a"]) == {
        "a": "category",
        "b": "ignored",
        "c": "ignored",
    }


@pytest.mark.parametrize(
    ("y", "asked", "task"),
    [
        ([i % 3 for i in range(30)], None, "classification"),
        ([i % 3 for i in range(30)], "regression", "regression"),
        ([i % 3 / 2 for i in range(30)], None, "regression"),
        (range(30), None, "regression"),
        ([2, 4, 6, 8], None, "regression"),
        (["a", "b", "c"], None, "classification"),
    ],
)
def test_the_task_follows_the_target(y, asked, task):
    table = Table(None, list(enumerate(y)))
    assert prepare(table, task=asked).schema.task == task


def test_on_a_small_wide_table_the_baseline_beats_plain_least_squares():
    random = Random(0)
    x = [[random.gauss(0, 1) for _ in range(24)] for _ in range(330)]
    y = [sum(row) + random.gauss(0, 3) for row in x]
    ours = fit(x[:30], y[:30], test=(x[30:], y[30:]), epochs=1).scores["linear"]
    assert ours > r2(least_squares(x[:30], y[:30])(x[30:]), y[30:]) + 0.1


def test_the_line_is_the_published_one(shared):
    cars = [
        {"wt": r["wt"], "mpg": r["mpg"]}
        for r in read_table(shared / "tables/mtcars.csv")
    ]
    scores = fit(cars, test=cars, epochs=1).scores
    assert scores["linear"] == pytest.approx(0.752833, abs=1e-6)


def test_titanic(shared):
    table = read_table(shared / "tables/titanic.csv")
    results = [fit(table, "Survived", seed=seed, folds=1).scores for seed in range(2)]
    assert statistics.mean(r["network"] for r in results) > 0.77
    ignored = [
        name for name, kind in results[0]["features"].items() if kind == "ignored"
    ]
    assert ignored == ["PassengerId", "Name", "Ticket", "Cabin"]
    assert json.loads(json.dumps(results)) == results


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (["iris", "specis"], {}, DataError, 'Did you mean "species"'),
        (["iris"], {"epoch": 3}, TypeError, "keyword argument 'epoch'"),
        (["iris"], {"task": "regression"}, DataError, "line 2"),
        (["iris"], {"ignore": "species"}, DataError, "is the target"),
        ([XOR, [0, 1]], {}, DataError, "4 rows"),
        ([XOR, [1] * 4], {}, DataError, "nothing to learn"),
        ([[[1], [1]], [0, 1]], {}, DataError, "no column to predict"),
        ([[[1, 2], [1]], [0, 1]], {}, DataError, "row 2"),
    ],
)
def test_bad_requests_are_refused(arguments, options, error, message):
    with pytest.raises(error, match=message):
        fit(*arguments, **options)


def test_fit_has_each_option_with_its_default():
    assert Options()._asdict().items() <= fit.__kwdefaults__.items()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizer_learns_with_the_rate_that_fit_chooses(optimizer):
    options = {
        "activation": "LeakyReLU",
        "dropout": 0.1,
        "hidden": 8,
        "epochs": 25,
        "folds": 1,
    }
    assert fit("penguins", optimizer=optimizer, **options).scores["network"] > 0.9


def test_the_confusion_matrix_counts_the_test_rows():
    model = fit(XOR * 6, ["a", "b", "b", "a"] * 6, test=(XOR, ["a", "a", "a", "a"]))
    assert model.scores["confusion"] == [[2, 2], [0, 0]]


def test_a_confusion_matrix_that_is_too_wide_gives_way_to_the_mistakes():
    x, names = [[i] for i in range(6)], [f"a long class name {i}" for i in range(6)]
    text = str(fit(x * 4, names * 4, test=(x, names[:1] * 6), epochs=50))
    assert "commonest mistakes" in text and "(across)" not in text


@pytest.mark.parametrize("name", ["Madrid", "Piano", "day_number"])
def test_a_name_that_only_ends_like_an_identifier_is_data(name):
    values = range(30) if name != "Madrid" else [i * i % 97 for i in range(30)]
    rows = [[name, "x", "y"], *([v, i % 7, i / 3] for i, v in enumerate(values))]
    assert kinds(rows)[name] == "number"


def test_learning_a_few_noisy_rows_by_heart_is_not_called_help():
    model = fit({"hours": range(1, 9), "score": [52, 50, 63, 58, 71, 66, 80, 74]})
    assert model.scores["verdict"] != "network"
    assert model.predict({"hours": 3}) == model.predict([[3]])


def test_a_model_is_never_saved_over_its_own_data(write):
    path = write("number,square\n1,1\n2,4\n3,9\n")
    with pytest.raises(DataError, match="is an input"):
        fit(read_table(path), epochs=1).save(path)


def test_the_line_is_fair_on_many_classes_that_lie_in_bands():
    random = Random(0)
    x = [[random.random(), random.random()] for _ in range(400)]
    assert fit(x, [int(8 * a) for a, _ in x], hidden=1, folds=1).scores["linear"] > 0.9


def test_a_stray_value_is_placed_by_its_row_even_after_rows_are_left_out():
    rows = [[0, ""], *([i, i / 3] for i in range(30)), [9999, 1]]
    assert "is 9999 in row 32." in prepare(Table(["x", "y"], rows)).notes[1]


@pytest.mark.parametrize("option", [{"dropout": 0.5}, {"weight_decay": 5.0}])
def test_regularization_reaches_the_training(option):
    plain = fit("moons", epochs=3, weight_decay=0, progress=None)
    other = fit("moons", epochs=3, **{"weight_decay": 0, **option})
    assert plain.network.params["W1"] != other.network.params["W1"]


def test_a_model_can_be_copied_and_pickled():
    model, rows = fit("moons", epochs=2), [[0.1, 0.2], [1, -1]]
    for twin in [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]:
        assert (twin.predict(rows), str(twin)) == (model.predict(rows), str(model))


@pytest.mark.parametrize(
    ("cells", "options", "classes"),
    [
        (["3.1", "3.10", "3.9"], {"task": "classification"}, ["3.1", "3.10", "3.9"]),
        (["007", "7", "A1"], {}, ["007", "7", "A1"]),
        (["AA", "Aa", "aa"], {}, ["AA", "Aa", "aa"]),
        (["K", "Na", "Li"], {}, ["K", "Li", "Na"]),
        (["EU", "NA", "APAC"], {"category": "y"}, ["APAC", "EU", "NA"]),
        (["EU", "NA", "APAC"], {}, ["APAC", "EU"]),
        (["1", "1.0", "2"], {}, [1, 2]),
        (["yes", "YES", "no"], {}, ["no", "YES", "yes"]),
    ],
)
def test_labels_are_merged_only_where_they_mean_the_same(
    write, cells, options, classes
):
    path = write("x,y\n" + "".join(f"{i}.5,{cells[i // 10]}\n" for i in range(30)))
    model = fit(path, folds=1, epochs=60, **options)
    assert model.scores["classes"] == classes
    model.save(saved := path.with_suffix(".json"))
    assert set(load(saved).predict(path)) == set(classes)
    notes = " ".join(model.scores["notes"])
    assert ('"NA" is a class' in notes) == ("NA" in {*cells} - {*classes})


def test_what_only_the_user_can_settle_is_asked():
    with pytest.raises(DataError, match="written in two ways"):
        fit(list(range(30)), ["3.1", "3.10", "3.9"] * 10)
    with pytest.raises(DataError, match=r'"a\." is no class'):
        fit(XOR, [*"abba"], test=(XOR, ["a.", "b.", "b.", "a."]))
    assert (
        "--task regression"
        in prepare(Table(None, [[i, i % 5] for i in range(30)])).notes[0]
    )


def test_rounding_is_no_signal_and_a_tiny_target_is():
    rows = [[1 + i % 3 * 2e-16, 1.7e15 + i, i * 1e-170] for i in range(30)]
    scores = fit(Table(["dust", "time", "y"], rows), folds=1, epochs=2).scores
    assert scores["features"] == {"dust": "ignored", "time": "number"}
    assert scores["linear"] == pytest.approx(1)


def test_each_kind_of_note_and_finding_is_given_once():
    rows = [[9999 if i < 2 else i + j / 7 for j in range(30)] for i in range(40)]
    model = fit(Table(None, rows), folds=1, epochs=1)
    assert str(model).count("9999 in row 1 and 1 more") < 4
    assert [f.code for f in model.outcome.findings].count("leak") == 1
    assert sum("far from the others" in note for note in model.scores["notes"]) == 1


def test_parts_that_add_up_to_the_target_are_a_leak():
    rows = [[a, b, c, a + c] for a, b, c in Matrix.random(60, 3)]
    leak = fit(Table([*"abcy"], rows), folds=1, epochs=1).outcome.findings[0]
    assert (leak.code, '"a", "c" gives' in leak.evidence) == ("leak", True)


def test_coefficients_are_in_the_users_units_and_importance_finds_the_column():
    rows = [
        {
            "g": 100 * i,
            "noise": i * i % 11,
            "c": "ab"[i % 2],
            "y": 7.5 + 3 * i + 20 * (i % 2),
        }
        for i in range(40)
    ]
    model = fit(rows, epochs=30)
    expected = {"g": 0.03, "noise": 0, "c: b": 20, "(intercept)": 7.5}
    assert model.coefficients() == pytest.approx(expected, abs=1e-4)
    falls = model.importance()
    assert list(falls) == ["g", "c", "noise"]
    assert falls["noise"]["linear"] == pytest.approx(0, abs=1e-6)


def test_a_table_of_pixels_is_kept_as_bytes_and_still_predicts_by_name(tmp_path):
    table = read_table("digits").only(range(200))
    model, rows = fit(table, folds=1, epochs=2), list(table)[:5]
    assert isinstance(model.outcome.problem.x, Images)
    model.save(tmp_path / "m.json")
    turned = [{k: float(v) + 1e-12 for k, v in reversed(row.items())} for row in rows]
    outputs = load(tmp_path / "m.json").outputs(turned)
    assert outputs.entries == pytest.approx(model.outputs(rows).entries)
    first = Table(
        [table.columns[-1], *table.columns[:-1]],
        [[r[64], *r[:64]] for r in map(table.row, range(30))],
    )
    assert prepare(first).schema.target.name == table.columns[-1]
    with pytest.raises(PurennError, match="pixels"):
        model.importance()


def test_common_variants_in_letter_case_stay_apart_with_a_note():
    model = fit([[i] for i in range(12)], ["mB", "MB", "kB"] * 4, epochs=1)
    assert "differ only in letter case, and are kept apart" in " ".join(
        str(model).split()
    )


def test_an_ignored_column_still_shows_the_files_decimal_mark(write):
    path = write("qty;price;y\n" + "".join(f"{i};{i},5;{3 * i}\n" for i in range(30)))
    model = fit(path, ignore="price", epochs=1)
    assert model.predict([{"qty": "1.500"}]) == model.predict([{"qty": 1500}])


def test_a_misspelt_header_is_not_predicted_as_a_row(write):
    rows = [
        {"shape": "ab"[i % 2], "col": "cde"[i % 3], "y": i + 0.5} for i in range(30)
    ]
    with pytest.raises(DataError, match='Did you mean "shap"'):
        fit(rows, epochs=1).predict(write("shap,col,y,\na,c,1,\nb,d,2,\n"))


def test_a_comma_between_semicolons_is_not_taken_for_thousands(write):
    rows = [{"m": 1.5 + i / 100, "age": 20 + i % 7, "y": i / 3} for i in range(30)]
    model = fit(rows, epochs=1)
    assert model.predict(write("m;age\n1.755;20\n")) == model.predict([[1.755, 20]])
    with pytest.raises(DataError, match="--decimal comma"):
        model.predict(write("m;age\n1,755;20\n"))


def test_a_label_that_is_its_columns_name_does_not_make_a_row_the_header(write):
    rows = [{"cat": ["cat", "dog"][i % 2], "kg": i, "y": i / 3} for i in range(30)]
    model = fit(rows, epochs=1)
    assert model.predict(write("cat,4\n")) == model.predict([["cat", 4]])


def test_mistakes_are_counted_apart_even_where_their_short_names_are_alike():
    x = [[i] for i in range(6)]
    names = [f"a long name, number {i}, with one ending" for i in range(6)]
    outcome = fit(x * 4, names * 4, test=(x, names), epochs=1).outcome
    answers = outcome.answers | {"network": names[:1] * 6}
    text = summarize(
        outcome._replace(answers=answers), outcome.trials[0].nets["network"], None
    )
    assert [line[-1] for line in text.splitlines() if "taken for" in line] == ["1"] * 5
