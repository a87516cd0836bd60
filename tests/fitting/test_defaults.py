"""The default weight decay holds back noise, and leaves a real pattern alone."""

import math
from random import Random

import pytest

from purenn import Table, fit, prepare
from purenn.fitting.defaults import for_network
from purenn.fitting.options import Options


def score(rows):
    return fit([row[:-1] for row in rows], [row[-1] for row in rows], folds=1).scores


def test_a_column_of_many_labels_that_decides_the_class_is_learned():
    random = Random(0)
    rows = [
        [f"shelf {'abcdef'[k % 6]}{'vwxyz'[k % 5]}", random.random(), random.random()]
        + ["cold" if k % 30 < 12 else "warm"]
        for k in range(120)
    ]
    assert score(rows)["network"] >= 0.95


def test_a_curve_for_each_label_is_learned():
    rows = [
        [f"pump {'abcdefghijkl'[k]}", t + 0.5, math.sin(t / 3 + k)]
        for k in range(12)
        for t in range(20)
    ]
    assert score(rows)["network"] >= 0.85  # There is no noise, so the best is 1.


def test_a_noisy_line_is_fitted_nearly_as_well_as_by_least_squares():
    random = Random(0)
    x = [[random.gauss(0, 1) for _ in range(6)] for _ in range(200)]
    scores = score([[*row, 2 * row[0] + random.gauss(0, 1)] for row in x])
    assert scores["network"] >= scores["linear"] - 0.05


def decay(labels, columns=2):
    random = Random(0)
    rows = [
        [random.choice(labels), *(random.random() for _ in range(columns))]
        for _ in range(100)
    ]
    return for_network(prepare(Table(None, rows)), Options()).optimizer.weight_decay


def test_decay_does_not_grow_with_the_labels_of_a_column():
    assert decay("ab") == decay("abcdefghijkl")


def test_decay_has_a_limit_however_many_columns_there_are():
    assert decay("ab", columns=1_100) == pytest.approx(decay("ab", columns=10))


def test_a_decay_that_was_asked_for_is_kept():
    problem = prepare(Table(None, [[k % 7 + 0.5, k / 3] for k in range(30)]))
    plan = for_network(problem, Options(weight_decay=0.25))
    assert (plan.optimizer.weight_decay, plan.decay_follows_loss) == (0.25, False)


def test_training_waits_for_a_rare_class():
    """Its loss is small from the start, which must not pass for having levelled off."""
    random = Random(1)
    x = [[random.gauss(0, 1) for _ in range(4)] for _ in range(1500)]
    y = ["rare" if math.hypot(a - 0.5, b) < 0.2 else "usual" for a, b, *_ in x]
    found = fit(x, y, test=(x, y)).scores["found"]["rare"]
    assert found["network"] > found["rows"] / 2
