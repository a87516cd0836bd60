"""Which row is the header, if any is.

A name does not fit the column below it, as a word does not fit among numbers. So the
first row is data if its cells fit their columns, and the header if most of them do
not. In between, the user is asked.

>>> body = [Row(2, ["Ada", "38"]), Row(3, ["Alan", "43"])]
>>> is_header(Row(1, ["name", "size"]), body, "shoes.csv")
True
>>> is_header(Row(1, ["Eve", "40"]), body, "shoes.csv")
False
"""

from __future__ import annotations

import re
from collections import Counter
from operator import eq
from statistics import median_low
from typing import Optional

from purenn.data.cells import fold, is_gap, is_value, sort_of
from purenn.data.remarks import Remark
from purenn.data.rows import Row, usual_width
from purenn.errors import DataError

# The columns that hold numbers or dates, and the sorts in each. None is a word.
Sorts = dict[int, set[Optional[str]]]


def first_row(rows: list[Row]) -> int:
    """Where the table begins: at the fullest row of names above the first data.

    >>> first_row([Row(1, ["Shoes", ""]), Row(2, ["a", "b"]), Row(3, ["1", "2"])])
    1
    """
    width = usual_width(rows)
    even = [row for row in rows if len(row.cells) == width]
    full, last = max(row.filled for row in even), even[len(even) // 2 :][-20:]
    numeric, usual = _numeric_columns(last), median_low(row.filled for row in last)
    header = None
    for i, row in enumerate(rows):
        words, values = _tally(row, numeric)
        # A thin row such as "Year,2024," may stand above the header, but not below.
        if values and not words and (header or row.filled >= usual):
            break
        unnamed = len(row.cells) < width or not row.cells[0]  # Above the row names.
        is_names = words > values and row.filled >= full - unnamed
        if is_names and (not header or (not values and _replaces(row, header))):
            header, start = row, i
    if header:
        return start

    def belongs(row: Row) -> bool:
        words, values = _tally(row, numeric)
        fits = len(row.cells) >= width and not any(row.cells[width:])
        has_label = any(a and a == b for r in last for a, b in zip(row.cells, r.cells))
        return fits and (2 * row.filled > full or values > words or has_label)

    return next(i for i, row in enumerate(rows) if belongs(row))


def _replaces(row: Row, above: Row) -> bool:
    """Was the row of names above only a note, or the names of groups of columns?"""
    is_fuller = len(set(row.cells) - {""}) > len(set(above.cells) - {""})
    return is_fuller or row.line > above.line + 1 or above.cells[0].startswith("# ")


def is_header(first: Row, body: list[Row], source: str) -> bool:
    """Does this row name the columns below?

    >>> is_header(Row(1, ["", "2023", "2024"]), [Row(2, ["Peru", "3.5", "1.5"])], "a")
    True
    """
    width = usual_width(body)
    body = [row for row in body if len(row.cells) == width]
    if not body:
        return not any(map(is_value, first.cells))
    # Pasted files repeat their header. But a row of labels may well come often.
    names = list(map(fold, first.cells))
    others = [row for row in body if not all(map(eq, map(fold, row.cells), names))]
    numeric = _numeric_columns(others)
    if numeric or 4 * len(others) > 3 * len(body):
        body = others

    # Numbers that count may well be names, so they are no sign of data.
    is_counting = _counts(first) and not any(map(_counts, body[:5]))
    numbers = set(_numbers(first)) if is_counting else set()
    columns = zip(*(row.cells for row in body))
    fits = [
        _fits(cell, column, numeric.get(j, {None}))
        for j, (cell, column) in enumerate(zip(first.cells, columns))
        if not is_gap(cell) and cell not in numbers
    ]
    if fits.count(False) > fits.count(True):
        return True
    if True in fits and False not in fits:
        return False
    is_seen = numbers and set(first.cells) <= {c for row in body for c in row.cells}
    if True not in fits and not is_seen:
        return True  # Nothing speaks for data, and most files have a header.
    fact = f"{source}, line {first.line}: this row could hold names or data."
    way_out = "\n  Say if this line is the header, with --header yes or --header no."
    raise DataError(Remark("header", fact, way_out))


def _fits(cell: str, column: tuple[str, ...], sorts: set[str | None]) -> bool | None:
    """Could this cell be one of the column's? None means that there is no telling."""
    if _is_like(cell, sorts):
        return True
    if None not in sorts:
        return False  # It is a word above numbers.
    labels = Counter(map(fold, column))
    if fold(cell) in labels:
        return True
    # A new word is nothing odd among people's names. It is among recurring labels.
    return False if len(labels) > 1 and min(labels.values()) > 3 else None


def _numbers(row: Row) -> list[str]:
    return [c for c in row.cells if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", c)]


def _counts(row: Row) -> bool:
    """Do its numbers count: 0, 1, 2, or years in order, or five in even steps?"""
    n = list(map(float, _numbers(row)))
    steps = {round(b - a, 6) for a, b in zip(n, n[1:])}
    if not steps or min(steps) <= 0 <= max(steps):
        return False
    if all(year.is_integer() and 1800 < year < 2200 for year in n):
        return True
    is_from_0 = n[:3] == [0, 1, 2] or row.cells == ["", "0", "1"]
    return len(steps) == 1 and (is_from_0 or len(n) >= 5)


def _numeric_columns(rows: list[Row]) -> Sorts:
    found = {}
    for j, column in enumerate(zip(*(row.cells for row in rows[:20]))):
        sorts = [sort_of(cell) for cell in column if not is_gap(cell)]
        if sorts and 2 * sorts.count(None) <= len(sorts):
            found[j] = set(sorts)
    return found


def _is_like(cell: str, sorts: set[str | None]) -> bool:
    """Is this a value of such a sort? Above plain numbers, "400nm" is a word."""
    values = sorts - {None}
    return bool(values) and sort_of(cell) in {"", *values}


def _tally(row: Row, numeric: Sorts) -> tuple[int, int]:
    """Its words and its values, in the columns that hold numbers."""
    filled = [(j, c) for j, c in enumerate(row.cells) if j in numeric and not is_gap(c)]
    values = sum(_is_like(cell, numeric[j]) for j, cell in filled)
    return len(filled) - values, values
