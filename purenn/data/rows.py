r"""Cutting text into rows and cells. The `csv` module parses, strictly.

>>> text = 'name;size\n\n"Lovelace; Ada";38,5\n'
>>> list(split(text, separator_of(text), "shoes.csv"))
[Row(line=1, cells=['name', 'size']), Row(line=3, cells=['Lovelace; Ada', '38,5'])]
"""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from purenn.data.cells import is_gap, is_value
from purenn.errors import DataError

SAMPLE = 100  # A file's layout is judged by this many rows from its top.
_TOP = 1_000_000  # And by no more characters than this.
_NO_SEPARATOR = "\x1f"  # For a file of one column: a character that no text has.


class Row(NamedTuple):
    """A row that holds something, and the line that it starts on.

    >>> Row(1, ["a", "", "b"]).filled, Row(1, ["a"]).cell(5)
    (2, '')
    """

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def cell(self, j: int) -> str:
        return self.cells[j] if j < len(self.cells) else ""


def split(text: str, separator: str, source: str | None) -> Iterator[Row]:
    r"""The rows of a text. With no `source` to blame, faults are passed over.

    >>> list(split('a,"b\n1,2\n', ",", "open.csv"))
    Traceback (most recent call last):
    purenn.errors.DataError: open.csv, line 1: a quote is probably not closed, ...
    """
    if separator == "  ":  # Aligned columns, whose cells may hold single spaces.
        text, separator = re.sub(r"(?<=\S)  +(?=\S)", "\t", text), "\t"
    if '" ' in text and separator != " ":
        # Strict parsing would refuse spaces after a closing quote.
        cell = (
            rf'(?<![^{separator}\r\n]) *("[^"]*(?:""[^"]*)*") *(?![^{separator}\r\n])'
        )
        text = re.sub(cell, r"\1", text)
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=source is not None
    )
    line = 1
    try:
        for fields in reader:
            cells = [field.strip() for field in fields]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if source is not None:
            raise DataError(
                f"{source}, line {line}: a quote is probably not closed, or not "
                f"doubled inside its cell ({error})."
            ) from None


def top_rows(text: str, separator: str) -> list[Row]:
    """The first rows, as this separator would cut them.

    >>> top_rows("a b", " ")
    [Row(line=1, cells=['a', 'b'])]
    """
    return list(islice(split(text[:_TOP], separator, None), SAMPLE))


def separator_of(text: str) -> str:
    r"""The separator that cuts the most rows into the same number of cells.

    >>> separator_of("1,5;2,5\n3,5;4,5\n")
    ';'
    """
    lines = [row.cells[0] for row in top_rows(text, _NO_SEPARATOR)]
    values = all(
        " " not in line and (is_value(line) or is_gap(line)) for line in lines[1:]
    )
    if len(lines) > 1 and values and not re.search("[,;\t]", lines[0]):
        return _NO_SEPARATOR  # One column, perhaps with decimal commas.
    best, most = _NO_SEPARATOR, 0
    for separator in ["\t", ";", ",", " ", "  "]:  # The first wins a tie.
        rows = top_rows(text, separator)
        width = usual_width(rows)
        even = [row for row in rows if len(row.cells) == width]
        if separator[0] == " " and not _is_spaced(even, len(rows), rival=most > 0):
            continue
        if width > 1 and len(even) > most and 3 * len(even) + 30 > len(rows):
            best, most = separator, len(even)
    return best


def _is_spaced(even: list[Row], total: int, rival: bool) -> bool:
    """Spaces are in any text, so they separate only if little speaks against it."""
    cells = [cell for row in even for cell in row.cells]
    if rival and any(re.search("[,;]", c) and not is_value(c) for c in cells):
        return False
    return len(even) == total or any(map(is_value, cells))


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row.

    >>> usual_width([Row(1, ["A title"]), Row(2, ["a", "b"])])
    2
    """
    widths = Counter(len(row.cells) for row in rows)
    if len(widths) > 1 and widths[1] < 30:
        del widths[1]  # Notes may outnumber the rows of a short table.
    return max(widths, key=widths.__getitem__, default=0)
