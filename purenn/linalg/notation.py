"""Notation: how arrays and the row operations of an elimination are written down.

>>> for row in aligned([[1.0, 1 / 3], [-20.5, 4.0]]):
...     print(row)
[  1.0, 0.33333333]
[-20.5,        4.0]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional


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


class RowOperation(NamedTuple):
    """One step of an elimination, and the equations after it. Rows count from 0.

    It is "subtract `factor` times row `source` from row `target`", or a swap of
    the two rows if `factor` is None.

    >>> print(RowOperation(target=1, source=0, factor=2, rows=[]))
    row 2 - 2 * row 1
    """

    target: int
    source: int
    factor: Any
    rows: list[list[Any]]

    def __str__(self) -> str:
        target, source = f"row {self.target + 1}", f"row {self.source + 1}"
        if self.factor is None:
            return f"swap {source} and {target}"
        size = abs(self.factor)
        times = f"{size:.8g}" if isinstance(size, float) else str(size)
        return f"{target} {'-' if self.factor > 0 else '+'} {times} * {source}"


Steps = Optional[list[RowOperation]]  # A list to fill, if anyone wants to know.
