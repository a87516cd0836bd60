"""Rows that belong together are held out together: copies, groups and times."""

from datetime import date, timedelta
from itertools import product
from random import Random

import pytest

from purenn import PurennError, Table, fit, prepare
from purenn.cli.arguments import parser

DAYS = [date(2020, 1, 1) + timedelta(i) for i in range(100)]


def table(**columns):
    """These columns, a measurement, and a target that tells each row's position."""
    n, random = len(next(iter(columns.values()))), Random(0)
    columns |= {"x": [random.random() for _ in range(n)]}
    columns |= {"y": [i + 0.5 for i in range(n)]}
    rows = zip(*columns.values())
    return Table(list(columns), [[str(cell) for cell in row] for row in rows])


def positions(targets):
    return sorted(int(y) for y in targets)


def sides(data, key, **options):
    """For each fold, the keys of its training rows and those of its test rows."""
    trials = fit(data, epochs=1, hidden=2, **options).outcome.trials
    return [
        [{key[i] for i in positions(y)} for y in (t.problem.y, t.problem.test_y)]
        for t in trials
    ]


def are_apart(folds):
    return all(test and not training & test for training, test in folds)


@pytest.mark.parametrize(("different", "is_kept_whole"), [(13, True), (14, False)])
def test_copies_stay_together_unless_most_allowed_rows_occur(different, is_kept_whole):
    # The columns allow 27 rows, and the first three show every value.
    answers = sorted(product([1, 2, 3], repeat=3), key=lambda row: len(set(row)))
    inputs = answers[:different] * 4
    rows = [[*row, i + 0.5] for i, row in enumerate(inputs)]
    assert are_apart(sides(Table(None, rows), inputs)) == is_kept_whole


def test_a_column_that_counts_the_rows_does_not_tell_copies_apart():
    inputs = [i / 7 for i in range(15)] * 4
    Random(0).shuffle(inputs)
    rows = [[i + 1, x, i + 0.5] for i, x in enumerate(inputs)]
    assert are_apart(sides(Table(["entry", "x", "y"], rows), inputs))


def test_rows_that_differ_only_in_their_count_are_no_copies_if_that_is_all():
    line = Table(["x", "y"], [[i, i + 0.5] for i in range(30)])
    assert (len(prepare(line).test_y), prepare(line).notes) == (6, [])
    assert prepare(line, test=Table(["x", "y"], [[40, 1.5], [41, 2.5]])).notes == []


@pytest.mark.parametrize(
    "name", ["subject#", "Patient No.", "userId", "shop_id", "subj_code"]
)
@pytest.mark.parametrize("form", ["{}", "P{:02}"])
def test_a_repeating_identifier_is_the_group_and_no_input(name, form):
    who = [form.format(i % 10) for i in range(40)]
    data = table(**{name: who})
    assert are_apart(sides(data, who))
    assert prepare(data).schema.input_names() == ["x"]
    assert "10 groups" in prepare(data).notes[0]


@pytest.mark.parametrize(
    ("name", "values", "options", "inputs"),
    [
        ("shop_id", 9, {}, 10),
        ("shop_id", 10, {"category": ["shop_id"]}, 11),
        ("patient_age", 10, {}, 2),
    ],
)
def test_other_columns_stay_inputs(name, values, options, inputs):
    problem = prepare(table(**{name: [i % values for i in range(60)]}), **options)
    assert (problem.schema.sizes[0], problem.notes) == (inputs, [])


@pytest.mark.parametrize("folds", [None, 1, 2])
def test_any_column_can_be_named_as_the_group(folds):
    farms = list("abcd") * 10
    assert are_apart(sides(table(farm=farms), farms, group="Farm", folds=folds))


@pytest.mark.parametrize(("won", "expected"), [(5, "unclear"), (6, "network")])
def test_a_group_counts_once_in_the_verdict(won, expected):
    # Five groups to none is luck 1 time in 32, however many rows they have.
    outcome = fit(table(subject=[i % 12 for i in range(60)]), epochs=1).outcome
    y = outcome.problem.test_y
    linear = [value + (int(value) % 12 < won) for value in y]
    answers = outcome.answers | {"linear": linear, "network": y}
    assert outcome._replace(answers=answers).verdict() == expected


def test_a_test_file_that_shares_groups_gets_a_note():
    data = table(subject=[i % 10 for i in range(40)])
    test = Table(["subject", "x", "y"], [[3, 0.1, 1], [77, 0.2, 2]])
    assert prepare(data, test=test).notes == [
        '1 test row of 2 can be found among the training rows, by "subject", so the '
        "scores are too good."
    ]
    assert prepare(data, test=Table(["x", "y"], [[0.1, 1], [0.2, 2]])).notes == []


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("when", [DAYS[0], *DAYS[:99]]),
        ("when", [*DAYS[:10], DAYS[90], *DAYS[11:90], DAYS[10], *DAYS[91:]]),
        ("when", sorted(DAYS[:25] * 4)),
        ("when", DAYS[:25] * 4),
        ("when", DAYS[::-1]),
        ("timestamp", [1_600_000_000 + 86_400 * i for i in range(100)]),
        ("date", [int(f"{day:%Y%m%d}") for day in DAYS]),
        ("year", [1990 + i // 5 for i in range(100)]),
        ("day", range(100)),
    ],
)
def test_the_latest_times_are_held_out(name, times):
    latest = sorted(sorted(range(100), key=times.__getitem__)[80:])
    for ignore in [[], [name]]:
        problem = prepare(table(**{name: times}), ignore=ignore)
        assert (problem.tested_on, positions(problem.test_y)) == ("latest", latest)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("floor area", range(1900, 2000)),
        ("model year", sorted(70 + i % 19 for i in range(100))),
        ("day", [day.day for day in DAYS]),
        ("born", Random(0).sample(DAYS, 100)),
    ],
)
def test_other_columns_are_the_time_only_if_asked_for(name, values):
    data = table(**{name: values})
    assert prepare(data).tested_on == "held-out"
    problem = prepare(data, time=name)
    past, future = (
        [values[i] for i in positions(y)] for y in (problem.y, problem.test_y)
    )
    assert max(past) < min(future)
    assert 20 <= len(future) < 25


@pytest.mark.parametrize(("a", "b"), [("north", "south"), (1, 2)])
def test_the_network_must_beat_the_previous_value_of_each_shop(a, b):
    shops = [{"date": DAYS[i], "shop": a, "y": 100.5 + i} for i in range(50)]
    shops += [{"date": DAYS[i], "shop": b, "y": -100.5 - i} for i in range(50)]
    outcome = fit(shops, epochs=1).outcome
    before = [139.5 + i for i in range(10)]
    assert outcome.answers["previous"] == before + [-value for value in before]
    y = outcome.problem.test_y  # That forecast is always off by 1.
    for error, expected in [(0.9, "network"), (1.1, "unclear")]:
        answers = {"linear": [v + 50 for v in y], "network": [v + error for v in y]}
        assert outcome._replace(answers=outcome.answers | answers).verdict() == expected


def test_a_label_that_changes_from_day_to_day_does_not_cut_a_series_in_pieces():
    rows = [{"date": d, "weekday": f"{d:%a}", "y": i + 0.5} for i, d in enumerate(DAYS)]
    previous = fit(rows, epochs=1).outcome.answers["previous"]
    assert previous == [i + 0.5 for i in range(79, 99)]


def test_the_score_of_the_previous_value_is_shown_for_a_time_series():
    model = fit([{"date": day, "y": i % 2 + i / 1000} for i, day in enumerate(DAYS)])
    # The last 20 values have a variance of 1/4, and each step is about 1 long.
    assert model.scores["previous"] == pytest.approx(1 - 1 / 0.25, abs=0.01)
    assert "always the previous value" in str(model)
    assert "previous" not in fit(table(size=range(30)), epochs=1).scores


def test_with_both_a_group_and_a_time_no_group_is_cut():
    orders = [i // 7 for i in range(98)]
    problem = prepare(table(order_id=orders, date=DAYS[:98]))
    assert positions(problem.test_y) == list(range(77, 98))
    patients = [i % 10 for i in range(100)]
    panel = table(patient=patients, date=sorted(DAYS[:10] * 10))
    assert are_apart(sides(panel, patients))
    assert positions(prepare(panel, time="date").test_y) == list(range(80, 100))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "y"}, "or be the group"),
        ({"time": "y"}, "or the time"),
        ({"group": "frm"}, 'no column "frm"'),
        ({"group": "same"}, "has 1 value"),
        ({"time": "same"}, "too few times"),
        ({"time": "farm"}, "holds text"),
        ({"time": "x", "folds": 3}, "only one of --test, --folds and --time"),
    ],
)
def test_a_group_or_time_that_cannot_work_is_refused(options, message):
    with pytest.raises(PurennError, match=message):
        fit(table(farm=list("ab") * 10, same=[1] * 20), **options)


def test_the_command_line_has_both_options():
    args = parser().parse_args(["train", "t.csv", "--group", "a", "--time", "b"])
    assert (args.group, args.time) == ("a", "b")


def test_dates_in_no_order_are_mixed_and_a_note_names_the_option():
    rows = [{"day": f"2024-01-{1 + 11 * i % 28:02}", "y": i / 7} for i in range(28)]
    scores = fit(rows, epochs=1).scores
    assert scores["tested_on"] == "cross-validation"
    assert 'pass --time "day"' in " ".join(scores["notes"])
    assert fit(rows, time="day", epochs=1).scores["tested_on"] == "latest"


@pytest.mark.parametrize("name", ["entry", "subject"])
def test_values_that_repeat_only_within_a_unit_are_no_leak(name):
    random = Random(0)
    cases = [[random.random(), random.random(), random.choice("ab")] for _ in range(30)]
    rows = [[i // 5 if name == "subject" else i, *cases[i // 5]] for i in range(150)]

    def findings(names):
        return fit(Table(names, rows), epochs=1).scores["findings"]

    assert "leak" not in findings([name, "u", "v", "y"])
    rows = [[*row, row[-1].upper() * 2] for row in rows]
    assert "leak" in findings([name, "u", "v", "copy", "y"])


def test_a_test_file_that_repeats_the_training_rows_gets_a_note():
    line = Table(["x", "y"], [[i, i + 0.5] for i in range(30)])
    [note] = prepare(line, test=line).notes
    assert note == "30 test rows of 30 can be found among the training rows."


def test_a_few_years_that_repeat_are_mixed_and_a_note_names_the_option():
    problem = prepare(table(year=sorted(list(range(2005, 2020)) * 4)))
    assert problem.tested_on == "held-out"
    assert 'pass --time "year"' in problem.notes[0]
