"""Which row is the header, if any is.

A header is unlike the rows below it. Above all, it has words where they have
numbers.

>>> body = [Row(2, ["Ada", "38"]), Row(3, ["Alan", "43"])]
>>> is_header(Row(1, ["name", "size"]), body), is_header(Row(1, ["Eve", "40"]), body)
(True, False)
"""

from __future__ import annotations

import re
from typing import Optional

from purenn.data.cells import fold, is_gap, is_value, sort_of
from purenn.data.rows import Row, usual_width

# The columns that hold numbers or dates, and the sorts of value in each.
Sorts = dict[int, set[Optional[str]]]
_PLAIN = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")


def first_row(rows: list[Row]) -> int:
    """Where the table begins, below any title and notes.

    >>> first_row([Row(1, ["Shoes", ""]), Row(2, ["a", "b"]), Row(3, ["1", "2"])])
    1
    """
    width = usual_width(rows)
    even = [row for row in rows if len(row.cells) == width]
    full, numeric = max(row.filled for row in even), _numeric_columns(even[-20:])

    def names_all(row: Row) -> bool:  # The row names may have no name above them.
        unnamed = len(row.cells) < width or not row.cells[0]
        return row.filled >= full - unnamed and _votes(row, numeric) > 0

    def belongs(row: Row) -> bool:
        fits = len(row.cells) >= width and not any(row.cells[width:])
        is_data = _votes(row, numeric) < 0 and not _is_note(row, rows, full)
        return names_all(row) or (fits and (2 * row.filled > full or is_data))

    start = next(i for i, row in enumerate(rows) if belongs(row))
    # A better header may follow: after wide notes, or under a row of group names.
    for i, row in enumerate(rows[:-1][: start + 10]):
        words = sum(_is_word(row, j, numeric) for j in numeric)
        if i > start and names_all(row) and words == len(numeric):
            fuller = len(set(row.cells) - {""}) > len(set(rows[start].cells) - {""})
            after_gap = row.line > rows[i - 1].line + 1
            is_units = any(cell.startswith(("(", "[")) for cell in row.cells)
            is_narrow = len(rows[start].cells) < width == len(row.cells)
            was_note = is_narrow or rows[start].cells[0].startswith("# ")
            if not is_units and (after_gap or was_note or (fuller and i == start + 1)):
                start = i
    return start


def is_header(first: Row, body: list[Row]) -> bool:
    """Does this row name the columns of the rows below it?

    >>> is_header(Row(1, ["", "2023", "2024"]), [Row(2, ["Peru", "3.5", "1.5"])])
    True
    """
    width = usual_width(body)
    body = [row for row in body if len(row.cells) == width]
    if not body:
        return not any(map(is_value, first.cells))
    numeric = _numeric_columns(body)
    words = [j for j in numeric if _is_word(first, j, numeric)]
    if words and _votes(first, numeric) >= 0:
        return True
    # Above a few labels that keep coming back, a header's word is a stranger.
    columns = zip(*(map(fold, row.cells) for row in body))
    strangers = [
        fold(first.cell(j)) not in column
        for j, column in enumerate(columns)
        if j not in numeric and 4 * len(set(column)) <= len(column)
    ]
    if _votes(first, numeric) == 0:
        return not strangers or 2 * sum(strangers) >= len(strangers)
    # Numbers above numbers are names if they count, as 0, 1, 2 or years do.
    is_usual = len(numeric) > 2 and _steps_evenly(body[0], numeric)
    if _steps_evenly(first, numeric) and not is_usual:
        n = [float(first.cell(j)) for j in numeric if _PLAIN.fullmatch(first.cell(j))]
        below = [row.cell(max(numeric)) for row in body[:20]]
        are_years = 1800 < n[0] < 2200 and not any(
            re.fullmatch("[12][0-9]{3}", c) for c in below
        )
        counts = n[:3] == [0, 1, 2] or (n[:2] == [0, 1] and not first.cells[0])
        if are_years or counts or len(n) > 4 or any(strangers):
            return True
    # Or if they are whole, and the other names are clearly words.
    whole = all(first.cell(j).isdigit() for j in numeric if j not in words)
    return whole and any(first.cell(j).replace("_", "").isalpha() for j in words)


def _is_note(row: Row, rows: list[Row], full: int) -> bool:
    """Is this a thin row such as "Exported,2024-03-01", above a full row of words?"""
    below = [other for other in rows if other.line > row.line][:10]
    return any(r.filled == full and not any(map(is_value, r.cells)) for r in below)


def _steps_evenly(row: Row, numeric: Sorts) -> bool:
    n = [float(row.cell(j)) for j in numeric if _PLAIN.fullmatch(row.cell(j))]
    steps = {round(b - a, 6) for a, b in zip(n, n[1:])}
    return len(n) >= len(numeric) - 2 and len(steps) == 1 and min(steps) > 0


def _numeric_columns(rows: list[Row]) -> Sorts:
    found = {}
    for j, column in enumerate(zip(*(row.cells for row in rows[:20]))):
        sorts = [sort_of(cell) for cell in column if not is_gap(cell)]
        if sorts and 2 * sorts.count(None) <= len(sorts):
            found[j] = set(sorts) - {None}
    return found


def _votes(row: Row, numeric: Sorts) -> int:
    """Words minus numbers, in the columns that hold numbers."""
    filled = [j for j in numeric if not is_gap(row.cell(j))]
    return sum(1 if _is_word(row, j, numeric) else -1 for j in filled)


def _is_word(row: Row, j: int, numeric: Sorts) -> bool:
    """Above plain numbers, "400nm" and "Jan 2024" are words too."""
    return not is_gap(row.cell(j)) and sort_of(row.cell(j)) not in {"", *numeric[j]}
