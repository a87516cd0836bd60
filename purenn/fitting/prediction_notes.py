"""What to tell the user about the rows that they want predictions for.

A model knows only what its training rows showed it. It answers for any row, so
it has to say when a row is unlike those.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from purenn.data.features import GAP
from purenn.data.table import Table
from purenn.errors import DataError, count, quoted
from purenn.fitting.schema import Schema
from purenn.fitting.target import rows_with_target
from purenn.learn.scores import r2, root_mean_squared_error


def on_inputs(schema: Schema, table: Table) -> list[str]:
    """A note on unseen labels, and one on values far out of range.

    >>> from purenn.data.features import Feature
    >>> age = Feature("age", "number", low=1, high=80)
    >>> schema = Schema([age], target=Feature("y", "number"))
    >>> on_inputs(schema, Table(["age"], [[30], [300]]))
    ['the data, row 2, column "age": "300" is far outside the training range ...']
    """
    firsts: dict[bool, str] = {}  # For labels and for values: the first odd cell.
    totals: Counter[bool] = Counter()
    if schema.image:  # A few images are enough to show that the scale is another.
        table = table.only(range(min(len(table), 20)))
    for feature in schema.used:
        values, is_label = feature.read(table), bool(feature.labels)
        if is_label:
            known = {"", *feature.labels}
            odd = [i for i, key in enumerate(values) if key not in known]
            what = "was never seen in training, so it counts as none of the labels"
        else:
            margin = (feature.high - feature.low) / 2
            low, high = feature.low - margin, feature.high + margin
            odd = [i for i, v in enumerate(values) if v != GAP and not low <= v <= high]
            what = "is far outside the training range"
            if feature.kind == "number":
                what += f" ({feature.low:g} to {feature.high:g})"
            what += ", so the prediction is a guess"
        if odd and is_label not in firsts:
            cell = quoted(table[feature.name][odd[0]])
            firsts[is_label] = f"{table.place(odd[0], feature.name)}: {cell} {what}."
        totals[is_label] += len(odd)
    for key in firsts:
        if totals[key] > 1:
            firsts[key] += f" The same goes for {count(totals[key] - 1, 'more cell')}."
    return list(firsts.values())


def on_score(schema: Schema, table: Table, answers: list[Any]) -> list[str]:
    """The score of these answers, if the table has the target to check them by.

    >>> from purenn.data.features import Feature
    >>> schema = Schema([], Feature("y", "category", labels=("a", "b")))
    >>> on_score(schema, Table(["y"], [["A"], ["b"], [""]]), ["a", "a", "a"])
    ['Accuracy 0.500 on the 2 rows with "y".']
    """
    target = schema.target
    if target.name not in table:
        return []
    if not (rows := rows_with_target(table, target.name, target.labels)):
        return []
    try:
        actual = target.read(table.only(rows))
    except DataError as error:  # The predictions do not depend on the target.
        return [f"No score: {str(error).splitlines()[0]}"]
    given = [answers[i] for i in rows]
    if target.labels:
        text = f"Accuracy {schema.score(given, actual):.3f}"
    else:
        text = f"Typical error {root_mean_squared_error(given, actual):.4g}"
        if len(set(actual)) > 1:
            text = f"R2 {r2(given, actual):.3f}, {text.lower()}"
    return [f"{text} on the {count(len(rows), 'row')} with {quoted(target.name)}."]
