r"""Where the table is in a file.

People put titles above a table, empty rows in it and a total below it. All that
is set aside here, and whatever held text is reported in the table's notes.

>>> table = parse("Shoe sizes\n\nname;size\nAda;38,5\n", "shoes.csv")
>>> table.columns, table["size"], table.notes
(['name', 'size'], ['38,5'], ['Skipped line 1, above the table.'])
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Callable, Optional

from purenn.data.cells import Cell, fold, is_value, read_number
from purenn.data.header import first_row, is_header
from purenn.data.rows import SAMPLE, Row, separator_of, split, top_rows, usual_width
from purenn.data.table import JOINT, Table, check_size, ragged
from purenn.errors import DataError, count

# For predicting: a model's test of whether these cells name its columns. It is
# also told if the table would begin there.
Known = Optional[Callable[[Sequence[str], bool], bool]]

_SEP_LINE = re.compile(r'"?sep=([^"\w\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_NOTE = re.compile(r"[#*`]|[^\W\d]+: ")
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|(average|mean))(?: ?\(.*\))?:?")


def parse(
    text: str, source: str, header: bool | None = None, known: Known = None
) -> Table:
    r"""The table in this text. `header` overrules the guess whether it has one.

    With `known`, the table is read for a model, which needs no such guess. Empty rows
    between others are then kept, so that each row gets its line of the output.

    >>> parse("5.1  setosa\n7.0  versicolor\n", "iris.txt").columns
    ['1', '2']
    """
    if header not in (None, True, False):
        raise DataError(f"header must be True, False or None, not {header!r}.")
    told = _SEP_LINE.match(text)  # Excel's way to name the separator.
    text = text[told.end() :] if told else text
    separator = told[1] if told else separator_of(text)
    top = top_rows(text, separator)
    lines, width = max(text.count("\n"), text.count("\r")), usual_width(top) or 1
    check_size(source, min(lines, len(text) // width), width)
    rows = split(text, separator, source)
    if not top:
        next((row for row in rows if any(row.cells)), None)  # This reports any fault.
        raise DataError(f"{source} has no rows of data: it is empty.")

    notes: list[str] = []
    names, first_line = _find_header(top, source, header, known, notes)
    body = [row for row in top if row.line >= first_line and row.cells != names]
    if len(body) > 1 and _is_rule(body[0]) and any(map(is_value, body[1].cells)):
        first_line = body[0].line + 1
        notes.append(f"Skipped line {body.pop(0).line}, which holds only dashes.")
    repeat = names
    if names and names[0] == "#" and len(names) == width + 1:  # NumPy's `savetxt`.
        names = names[1:]
    elif names and _has_row_names(names, body, separator == " " or '\n"' in text):
        names = ["", *names]
        notes.append("The header is one cell short, so column 1 counts as row names.")
    below = _with_data((r for r in rows if r.line >= first_line), repeat, known, notes)
    width = len(names) if names else width
    # Separators after the last column may come and go.
    samples = [names] if names else [row.cells for row in body]
    needed = max(j for cells in samples for j, cell in enumerate(cells, 1) if cell)
    columns, line_numbers = _collect(below, width, min(needed, width), source)
    titles, columns = _without_blank_columns(names, columns, known)
    table = Table.from_columns(titles, columns, source, line_numbers)
    table.has_header, table.separator, table.notes = bool(names), separator, notes
    return _without_totals(table)


def _find_header(
    top: list[Row], source: str, header: bool | None, known: Known, notes: list[str]
) -> tuple[list[str] | None, int]:
    """The names, if there are any, and the line on which the data may begin."""
    start = first_row(top)
    if known and header is None:
        candidates = enumerate(top[: start + 10])
        named = [i for i, row in candidates if known(row.cells, i == start)]
        start, header = (named[0], True) if named else (start, False)
    above, first = top[:start], top[start]
    if above:
        span = f"lines {above[0].line} to " if len(above) > 1 else "line "
        notes.append(f"Skipped {span}{above[-1].line}, above the table.")
    if header is None:
        header = is_header(first, top[start + 1 :], source)
    if header:
        return first.cells, first.line + 1
    if above and 2 * above[-1].filled > max(len(first.cells), 2):
        # That was no note, but a header or a first row of the wrong length.
        place = f"{source}, line {above[-1].line}"
        raise ragged(place, len(above[-1].cells), len(first.cells))
    notes.append("There is no header, so the columns go by their numbers.")
    return None, first.line


def _with_data(
    rows: Iterator[Row], header: list[str] | None, known: Known, notes: list[str]
) -> Iterator[Row]:
    """The rows but for repeats of the header, and remarks at the end."""
    names = [fold(name) for name in header or []]
    waiting: list[Row] = []  # What these are depends on whether more data follows.
    repeats: list[int] = []
    is_wide = False
    for row in rows:
        cells = row.cells
        if names and cells and fold(cells[0]) == names[0]:
            if [fold(cell) for cell in cells] == names and len(names) > 1:
                repeats.append(row.line)
                row, cells = Row(row.line, []), []
        is_note = any(cells) and not any(cells[1:]) and _NOTE.match(cells[0])
        if not any(cells):
            waiting += [row] if known else []
        elif is_note and is_wide and not (known and cells[1:]):
            waiting.append(row)
        else:
            yield from waiting
            yield row
            waiting, is_wide = [], len(cells) > 1
    if repeats:
        more = f" and {count(len(repeats) - 1, 'more line')}" if repeats[1:] else ""
        notes.append(f"Skipped line {repeats[0]}{more}, where the header is repeated.")
    if remarks := [row.line for row in waiting if any(row.cells)]:
        notes.append(f"Skipped the notes below the table, from line {remarks[0]}.")


def _collect(
    rows: Iterator[Row], width: int, needed: int, source: str
) -> tuple[list[str], list[int]]:
    """The columns and the line numbers. Cells are joined early, to spare memory."""
    pieces: list[list[str]] = [[] for _ in range(width)]
    lines: list[int] = []
    while chunk := list(islice(rows, 200_000 // width + 1)):
        for i, row in enumerate(chunk):
            if len(row.cells) != width:
                is_short = row.filled and len(row.cells) < needed
                if any(row.cells[width:]) or (is_short and not _as_total(row.cells)):
                    raise ragged(f"{source}, line {row.line}", len(row.cells), width)
                chunk[i] = Row(row.line, [*row.cells, *[""] * width][:width])
        lines += [row.line for row in chunk]
        check_size(source, len(lines), width)
        for column, cells in zip(pieces, zip(*(row.cells for row in chunk))):
            column.append(JOINT.join(cells))
    return [JOINT.join(pieces.pop(0)) for _ in range(width)], lines


def _without_blank_columns(
    names: list[str] | None, columns: list[str], known: Known
) -> tuple[list[str], list[str]]:
    """Drop unnamed, empty columns. With no header, inner ones keep their place."""
    filled = [bool(column.strip(JOINT)) for column in columns]
    if names:
        used = [j for j, name in enumerate(names) if name or filled[j]]
        return [names[j] for j in used], [columns[j] for j in used]
    end = len(columns) - (0 if known else filled[::-1].index(True))
    numbers = enumerate(accumulate(map(int, filled[:end])))
    titles = [str(n) if filled[j] else f"(empty {j + 1})" for j, n in numbers]
    return titles, columns[:end]


def _has_row_names(names: list[str], body: list[Row], may_be_numbers: bool) -> bool:
    """R's `write.table` writes row names, but no cell above them."""
    body = body[: SAMPLE // 5]
    firsts = [row.cells[0] for row in body]
    return (
        all(len(row.cells) == len(names) + 1 for row in body)
        and len(set(firsts)) == len(body) > 1
        and all((may_be_numbers and c.isdigit()) or not is_value(c) for c in firsts)
        and any(row.cells[-1] for row in body)
    )


def _as_total(cells: Sequence[Cell]) -> re.Match[str] | None:
    return _TOTAL.fullmatch(fold(next(filter(None, cells), "")))


def _without_totals(table: Table) -> Table:
    """Set aside the last rows that are called totals or means, if they add up."""
    end = len(table)
    for i in range(end - 1, max(end - 6, 1), -1):
        if any(cells := table.row(i)) and not _as_total(cells):
            break
        end = i
    for i in range(end, len(table)):
        if (match := _as_total(table.row(i))) and _adds_up(table, i, bool(match[1])):
            line = table.lines[i]
            table.notes.append(f"Skipped the totals below the table, from line {line}.")
            return table.only(range(i))
    return table


def _adds_up(table: Table, row: int, is_mean: bool) -> bool:
    """Are at least half of its numbers the sums, or means, of those above them?"""
    fits = []
    for name, cell in zip(table.columns, table.row(row)):
        if claims := read_number(cell).values:
            above = [read_number(other).values for other in table[name][:row]]
            fits.append(False)
            for mark, claim in claims.items():
                numbers = [values[mark] for values in above if mark in values] or [0]
                true = sum(numbers) / (len(numbers) if is_mean else 1)
                rounding = 0.01 * abs(true) + (0.05 if claim % 1 else 0.5)
                fits[-1] |= abs(claim - true) <= rounding
    return 2 * sum(fits) >= max(len(fits), 1)


def _is_rule(row: Row) -> bool:
    """Is this a line drawn under the header?"""
    return len(row.cells) > 1 and set("".join(row.cells)) <= {"-", "="}
