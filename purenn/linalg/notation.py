"""How vectors and matrices are written down: in columns, and cut short if large.

>>> for row in aligned([[1.0, 1 / 3], [-20.5, 4.0]]):
...     print(row)
[  1.0, 0.33333333]
[-20.5,        4.0]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def aligned(rows: Sequence[Sequence[float]]) -> list[str]:
    """One line of text for each row. Past 12 rows or columns, the middle goes.

    >>> aligned([range(100)])
    ['[0, 1, 2, ..., 97, 98, 99]']
    """
    cells = [row and [_text(x) for x in _ends(row)] for row in _ends(rows)]
    widths = [max(map(len, column)) for column in zip(*filter(None, cells))]
    return [
        "[" + ", ".join(map(str.rjust, row, widths)) + "]" if row else "..."
        for row in cells
    ]


def _ends(items: Sequence[Any]) -> Sequence[Any]:
    return items if len(items) <= 12 else [*items[:3], None, *items[-3:]]


def _text(number: float | None) -> str:
    if isinstance(number, float):  # Eight digits, and no minus sign on zero.
        return repr(float(f"{number:.8g}") + 0.0)
    return "..." if number is None else str(number)
