r"""Cutting text into rows and cells. The `csv` module parses, strictly.

>>> text = 'name;size\n"Lovelace; Ada";38,5\n'
>>> list(split(text, separator_of(text), "shoes.csv"))
[Row(line=1, cells=['name', 'size']), Row(line=2, cells=['Lovelace; Ada', '38,5'])]
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from purenn.data.cells import is_gap, is_value
from purenn.data.table import check_size
from purenn.errors import DataError

SAMPLE = 500  # A file's layout is judged by this many rows from its top.
_TOP = 500_000  # And by no more characters than this.
_NO_SEPARATOR = "\x1f"  # For a file of one column: a character that no text has.
_LINE = re.compile(r"[^\r\n]+(?:\r\r?\n|\r|\n)?|\r\r?\n|\r|\n")


class Row(NamedTuple):
    """A row's cells, and the line that it starts on.

    >>> Row(1, ["a", "", "b"]).filled
    2
    """

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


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
        inner = rf"[^{re.escape(separator)}\r\n]"
        text = re.sub(rf'(?<!{inner}) *("[^"]*(?:""[^"]*)*") *(?!{inner})', r"\1", text)

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(text):
            if source and len(match[0]) > _TOP:  # Before its cells fill the memory.
                check_size(f"{source}, line {line},", 1, match[0].count(separator) + 1)
            is_spaced = separator == " "
            yield match[0].replace("\t", " ").strip() + "\n" if is_spaced else match[0]

    reader = csv.reader(
        lines(), delimiter=separator, skipinitialspace=True, strict=source is not None
    )
    line = 1
    try:
        for fields in reader:
            yield Row(line, list(map(str.strip, fields)))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a quote is probably not closed, or not doubled inside its cell"
        if "limit" in str(error) and reader.line_num == line:
            cause = f"a cell is past the limit of {csv.field_size_limit():,} characters"
        if source is not None:
            raise DataError(f"{source}, line {line}: {cause}.") from None


def top_rows(text: str, separator: str) -> list[Row]:
    """The first rows that hold something, as this separator would cut them.

    >>> top_rows("a b", " ")
    [Row(line=1, cells=['a', 'b'])]
    """
    rows = split(text[:_TOP], separator, None)
    return list(islice((row for row in rows if any(row.cells)), SAMPLE))


def separator_of(text: str) -> str:
    r"""The separator that cuts the most rows into the same number of cells.

    >>> separator_of("1,5;2,5\n3,5;4,5\n")
    ';'
    """
    lines = [row.cells[0] for row in top_rows(text, _NO_SEPARATOR)]
    values = all(" " not in c and (is_value(c) or is_gap(c)) for c in lines[1:])
    if len(lines) > 1 and values and not re.search("[,;\t]", lines[0]):
        return _NO_SEPARATOR  # One column, perhaps with decimal commas.
    best, most = _NO_SEPARATOR, 0
    for separator in ["\t", ";", ",", " ", "  "]:  # The first wins a tie.
        rows = top_rows(text, separator)
        width = usual_width(rows)
        even = [row for row in rows if len(row.cells) == width]
        if width < 2 or len(even) <= most:
            continue
        if separator[0] == " " and not _is_spaced(even, len(rows), rival=most > 0):
            continue
        if 3 * len(even) > len(rows) - rows.index(even[0]):  # Notes above don't count.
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
    if len(widths) > 1:
        del widths[1]  # Notes may outnumber the rows of the table.
    return max(widths, key=widths.__getitem__, default=0)
