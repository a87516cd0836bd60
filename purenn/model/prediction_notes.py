"""What to tell the user about the rows that they want predictions for.

A model knows only what its training rows showed it. It answers for any row, so
it has to say when a row is unlike those.
"""

from __future__ import annotations

from typing import Any

from purenn.data.cells import label_key
from purenn.data.table import Table
from purenn.errors import DataError, count, quoted
from purenn.learn.scores import accuracy, r2, root_mean_squared_error
from purenn.model.problem import rows_with_target
from purenn.model.schema import Schema


def on_inputs(schema: Schema, table: Table) -> list[str]:
    """A note for each column with an unseen label, or a value far out of range.

    >>> from purenn.data.features import Feature
    >>> age = Feature("age", "number", low=1, high=80)
    >>> schema = Schema([age], target=Feature("y", "number"))
    >>> on_inputs(schema, Table(["age"], [[30], [300]]))
    ['the data, row 2, column "age": "300" is far outside the training range ...']
    """
    notes = []
    for feature in schema.used:
        values = feature.read(table)
        if feature.kind == "category":
            known = {"", *feature.keys}
            odd = [i for i, key in enumerate(values) if key not in known]
            what = "was never seen in training, so it counts as none of the labels"
        else:
            margin = (feature.high - feature.low) / 2
            low, high = feature.low - margin, feature.high + margin
            odd = [
                i
                for i, v in enumerate(values)
                if v is not None and not low <= v <= high
            ]
            span = f" ({feature.low:g} to {feature.high:g})" * (
                feature.kind == "number"
            )
            what = (
                f"is far outside the training range{span}, so the prediction is a guess"
            )
        if odd:
            cell = quoted(table[feature.name][odd[0]])
            more = f" The same goes for {len(odd) - 1} more." if odd[1:] else ""
            notes.append(f"{table.place(odd[0], feature.name)}: {cell} {what}.{more}")
    return notes


def on_score(schema: Schema, table: Table, answers: list[Any]) -> list[str]:
    """The score of these answers, if the table has the target to check them by.

    >>> from purenn.data.features import Feature
    >>> schema = Schema([], Feature("y", "category", labels=("a", "b")))
    >>> on_score(schema, Table(["y"], [["A"], ["b"], [""]]), ["a", "a", "a"])
    ['Accuracy 0.500 on the 2 rows with "y".']
    """
    target = schema.target
    rows = rows_with_target(table, target.name) if target.name in table else []
    if not rows:
        return []
    try:
        actual = target.read(table.only(rows))
    except DataError as error:  # The predictions do not depend on the target.
        return [f"No score: {str(error).splitlines()[0]}"]
    given = [answers[i] for i in rows]
    if target.labels:
        score = f"Accuracy {accuracy([label_key(a) for a in given], actual):.3f}"
    else:
        score = f"Typical error {root_mean_squared_error(given, actual):.4g}"
        if len(set(actual)) > 1:
            score = f"R2 {r2(given, actual):.3f}, {score.lower()}"
    return [f"{score} on the {count(len(rows), 'row')} with {quoted(target.name)}."]
