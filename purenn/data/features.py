"""Features: how each column becomes numbers that a network can take.

A number is standardized, (value - mean) / scale, so that all inputs are of one
size. An empty cell gets the mean. A category becomes one input for each label,
1 for its own and 0 for the others: one-hot. Means, scales and labels are learned
from the training rows alone, or the held-out rows would be no fair test.

>>> table = Table(["size", "colour"], [[1, "red"], [3, "blue"], ["", "blue"]])
>>> columns = [read_values(table, name) for name in table.columns]
>>> encode([learn(c, rows=[0, 1, 2]) for c in columns], [c.values for c in columns])
Matrix([[-1.0, 0.0, 1.0],
        [ 1.0, 1.0, 0.0],
        [ 0.0, 1.0, 0.0]])
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from purenn.data.cells import Cell
from purenn.data.columns import FEW, Style, for_each, kind_of, read_column
from purenn.data.identifiers import is_identifier
from purenn.data.labels import labels_in, match
from purenn.data.table import Table
from purenn.errors import DataError, quoted
from purenn.linalg import Matrix
from purenn.linalg.compact import Rows

MAX_LABELS = 1_000  # Of one category, and of the target's classes.
MAX_INPUTS = 25_000_000  # Rows times inputs.
GAP = math.inf  # An empty cell among numbers. No cell can hold this value.


class Feature(NamedTuple):
    """One column's handling. Its kind is number, date, category or ignored.

    >>> Feature("size", "number", mean=10.0, scale=2.0).inputs([14.0, GAP])
    [[2.0, 0.0]]
    """

    name: str
    kind: str
    note: str = ""  # Why it is ignored, or how many cells were empty.
    mean: float = 0.0
    scale: float = 1.0
    low: float = 0.0  # The range of the training rows.
    high: float = 0.0
    spelling: str = ""  # These three are the training file's `Style`.
    unit: str = ""
    first_year: int = 1969
    labels: tuple[Cell, ...] = ()  # As first written.

    def read(self, table: Table) -> Sequence[Any]:
        """The column's values in another table: numbers, or labels.

        >>> colour = Feature("colour", "category", labels=("red", "blue"))
        >>> colour.read(Table(["Colour"], [["RED"], ["?"]]))
        ['red', '']
        """
        if self.kind == "category":
            return match(self.labels, table[self.name])
        style = Style(self.spelling, self.unit, self.first_year)
        return _packed(read_column(table, self.name, self.kind, style)[0])

    def inputs(self, values: Sequence[Any]) -> list[list[float]]:
        """The columns of input that these values make. An unseen label makes zeros.

        >>> Feature("colour", "category", labels=("blue", "red")).inputs(["red", "tan"])
        [[0.0, 0.0], [1.0, 0.0]]
        """
        if self.kind == "category":
            return [[1.0 if v == c else 0.0 for v in values] for c in self.labels]
        mean, scale = self.mean, self.scale
        return [for_each(lambda v: 0.0 if v == GAP else (v - mean) / scale, values)]

    @property
    def width(self) -> int:
        """How many inputs the column makes."""
        return {"ignored": 0, "category": len(self.labels)}.get(self.kind, 1)


class Column(NamedTuple):
    """A column that has been read. Its feature has learned nothing from rows yet."""

    feature: Feature
    values: Sequence[Any] = ()
    is_asked_for: bool = False  # As a category or as the time, whatever it looks like.


def read_values(table: Table, name: str, kind: str | None = None) -> Column:
    """Read a column as the kind that it looks like, or as the `kind` asked for.

    >>> read_values(Table(["Id", "a"], [[1, 5], [2, 5]]), "Id").feature.note
    'row identifiers'
    """
    asked, kind = kind, kind or kind_of(table, name)
    if name == "(row names)" and not asked:
        return Column(Feature(name, "ignored", "row names"))
    if kind in ("number", "date"):
        numbers, style = read_column(table, name, kind)
        if asked or kind == "date" or not is_identifier(table, name, numbers):
            return Column(Feature(name, kind, **style._asdict()), _packed(numbers))
        if len(set(numbers)) > min(200, len(numbers) / 2):
            return Column(Feature(name, "ignored", "row identifiers"))
    cells = table[name]  # Labels, or the identifier of a group, such as a shop.
    labels = labels_in(cells, as_written=asked == "category")
    feature = Feature(name, "category", labels=labels)
    return Column(feature, match(labels, cells), bool(asked))


def learn(column: Column, rows: Iterable[int]) -> Feature:
    """The column's labels, or its mean and scale, as these training rows show them.

    >>> names = read_values(Table(["name"], [[f"no. {i}"] for i in range(30)]), "name")
    >>> learn(names, range(30)).note
    'names or free text'
    """
    feature, values = column.feature, column.values
    if feature.kind == "ignored":
        return feature
    gap = "" if feature.kind == "category" else GAP
    taken = list(map(values.__getitem__, rows))
    filled = [value for value in taken if value != gap]
    if feature.kind == "category":
        seen = set(taken)
        feature = feature._replace(labels=tuple(c for c in feature.labels if c in seen))
        if not column.is_asked_for and _too_varied(len(seen - {""}), len(filled)):
            return Feature(feature.name, "ignored", "names or free text")
    else:
        feature = scaled(feature, filled or [0.0])
    if len(feature.labels) < 2 and is_constant(feature.low, feature.high):
        reason = "the same in every training row" if filled else "empty"
        return Feature(feature.name, "ignored", reason)
    empty = values.count(gap)
    return feature._replace(note=f"{empty} empty" if empty else "")


def scaled(feature: Feature, values: list[float]) -> Feature:
    """The feature that gives these values mean 0 and standard deviation 1.

    >>> scaled(Feature("size", "number"), [1.0, 5.0])[3:7]
    (3.0, 2.0, 1.0, 5.0)
    """
    mean = math.fsum(values) / len(values)
    scale = math.dist(values, [mean] * len(values)) / math.sqrt(len(values)) or 1.0
    return feature._replace(mean=mean, scale=scale, low=min(values), high=max(values))


def is_constant(low: float, high: float) -> bool:
    """Do these differ by rounding alone? Whole numbers, such as times, have none."""
    is_rounded = bool(low % 1 or high % 1) and math.isclose(low, high, rel_tol=1e-14)
    return low == high or is_rounded


def stray(values: Sequence[float]) -> float | None:
    """A value of a few rows that lies ten times further out than the others spread.

    >>> stray([*range(20), 9999, 9999]), stray([*range(20), 50])
    (9999, None)
    """
    known = sorted(set(values) - {GAP})
    if len(known) <= FEW:
        return None
    lowest, low, *_, high, highest = known
    gap, value = max((low - lowest, lowest), (highest - high, highest))
    is_rare = 10 * values.count(value) <= len(values)
    return value if gap > 10 * (high - low) and is_rare else None


def encode(
    features: Sequence[Feature],
    values: Sequence[Sequence[Any]],
    rows: Sequence[int] | None = None,
) -> Matrix:
    """The network's inputs for all rows or for some, from each feature's values.

    >>> encode([Feature("a", "number"), Feature("b", "number")], [[1.0], [2.0]])
    Matrix([[1.0, 2.0]])
    """
    rows = range(len(values[0])) if rows is None else rows
    width = sum(feature.width for feature in features)
    widest = max(features, key=lambda feature: feature.width)
    if widest.width > MAX_LABELS or len(values[0]) * width > MAX_INPUTS:
        raise DataError(
            f"the {len(values[0]):,} rows would become {width:,} inputs each, "
            f"{widest.width:,} of them from column {quoted(widest.name)}. The limits "
            f"are {MAX_LABELS:,} labels in a column and {MAX_INPUTS:,} numbers in all."
        )

    def inputs_of(some: Sequence[int]) -> Iterable[Sequence[float]]:
        """These rows' inputs. Each feature gives columns, and `zip` turns them."""
        columns: list[list[float]] = []
        for feature, cells in zip(features, values):
            columns += feature.inputs([cells[i] for i in some])
        return zip(*columns)

    if len(rows) * width < MAX_INPUTS // 25:
        return Matrix.unchecked(chain(*inputs_of(rows)), (len(rows), width))
    # Each further number takes 8 bytes in an array, where a float takes 32.
    pieces = (rows[start : start + 500] for start in range(0, len(rows), 500))
    return Rows([array("d", row) for piece in pieces for row in inputs_of(piece)])


def _packed(numbers: Iterable[float | None]) -> array[float]:
    return array("d", [GAP if number is None else number for number in numbers])


def _too_varied(labels: int, rows: int) -> bool:
    """Labels teach nothing unless they come again. In a tiny table, few can."""
    return labels > 200 or (labels > rows / 2 and (labels > 12 or labels == rows > 3))
