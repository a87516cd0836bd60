"""Which row is the header, if any is.

A header is unlike the rows below it. Above all, it has words where they have
numbers.

>>> body = [Row(2, ["Ada", "38"]), Row(3, ["Alan", "43"])]
>>> is_header(Row(1, ["name", "size"]), body), is_header(Row(1, ["Eve", "40"]), body)
(True, False)
"""

from __future__ import annotations

import re

from purenn.data.cells import fold, is_gap, is_value
from purenn.data.rows import Row, usual_width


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
        words = sum(_is_word(row, j) for j in numeric)
        if i > start and names_all(row) and words == len(numeric):
            fuller = len(set(row.cells) - {""}) > len(set(rows[start].cells) - {""})
            after_gap = row.line > rows[i - 1].line + 1
            is_units = any(cell.startswith(("(", "[")) for cell in row.cells)
            was_note = len(rows[start].cells) < width == len(row.cells)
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
    words = [j for j in numeric if _is_word(first, j)]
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
    if _counts_up(first, numeric) and not _counts_up(body[0], numeric):
        return len(numeric) > 2 or any(strangers) or not first.cells[0]
    # Or if they are whole, and the other names are clearly words.
    whole = all(first.cell(j).isdigit() for j in numeric if j not in words)
    return whole and any(first.cell(j).replace("_", "").isalpha() for j in words)


def _is_note(row: Row, rows: list[Row], full: int) -> bool:
    """Is this a thin row such as "Exported,2024-03-01", above a full row of words?"""
    below = [other for other in rows if other.line > row.line][:10]
    return any(r.filled == full and not any(map(is_value, r.cells)) for r in below)


def _counts_up(row: Row, numeric: list[int]) -> bool:
    n = [int(row.cell(j)) for j in numeric if re.fullmatch("[0-9]{1,9}", row.cell(j))]
    steps = {b - a for a, b in zip(n, n[1:])}
    if len(n) < len(numeric) - 2 or len(steps) != 1 or min(steps) <= 0:
        return False
    return n[:2] == [0, 1] or 1800 < n[0] < 2200 or len(n) > 3


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The positions of the columns that mostly hold numbers or dates."""
    found = []
    for j, column in enumerate(zip(*(row.cells for row in rows[:20]))):
        filled = [cell for cell in column if not is_gap(cell)]
        if filled and 2 * sum(map(is_value, filled)) >= len(filled):
            found.append(j)
    return found


def _votes(row: Row, numeric: list[int]) -> int:
    """Words minus numbers, in the columns that hold numbers."""
    return sum(_is_word(row, j) - is_value(row.cell(j)) for j in numeric)


def _is_word(row: Row, j: int) -> bool:
    return not (is_gap(row.cell(j)) or is_value(row.cell(j)))
