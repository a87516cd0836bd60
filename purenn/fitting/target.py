"""The target: the column to predict, and whether that means classes or a number.

>>> read_target(Table(["y"], [["No"], ["yes"], ["No"]]), "y").feature.labels
('No', 'yes')
"""

from __future__ import annotations

import re

from purenn.data import features
from purenn.data.cells import is_gap
from purenn.data.columns import FEW, kind_of
from purenn.data.features import MAX_LABELS, Column, Feature
from purenn.data.labels import labels_in, match
from purenn.data.remarks import Remark
from purenn.data.table import Table
from purenn.errors import DataError, count, quoted

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})([.,]0)?")


def read_target(
    table: Table, name: str, task: str | None = None, as_written: bool = False
) -> Column:
    """Text means classes, and so do a few whole numbers that repeat."""
    where = f"{table.source}: the target {quoted(name)}"
    elsewhere = "\n  If this is not the column to predict, name that with --target."
    cells = table[name]
    kind = "number" if task == "regression" else kind_of(table, name)
    if kind == "date" and task is None:
        way_out = " Name another with --target."
        raise DataError(Remark("target", f"{where} holds dates.", way_out))
    is_constant, column = False, None
    if kind == "number" and task != "classification":
        column = features.read_values(table, name, kind)
        numbers = set(column.values)
        is_constant = features.is_constant(min(numbers), max(numbers))
        few = len(numbers) == 2 or len(numbers) <= min(FEW, len(cells) / 2)
        if task is None and few and len(labels := labels_in(cells)) > len(numbers):
            held = ", ".join(map(str, labels))
            fact = f"{where} has one number written in two ways: it holds {held}."
            way_out = "Pass --task classification or --task regression to say which."
            raise DataError(Remark("task", fact, f"\n  {way_out}"))
        if task is None and few and all(number.is_integer() for number in numbers):
            column = None
    if column is None:
        labels = labels_in(cells, as_written)
        if len(labels) > min(MAX_LABELS, max(len(cells) / 2, 20)):
            fact = (
                f"{where} has {len(labels):,} different values in {len(cells):,} rows."
            )
            rule = f" Classes must repeat, and the limit is {MAX_LABELS:,}."
            raise DataError(Remark("classes", fact, rule + elsewhere))
        # A file's 0 and 1 are answered as numbers, but its 007 stays as written.
        whole = [_WHOLE.fullmatch(str(label)) for label in labels]
        if table.from_file and all(whole):
            labels = tuple(int(found[1]) for found in whole if found)
        column = Column(Feature(name, "category", labels=labels), match(labels, cells))
    if is_constant or len(column.feature.labels) == 1:
        fact = f"{where} is {quoted(cells[0])} in all rows: there is nothing to learn."
        raise DataError(Remark("target", fact, elsewhere))
    return column


def rows_with_target(table: Table, name: str, known: tuple[object, ...]) -> list[int]:
    """The numbers of the rows whose target is not empty. A `known` label never is.

    >>> rows_with_target(Table(["y"], [["a"], [""], ["none"], ["NA"]]), "y", ())
    [0, 2]
    """
    column, is_text = table[name], kind_of(table, name) == "text"
    gaps = {cell for cell in set(column) - {*known} if is_gap(cell)}
    gaps = {cell for cell in gaps if not is_text or labels_in([cell]) == ("",)}
    return [i for i, cell in enumerate(column) if cell not in gaps]


def with_target(
    table: Table, name: str, known: tuple[object, ...], notes: list[str]
) -> Table:
    """The table without the rows that have no target. A note counts them."""
    rows, column = rows_with_target(table, name, known), table[name]
    if not rows:
        raise DataError(f"{table.source}: the target {quoted(name)} is empty.")
    if len(rows) == len(table):
        return table
    note = f"Left out {count(len(table) - len(rows), 'row')} with no {quoted(name)}."
    words = set(column) - {"", "?", *(column[i] for i in rows)}
    if words and kind_of(table, name) == "text":
        word = quoted(min(words))
        way_out = f" If {word} is a class, pass --category for the column."
        note = Remark("no-target", note, way_out)
    notes.append(note)
    return table.only(rows)
