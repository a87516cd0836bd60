"""Features: how each column becomes numbers that a network can take.

A number is standardized, (value - mean) / scale, so that all inputs are of one
size. An empty cell gets the mean. A category becomes one input for each label,
1 for its own and 0 for the others: one-hot. Means, scales and labels are learned
from the training rows alone, or the held-out rows would be no fair test.

>>> table = Table(["size", "colour"], [[1, "red"], [3, "Blue"], ["", "blue"]])
>>> features = [learn(table, name, [0, 1, 2])[0] for name in table.columns]
>>> encode(features, [feature.read(table) for feature in features])
Matrix([[-1.0, 0.0, 1.0],
        [ 1.0, 1.0, 0.0],
        [ 0.0, 1.0, 0.0]])
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from itertools import chain
from typing import Any, NamedTuple

from purenn.data.cells import Cell, label_key
from purenn.data.columns import FEW, Style, for_each, kind_of, read_column
from purenn.data.identifiers import is_identifier
from purenn.data.table import MAX_CELLS, Table
from purenn.errors import DataError, quoted
from purenn.linalg import Matrix

MAX_LABELS = 1_000  # Of one category, and of the target's classes.


class Feature(NamedTuple):
    """One column's handling. Its kind is number, date, category or ignored.

    >>> Feature("size", "number", mean=10.0, scale=2.0).inputs([14.0, None])
    [[2.0, 0.0]]
    """

    name: str
    kind: str
    note: str = ""  # Why it is ignored, or how many cells were empty.
    mean: float = 0.0
    scale: float = 1.0
    low: float = 0.0  # The range of the training rows.
    high: float = 0.0
    spelling: str = ""  # The decimal mark or date order of the training file.
    unit: str = ""  # Such as "%" or "kg".
    labels: tuple[Cell, ...] = ()  # As first written.

    def read(self, table: Table) -> list[Any]:
        """The column's values: numbers with None for gaps, or label keys.

        >>> Feature("colour", "category").read(Table(["Colour"], [["RED"], ["?"]]))
        ['red', '']
        """
        if self.kind == "category":
            return keys_of(table[self.name])
        return read_column(
            table, self.name, self.kind, Style(self.spelling, self.unit)
        )[0]

    def inputs(self, values: Sequence[Any]) -> list[list[float]]:
        """The columns of input that these values make. An unseen label makes zeros.

        >>> Feature("colour", "category", labels=("Blue", "Red")).inputs(["red", "tan"])
        [[0.0, 0.0], [1.0, 0.0]]
        """
        if self.kind == "category":
            return [[1.0 if v == key else 0.0 for v in values] for key in self.keys]
        mean, scale = self.mean, self.scale
        return [for_each(lambda v: 0.0 if v is None else (v - mean) / scale, values)]

    @property
    def keys(self) -> list[str]:
        """What `read` gives for each of the labels, in their order.

        >>> Feature("colour", "category", labels=("Blue", "Red")).keys
        ['blue', 'red']
        """
        return [label_key(label) for label in self.labels]

    @property
    def width(self) -> int:
        """How many inputs the column makes.

        >>> Feature("colour", "category", labels=("blue", "red")).width
        2
        """
        return {"ignored": 0, "category": len(self.labels)}.get(self.kind, 1)


def learn(
    table: Table, name: str, training: Sequence[int], as_category: bool = False
) -> tuple[Feature, list[Any]]:
    """Decide how to handle a column. Returns its feature and all of its values.

    >>> table = Table(["name"], [[f"person {i}"] for i in range(30)])
    >>> learn(table, "name", range(30))[0].note
    'names or free text'
    """
    if name == "(row names)" and not as_category:
        return Feature(name, "ignored", "row names"), []
    kind = "text" if as_category else kind_of(table, name)
    values: list[Any]
    if kind == "text":
        values = keys_of(table[name])
        feature = category(table, name, values, training)
        filled = sum(values[i] != "" for i in training)
        if not as_category and _too_varied(feature, filled):
            return Feature(name, "ignored", "names or free text"), []
    else:
        numbers, style = read_column(table, name, kind)
        if kind == "number" and is_identifier(table, name, numbers):
            feature, values = learn(table, name, training, as_category=True)
            if _too_varied(feature, len(training)) or 2 * len(set(values)) > len(
                values
            ):
                return Feature(name, "ignored", "row identifiers"), []
            return feature, values  # The identifier of a group, such as a shop.
        values = list(numbers)
        feature = scaled(name, kind, values, training)._replace(**style._asdict())
    empty = sum(value is None or value == "" for value in values)
    if len(feature.labels) < 2 and feature.low == feature.high:
        reason = "empty" if empty == len(values) else "the same in every training row"
        return Feature(name, "ignored", reason), []
    return feature._replace(note=f"{empty} empty" if empty else ""), values


def scaled(name: str, kind: str, values: list[Any], training: Sequence[int]) -> Feature:
    """A feature that gives the training rows mean 0 and standard deviation 1.

    >>> scaled("size", "number", [1.0, 3.0, 1000.0], training=[0, 1]).mean
    2.0
    """
    known = [values[i] for i in training if values[i] is not None] or [0.0]
    mean = math.fsum(known) / len(known)
    scale = math.dist(known, [mean] * len(known)) / math.sqrt(len(known))
    return Feature(name, kind, "", mean, scale or 1.0, min(known), max(known))


def category(
    table: Table, name: str, keys: list[str], training: Sequence[int]
) -> Feature:
    """A feature with the training rows' labels, in order. Being empty is one too.

    >>> table = Table(["n"], [["10"], ["9"], ["NA"]])
    >>> category(table, "n", keys_of(table["n"]), [0, 1, 2]).labels
    ('9', '10', '')
    """
    first = {**dict(zip(reversed(keys), reversed(table[name]))), "": ""}
    seen = sorted({keys[i] for i in training}, key=_natural_order)
    return Feature(name, "category", labels=tuple(first[key] for key in seen))


def stray(values: list[Any]) -> int | None:
    """The place of a lone value, ten times further out than the others spread.

    >>> stray([*range(20), 9999]), stray([*range(20), 50])
    (20, None)
    """
    known = [value for value in values if value is not None]
    if len(set(known[:1000])) <= FEW:
        return None
    (lowest, low), (highest, high) = nsmallest(2, known), nlargest(2, known)
    gap, value = max((low - lowest, lowest), (highest - high, highest))
    return values.index(value) if gap > 10 * (high - low) else None


def keys_of(column: Sequence[Cell]) -> list[str]:
    """The key of each cell, by which labels are matched.

    >>> keys_of(["Yes", "YES ", "no"])
    ['yes', 'yes', 'no']
    """
    return for_each(label_key, column)


def encode(features: Sequence[Feature], values: Sequence[list[Any]]) -> Matrix:
    """The network's inputs: a row for each row, from each feature's values.

    >>> encode([Feature("a", "number"), Feature("b", "number")], [[1.0], [2.0]])
    Matrix([[1.0, 2.0]])
    """
    shape = len(values[0]), sum(feature.width for feature in features)
    widest = max(features, key=lambda feature: feature.width)
    if widest.width > MAX_LABELS or shape[0] * shape[1] > MAX_CELLS:
        raise DataError(
            f"the {shape[0]:,} rows would become {shape[1]:,} inputs each, "
            f"{widest.width:,} of them from column {quoted(widest.name)}. The limits "
            f"are {MAX_LABELS:,} labels in a column and {MAX_CELLS:,} numbers in all."
        )
    columns = [c for feature, v in zip(features, values) for c in feature.inputs(v)]
    return Matrix.unchecked(chain.from_iterable(zip(*columns)), shape)


def _natural_order(key: str) -> tuple[int, float, str]:
    is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", key)
    return (0, float(key), key) if is_number else (1 if key else 2, 0, key)


def _too_varied(feature: Feature, rows: int) -> bool:
    """Labels teach nothing unless they come again. In a tiny table, few can."""
    labels = len(set(feature.labels) - {""})
    return labels > 200 or (labels > rows / 2 and (labels > 12 or labels == rows > 3))
