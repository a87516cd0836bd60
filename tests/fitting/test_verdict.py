"""Which rows are tested on, and what the verdict makes of them."""

import datetime
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import Interrupted, Matrix, PurennError, Vector, fit
from purenn.fitting.splits import deal
from purenn.fitting.verdict import chance, compare

XOR, T = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
X = Matrix.random(40, 3)


@given(st.integers(0, 8), st.integers(0, 4))
def test_the_chance_is_that_of_counting_every_toss(wins, losses):
    tosses = list(product([0, 1], repeat=wins + losses))
    share = Fraction(sum(sum(toss) >= wins for toss in tosses), len(tosses))
    assert chance(wins, losses) == share


def test_a_few_huge_errors_do_not_blind_the_verdict():
    assert compare([1e9] + [0.01] * 29) == "network"
    assert compare([1] * 5 + [0] * 99) == "unclear"


@given(st.lists(st.integers(0, 9), min_size=2), st.integers(2, 7), st.integers(0, 9))
def test_each_row_is_tested_once_and_with_its_copies(rows, folds, seed):
    tests = deal(rows, True, [rows.index(row) for row in rows], folds, seed)
    assert sorted(i for test in tests for i in test) == list(range(len(rows)))
    assert sum(len({rows[i] for i in test}) for test in tests) == len(set(rows))


@pytest.mark.parametrize(
    ("x", "y", "options", "tested_on", "rows"),
    [
        (X, X[:, 0], {}, "cross-validation", 40),
        (X, X[:, 0], {"folds": 1}, "held-out", 8),
        (X, X[:, 0], {"hidden": 6000}, "held-out", 8),
        (X[:3], X[:3, 0], {}, "cross-validation", 3),
        (X[:2], [0.5, 2], {"folds": 1}, "cross-validation", 2),
        ([[1990 + i] for i in range(40)], X[:, 0], {"time": "1"}, "latest", 8),
        (XOR, T, {}, "training", 4),
        (XOR * 2, T * 2, {}, "training", 8),
        (XOR[:3], T[:3], {}, "cross-validation", 3),
        (XOR * 30, T * 30, {}, "cross-validation", 120),
    ],
)
def test_the_split_suits_the_table(x, y, options, tested_on, rows):
    model = fit(x, y, epochs=1, **options)
    assert (model.scores["tested_on"], model.scores["test_rows"]) == (tested_on, rows)
    assert len(model.outcome.problem.x) == (32 if tested_on == "held-out" else len(x))


def test_copies_do_not_leak_but_natural_repeats_count():
    flips = (Vector.random(40, seed=5) > 0).tolist()
    scores = fit([*X, *X], flips * 2, weight_decay=0, epochs=60).scores
    assert (scores["network"] < 0.65, scores["verdict"]) == (True, "unclear")
    assert "40 rows with the same inputs" in scores["notes"][0]
    assert fit(XOR * 30, T * 30, epochs=20).scores["verdict"] == "network"
    assert (
        "48 rows with the same"
        in fit([*X[:12, :1]] * 5, flips[:12] * 5, epochs=1).scores["notes"][0]
    )
    hours = [[i % 24] for i in range(120)]
    assert fit(hours, flips * 3, epochs=1).scores["notes"] == []
    notes = fit(X, flips, test=(X[:5], flips[:5]), epochs=1).scores["notes"]
    assert "5 test rows of 5" in notes[0]
    with pytest.raises(PurennError, match="only one of"):
        fit(X, flips, test=(X, flips), folds=3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_time_series_is_tested_on_its_latest_rows(order):
    start = datetime.date(2024, 1, 1)
    rows = [{"day": start + datetime.timedelta(i), "y": i + 0.5} for i in range(30)]
    rows[9]["day"] = None
    outcome = fit(rows[::order], epochs=1).outcome
    assert sorted(outcome.problem.test_y) == [i + 0.5 for i in range(24, 30)]
    assert (len(outcome.trials[0].problem.x), len(outcome.problem.x)) == (24, 30)
    assert "time series" in outcome.problem.notes[0]
    assert fit(rows[::order], epochs=1, folds=3).scores["test_rows"] == 30


def verdict(outcome, **answers):
    return outcome._replace(answers=outcome.answers | answers).verdict()


def test_the_winner_must_also_have_the_better_score_and_beat_a_guess():
    outcome = fit(X, X[:, 0], epochs=1).outcome
    y = Vector(outcome.problem.test_y)
    assert verdict(outcome, linear=y + 99, network=y) == "network"
    assert verdict(outcome, linear=y + 99, network=y + 9) == "unclear"
    assert verdict(outcome, linear=y + 0.1, network=y.with_entry(0, 5)) == "unclear"
    assert verdict(outcome, linear=y.with_entry(0, 5), network=y + 0.1) == "unclear"


@pytest.mark.parametrize(("won", "expected"), [(5, "unclear"), (6, "network")])
def test_the_copies_of_a_row_count_once_in_the_verdict(won, expected):
    # Five rows to none is luck 1 time in 32. Their 15 copies would pass for a proof.
    outcome = fit([*X] * 3, [*X[:, 0]] * 3, epochs=1).outcome
    y, missed = outcome.problem.test_y, X[:won, 0].tolist()
    linear = [value + 1 if value in missed else value for value in y]
    assert sum(a != b for a, b in zip(linear, y)) == 3 * won
    assert verdict(outcome, linear=linear, network=y) == expected


def test_the_verdict_sees_a_rare_class():
    model = fit(Matrix.random(100, 2), [1] * 10 + [0] * 90, epochs=1)
    y = model.outcome.problem.test_y
    alarms = [i for i, label in enumerate(y) if not label][:6]  # So it is 10 rows to 6.
    network = [1 if i in alarms else label for i, label in enumerate(y)]
    assert verdict(model.outcome, linear=[0] * 100, network=network) == "network"
    assert model.scores["found"]["1"]["rows"] == 10
    assert "of 10" in str(model)


@pytest.mark.parametrize(
    ("stage", "rows"),
    [
        ("network, fold 1 of 5", 30),
        ("linear model, fold 1 of 5", 30),
        ("linear model, fold 3 of 5", 60),
        ("network", 150),
    ],
)
def test_ctrl_c_at_any_stage_hands_over_a_model_with_scores(stage, rows):
    def progress(who, done, epochs):
        if who == stage and done > 4:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        fit("iris", progress=progress, epochs=8)
    model = stop.value.model
    assert model.scores["test_rows"] == rows
    assert model.scores["network"] > 0.7
    assert model.predict([[5.0, 3.4, 1.5, 0.2]]) == ["setosa"]
