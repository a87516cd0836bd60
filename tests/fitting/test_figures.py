"""The figures that `fit` prints about the line, and the sentence that sums them up."""

import math
from random import Random

import pytest

from purenn import (
    Matrix,
    PurennError,
    Table,
    Vector,
    fit,
    least_squares,
    linear_model,
    load,
    prepare,
    read_table,
)
from purenn.fitting.baseline import is_solvable
from purenn.fitting.newton import logistic_regression
from purenn.fitting.ridge import ridge_line
from purenn.show.report import report

# Wikipedia's example of logistic regression: hours of study, and who passed.
HOURS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5]
HOURS += [2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5]
PASSED = [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1]


def test_newtons_method_finds_the_published_log_odds():
    net = logistic_regression(Matrix([HOURS]).T, Matrix([PASSED]).T, penalty=0)
    found = net.params["W1"][0, 0], net.params["B1"][0]
    assert found == pytest.approx((1.5046, -4.0777), abs=5e-5)


@pytest.mark.parametrize("name", ["iris", "penguins", "moons"])
def test_the_line_for_classes_ends_where_the_gradient_is_zero(name):
    problem = prepare(read_table(name))
    net, x = linear_model(problem), problem.x
    errors, penalty = net(x) - problem.t, x.shape[1] / len(x) / problem.t.shape[1] ** 2
    assert abs(x.T @ errors + penalty * net.params["W1"]).max() < 1e-5
    assert abs(errors.sum(axis=0)).max() < 1e-5


def test_the_penalty_leaves_the_line_free_to_part_many_close_classes():
    rows = [[i / 200, f"class {i // 10}"] for i in range(200)]
    problem = prepare(Table(["x", "y"], rows), test=Table(["x", "y"], rows))
    assert problem.score(linear_model(problem)) == 1


def test_with_many_rows_the_log_odds_are_those_of_the_counts():
    rows = [[0, 1]] * 300 + [[0, 0]] * 900 + [[1, 1]] * 900 + [[1, 0]] * 300
    found = fit(rows, test=rows[::100], epochs=1).coefficients()
    assert list(found.values()) == pytest.approx([math.log(9), -math.log(3)], rel=1e-4)


def test_the_coefficients_do_not_depend_on_the_seed_or_the_epochs():
    data = {"hours": HOURS, "passed": PASSED}
    first, second = (fit(data, seed=n, epochs=n).coefficients() for n in (1, 2))
    assert first == second


def test_newtons_method_ends_when_a_class_has_no_rows_and_a_line_parts_the_others():
    x, t = Matrix([[-1.0], [-0.01], [0.01], [9.0]]), [[1, 0, 0]] * 2 + [[0, 1, 0]] * 2
    assert list(logistic_regression(x, Matrix(t), 1e-6)(x).argmax(axis=1)) == [
        0,
        0,
        1,
        1,
    ]


def test_a_line_that_is_too_large_to_solve_still_parts_grades_of_a_sum():
    """The grades are bands of a sum, so a line can get them all right."""
    random = Random(0)
    x = [[random.gauss(0, 1) for _ in range(12)] for _ in range(1000)]
    rows = [[*row, f"grade {i // 100}"] for i, row in enumerate(sorted(x, key=sum))]
    problem = prepare(Table(None, rows))
    assert not is_solvable(problem.schema, len(problem.x))
    assert problem.score(linear_model(problem)) > 0.85


def test_a_line_that_was_not_solved_shows_no_coefficients(tmp_path):
    x = Matrix.random((30, 110)).tolist()
    model = fit(x, ["a", "b"] * 15, epochs=2, folds=1, hidden=2)
    assert "coefficients" not in model.scores
    assert "no coefficients are shown" in str(model)
    assert "log-odds" not in str(model) + report(model)
    model.save(tmp_path / "m.json")
    for each in model, load(tmp_path / "m.json"):
        with pytest.raises(PurennError, match="too large to solve"):
            each.coefficients()


@pytest.mark.parametrize("shape", [(40, 6), (12, 20)])
def test_the_ridge_line_is_that_of_least_squares(shape):
    x = Matrix.random(shape) + 2
    y = x.sum(axis=1) + Vector.random(len(x), seed=1) + 5
    ours, exact = ridge_line(x, y, 3), least_squares(x, y, ridge=3)
    assert [*ours.weights, ours.bias] == pytest.approx([*exact.weights, exact.bias])


def test_the_ridge_term_is_near_the_noises_variance_over_the_weights():
    random = Random(0)
    x = Matrix([[random.gauss(0, 1) for _ in range(40)] for _ in range(80)])
    w = Vector([random.gauss(0, 1) for _ in range(40)])
    y = x @ w + Vector([random.gauss(0, 4) for _ in range(80)])
    assert ridge_line(x, y) == ridge_line(x, y, ridge=4**2)


def test_when_both_models_lose_to_a_guess_the_verdict_says_so():
    rows = [[i / 10, i * i / 100] for i in range(40)]
    turned = [[5 + i / 10, 5 - i / 7] for i in range(30)]
    model = fit(rows, test=turned, epochs=60)
    assert model.scores["guess"] > max(model.scores["linear"], model.scores["network"])
    assert model.scores["verdict"] == "unclear"
    assert "\nUnclear: neither model does better than a guess.\n" in f"{model}\n"


def test_importance_is_what_the_line_leans_on_even_for_two_nearly_equal_columns():
    """Shuffling a column lowers R2 by 2 * variance(its term) / variance(target)."""
    random = Random(0)
    a = [random.gauss(0, 1) for _ in range(500)]
    b = [value + random.gauss(0, 0.01) for value in a]
    y = [3 * p - 2 * q for p, q in zip(a, b)]
    falls = fit({"a": a, "b": b, "y": y}, epochs=1).importance()
    assert [falls[c]["linear"] for c in "ab"] == pytest.approx([18, 8], rel=0.2)


@pytest.mark.parametrize("is_leak", [True, False])
def test_the_rest_of_a_one_hot_group_gives_its_last_column_away(is_leak):
    random, rows = Random(0), []
    for i in range(60):
        group = [int(i % 4 == k) for k in range(4)]
        # A class that a line separates is a pattern, and no leak.
        target = group[3] if is_leak else int(group[0] + i * 7 % 60 / 60 > 0.8)
        rows.append([random.random(), i * 7 % 60, *group[:3], target])
    table = Table(["u", "v", "north", "east", "south", "west"], rows)
    found = fit(table, epochs=2, folds=1).outcome.findings
    leaks = [finding.evidence for finding in found if finding.code == "leak"]
    text = 'A weighted sum of "north", "east", "south" gives exactly "west".'
    assert leaks == ([text] if is_leak else [])
