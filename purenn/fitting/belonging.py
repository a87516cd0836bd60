"""Which rows belong together: those of one group, of one time, or copies of one row.

A model that has seen one of a patient's visits nearly knows the others, and so it is
with yesterday and today. A test is fair only if such rows are held out together. This
file finds them, and `splits` keeps them together.

>>> firsts([["Ann", "Bo", "Ann", "Cy", "Bo"]])
[0, 1, 0, 3, 1]
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Sequence
from typing import Any

from purenn.data.cells import label_key
from purenn.data.columns import for_each, kind_of
from purenn.data.features import GAP, Column, Feature, read_values
from purenn.data.identifiers import names_a_group, words_in
from purenn.data.table import Table
from purenn.errors import DataError, quoted

FEWEST = 10  # Fewer groups, or fewer times, are too few to test on.
FEWEST_REPEATED_TIMES = 20  # Fewer, such as a car's model years, are more like labels.

_TIMES = {"date", "time", "datetime", "timestamp", "year", "yr"}
_CYCLES = {"hour", "day", "week", "month", "quarter"}  # These may start over.


def firsts(columns: Iterable[Sequence[Any]]) -> list[int]:
    """For each row, the first row that is the same in all of these columns."""
    found: list[int] = []
    for column in columns:  # Each column tells more rows apart.
        seen: dict[Any, int] = {}
        keys = zip(found or [0] * len(column), column)
        found = [seen.setdefault(key, i) for i, key in enumerate(keys)]
        if len(seen) == len(found):
            break
    return found


def allowed_values(column: Column, rows: int) -> float:
    """How many values a column's first rows allow. A measurement allows any number."""
    seen = set(column.values[:rows])
    if column.feature.labels or len(seen) < 3:
        return len(seen)
    numbers = seen - {GAP}
    if any(number % 1 for number in numbers):
        return math.inf
    # Whole numbers allow every step from their lowest to their highest.
    lowest = min(numbers)
    steps = [int(number - lowest) for number in numbers]
    return max(steps) / math.gcd(*steps) + 1


def group_labels(table: Table, name: str) -> list[str]:
    """Each row's group, which is "" if the table does not say."""
    return for_each(label_key, table[name]) if name in table else [""] * len(table)


def find_group(table: Table, names: Iterable[str]) -> str | None:
    """The first column that is named like an identifier and whose values repeat."""
    for name in filter(names_a_group, names):
        labels = [label for label in group_labels(table, name) if label]
        if FEWEST <= len(set(labels)) < len(labels):
            return name
    return None


def holds_dates(feature: Feature) -> bool:
    """Is this a column of dates, or of years enough for a fifth to be the latest?"""
    is_year = "year" in words_in(feature.name) and feature.high - feature.low >= 4
    return is_year or feature.kind == "date"


def read_time(table: Table, name: str) -> Column:
    """The dates or numbers of a column, even if it is no input."""
    kind = kind_of(table, name)
    if kind == "text":
        raise DataError(
            f"the time must be dates or numbers, but {quoted(name)} holds text.\n"
            "  Write dates like 2024-03-31, 2024-03 or 2024Q1, or number the times."
        )
    return read_values(table, name, kind)


def find_time(table: Table, columns: Iterable[Column]) -> Column | None:
    """Of the columns that look like the time, the one with the most different times."""
    found = []
    for column in columns:
        if column.feature.kind == "ignored":  # It still puts the rows in order.
            with contextlib.suppress(DataError):
                column = read_time(table, column.feature.name)
        if _looks_like_time(column):
            found.append(column)
    return max(found, key=lambda column: len(set(column.values)), default=None)


def _looks_like_time(column: Column) -> bool:
    """Are these dates, or numbers named like a time, and do they mostly run one way?"""
    kind, words = column.feature.kind, set(words_in(column.feature.name))
    if kind != "date" and not (kind == "number" and words & (_TIMES | _CYCLES)):
        return False
    times = [time for time in column.values if time != GAP]
    different = len(set(times))
    if different < FEWEST or len(times) <= 0.8 * len(column.values):
        return False
    if kind == "number" and different < min(len(times), FEWEST_REPEATED_TIMES):
        return False
    ups = sum(a < b for a, b in zip(times, times[1:]))
    downs = sum(a > b for a, b in zip(times, times[1:]))
    if kind == "number" and words & _CYCLES:
        return min(ups, downs) == 0
    return min(ups, downs) <= (ups + downs) / 5
