"""Setting the problem: the task, the rows to learn from and the rows to be tested on.

A score on the rows that a model has learned from says little, so a fifth of the
rows is held out. They are set aside first, before even a mean is taken.

>>> from purenn import read_table
>>> problem = prepare(read_table("iris"))
>>> problem.schema.task, len(problem.x), len(problem.test_x)
('classification', 120, 30)
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from purenn.data import features
from purenn.data.cells import is_gap, label_key
from purenn.data.columns import FEW, kind_of, read_column, shown_spellings
from purenn.data.features import MAX_LABELS, Feature
from purenn.data.table import Table
from purenn.errors import DataError, count, look_up, quoted
from purenn.learn.samples import Samples
from purenn.linalg import Matrix
from purenn.model.schema import Schema

FEWEST_TO_SPLIT = 20  # A smaller table is learned whole.


class Problem(NamedTuple):
    """Inputs and target values, for training and for the test.

    `tested_on` is "held-out" rows, a "test" file, or the "training" rows.

    >>> prepare(Table(None, [[0, 0], [1, 1]])).tested_on
    'training'
    """

    schema: Schema
    x: Samples
    y: list[Any]
    test_x: Samples
    test_y: list[Any]
    tested_on: str
    rows: int
    notes: list[str]

    @property
    def t(self) -> Matrix:
        """The training rows' targets, as the network should put them out."""
        return self.schema.targets(self.y)

    def watched(self) -> tuple[Matrix, Matrix] | None:
        """Up to 200 test rows and their targets: enough for a loss curve.

        It is only shown and diagnosed. If it stopped the training, they would be no
        fair test.
        """
        classes = set(self.schema.target.keys)
        # A class that training never saw has no output, and so no loss.
        rows = [i for i, y in enumerate(self.test_y) if y in classes or not classes]
        rows = rows[:: (len(rows) - 1) // 200 + 1 or 1]
        if not rows or self.tested_on == "training":
            return None
        targets = self.schema.targets([self.test_y[i] for i in rows])
        return self.test_x.take_rows(rows), targets


def prepare(
    table: Table,
    target: str | None = None,
    ignore: Sequence[str] = (),
    category: Sequence[str] = (),
    task: str | None = None,
    test: Table | None = None,
    seed: int = 0,
) -> Problem:
    """Choose the task, split the rows and turn the columns into inputs.

    This is the first half of `fit`, for those who want to do the training themselves.
    The result's `x` and `t` are ready for `train`, and `test_x` is held out.

    >>> table = Table(["x", "y"], [[1, 2.5], [2, 4.5], [3, "?"]])
    >>> prepare(table).notes
    ['Left out 1 row with no "y".']
    """
    target = table.columns[-1] if target is None else table.name(target)
    ignored, categories = (set(map(table.name, names)) for names in (ignore, category))
    if target in ignored:
        raise DataError(f"{quoted(target)} is the target, so it cannot be ignored.")
    if task is not None:
        task = look_up("task", task, {t: t for t in ("classification", "regression")})
    elif target in categories:
        task = "classification"
    notes: list[str] = []
    all_lines, table = table.lines, _with_target(table, target, notes)
    goal, y = read_target(table, target, task)

    training = list(range(len(table)))
    held_out: list[int] = []
    if test is None and len(table) >= FEWEST_TO_SPLIT:
        training, held_out = split(y, bool(goal.labels), seed)
    if not goal.labels:
        style: dict[str, Any] = {"spelling": goal.spelling, "unit": goal.unit}
        goal = features.scaled(target, "number", y, training)._replace(**style)

    learned = [
        (Feature(name, "ignored", "as asked"), [])
        if name in ignored
        else features.learn(table, name, training, name in categories)
        for name in table.columns
        if name != target
    ]
    *columns, goal = _with_spellings([*(f for f, _ in learned), goal], table)
    schema = Schema(columns, goal, table.columns.index(target), (), table.has_header)
    if not schema.used:
        why = "; ".join(f"{quoted(f.name)}: {f.note}" for f in columns[:10])
        raise DataError(
            f"{table.source} has no column to predict {quoted(target)} from "
            f"({why or 'it is the only one'})."
        )
    for feature, values in [*learned, (goal, y)]:
        if feature.kind == "number" and (row := features.stray(values)) is not None:
            number = all_lines.index(table.lines[row]) + 1  # Left-out rows count too.
            notes.append(
                f"In row {number:,}, {quoted(feature.name)} is {values[row]:g}, "
                "far from the other values. If that is a slip, it distorts both models."
            )
    x = features.encode(schema.used, [values for f, values in learned if f.width])

    if test is not None:
        test = _with_target(schema.align(test), target, notes)
        test_x = features.encode(schema.used, [f.read(test) for f in schema.used])
        return Problem(schema, x, y, test_x, goal.read(test), "test", len(y), notes)
    if not held_out:
        return Problem(schema, x, y, x, y, "training", len(y), notes)
    parts = [(x.take_rows(rows), [y[i] for i in rows]) for rows in (training, held_out)]
    return Problem(schema, *parts[0], *parts[1], "held-out", len(y), notes)


def split(y: Sequence[Any], by_class: bool, seed: int) -> tuple[list[int], list[int]]:
    """Row numbers to keep, and a fifth to set aside, keeping class shares.

    >>> y = ["a"] * 10 + ["b"] * 5
    >>> [y[i] for i in split(y, by_class=True, seed=0)[1]]
    ['a', 'a', 'b']
    """
    order = list(range(len(y)))
    Random(seed).shuffle(order)
    if by_class:  # The only row of a class stays, or the class could not be learned.
        counts = Counter(y)
        order = sorted((i for i in order if counts[y[i]] > 1), key=y.__getitem__)
    aside = set(order[2::5])
    return [i for i in range(len(y)) if i not in aside], sorted(aside)


def rows_with_target(table: Table, target: str) -> list[int]:
    """The numbers of the rows whose target is not empty.

    >>> rows_with_target(Table(["y"], [["a"], [""], ["none"]]), "y")
    [0, 2]
    """
    column, worded = table[target], kind_of(table, target) == "text"
    gaps = {c for c in set(column) if (label_key(c) == "" if worded else is_gap(c))}
    return [i for i, cell in enumerate(column) if cell not in gaps]


def _with_target(table: Table, target: str, notes: list[str]) -> Table:
    rows = rows_with_target(table, target)
    if not rows:
        raise DataError(f"{table.source}: the target {quoted(target)} is empty.")
    if left := len(table) - len(rows):
        notes.append(f"Left out {count(left, 'row')} with no {quoted(target)}.")
    return table.only(rows) if left else table


def read_target(table: Table, name: str, task: str | None) -> tuple[Feature, list[Any]]:
    """The target's feature and values: text, or a few whole numbers, means classes.

    >>> read_target(Table(["y"], [["No"], ["yes"], ["NO"]]), "y", None)[0].labels
    ('No', 'yes')
    """
    where = f"{table.source}: the target {quoted(name)}"
    elsewhere = "  If this is not the column to predict, name that with --target."
    keys = features.keys_of(table[name])
    distinct = len(set(keys))
    if distinct == 1:
        raise DataError(
            f"{where} is {quoted(table[name][0])} in all its rows: "
            "there is nothing to learn.\n" + elsewhere
        )
    kind = "number" if task == "regression" else kind_of(table, name)
    if kind == "date" and task is None:
        raise DataError(f"{where} holds dates. Name another with --target.")
    if kind == "number" and task != "classification":
        numbers, style = read_column(table, name, kind)
        whole = all(number is not None and number.is_integer() for number in numbers)
        few = distinct == 2 or distinct <= min(FEW, len(keys) / 2)
        if task == "regression" or not (whole and few):
            return Feature(name, "number", **style._asdict()), numbers
    if distinct > MAX_LABELS or distinct > max(len(keys) / 2, FEWEST_TO_SPLIT):
        raise DataError(
            f"{where} has {distinct:,} different values in {len(keys):,} rows. Classes "
            f"must repeat, and the limit is {MAX_LABELS:,} of them.\n" + elsewhere
        )
    goal = features.category(table, name, keys, range(len(keys)))
    # A file's 0 and 1 are answered as numbers, but its 007 stays as written.
    if table.from_file and all(_is_plain_integer(str(c)) for c in goal.labels):
        goal = goal._replace(labels=tuple(int(label_key(c)) for c in goal.labels))
    return goal, keys


def _is_plain_integer(text: str) -> bool:
    padded = text[:1] == "0" and text[1:2].isdigit()
    return label_key(text).lstrip("-").isdecimal() and len(text) < 30 and not padded


def _with_spellings(columns: list[Feature], table: Table) -> list[Feature]:
    """A column that shows no spelling of its own takes that of its file."""
    for kind in ["number", "date"]:
        if any(f.kind == kind and not f.spelling for f in columns):
            shown = shown_spellings(table, kind)
            usual = table.spellings.get(kind) or (
                shown.pop() if len(shown) == 1 else ""
            )
            columns = [
                f._replace(spelling=f.spelling or usual) if f.kind == kind else f
                for f in columns
            ]
    return columns
