r"""Where the table is in a file.

People put titles above a table, empty rows in it and a total below it. All that
is set aside here, and whatever held text is reported in the table's notes.

>>> table = parse("Shoe sizes\n\nname;size\nAda;38,5\n", "shoes.csv")
>>> table.columns, table["size"], table.notes
(['name', 'size'], ['38,5'], ['Skipped line 1, above the table.'])
"""

from __future__ import annotations

import re

from purenn.data.cells import fold, is_value
from purenn.data.header import first_row, is_header
from purenn.data.rows import SAMPLE, Row, separator_of, split, top_rows, usual_width
from purenn.data.table import Table, check_size
from purenn.errors import DataError, count

_TOTAL = re.compile(r"(grand )?totals?( ?\(.*\))?:?|(sum|average|mean):?")


def parse(text: str, source: str, header: bool | None = None) -> Table:
    r"""The table in this text. `header` overrules the guess whether it has one.

    >>> parse("5.1  setosa\n7.0  versicolor\n", "iris.txt").columns
    ['1', '2']
    """
    separator = separator_of(text)
    width = usual_width(top_rows(text, separator))
    lines = max(text.count("\n"), text.count("\r"))
    check_size(source, min(lines * width, len(text) + 1), width or 1)
    rows = list(split(text, separator, source))
    if not rows:
        raise DataError(f"{source} has no rows of data: it is empty.")

    start = first_row(rows[:SAMPLE])
    above, first, body = rows[:start], rows[start], rows[start + 1 :]
    notes = []
    if above:
        span = f"lines {above[0].line} to " if len(above) > 1 else "line "
        notes.append(f"Skipped {span}{above[-1].line}, above the table.")
    while len(body) > 2 and _is_footer(body):
        notes.append(
            f"Skipped line {body.pop().line}, a total or note below the table."
        )

    if len(body) > 1 and _is_rule(body[0]) and any(map(is_value, body[1].cells)):
        notes.append(f"Skipped line {body.pop(0).line}, which holds only dashes.")

    names = None
    if is_header(first, body[:SAMPLE]) if header is None else header:
        names = first.cells
        if names[0] == "#" and len(names) == width + 1:  # As NumPy's `savetxt` has it.
            names = names[1:]
        elif _has_row_names(first, body, separator == " " or '\n"' in text):
            names = ["", *names]
            notes.append(
                "The header is one cell short, so column 1 counts as row names."
            )
    elif above and 2 * above[-1].filled > max(width, 2):
        # That was no note, but a header or a first row of the wrong length.
        raise DataError(
            f"{source}, line {above[-1].line}: this row has "
            f"{count(len(above[-1].cells), 'cell')}, but the table has {width} columns."
        )
    else:
        body.insert(0, first)
        notes.append("There is no header, so the columns go by their numbers.")

    # Each row of input is due a prediction, so this is worth saying.
    bare = len(
        re.findall(rf'[\r\n](?:""|[{separator}]+)(?=\r?\n[^{separator}\r\n])', text)
    )
    if bare and separator.strip(" "):
        notes.append(f"Skipped {count(bare, 'row')} with only empty cells.")
    names, grid = _without_blank_columns(names, body)
    table = Table(names, grid, source, [row.line for row in body])
    table.separator, table.notes = separator, notes
    return table


def _without_blank_columns(
    names: list[str] | None, body: list[Row]
) -> tuple[list[str] | None, list[list[str]]]:
    """Drop the columns with no name and no values. Ragged rows stay ragged."""
    full = len(names) if names else usual_width(body[:SAMPLE])
    grid = [row.cells for row in body]
    even = [cells for cells in grid if len(cells) == full]
    used = [j for j in range(full) if (names and names[j]) or any(c[j] for c in even)]
    end = used[-1] + 1 if used else 0
    for i, cells in enumerate(grid):
        # Separators after the last column may come and go.
        if len(cells) != len(used) and len(cells) >= end and not any(cells[end:]):
            grid[i] = [cells[j] for j in used]
    return names and [names[j] for j in used], grid


def _has_row_names(header: Row, body: list[Row], may_be_numbers: bool) -> bool:
    """R's `write.table` writes row names, but no cell above them."""
    firsts = [row.cells[0] for row in body]
    return (
        all(len(row.cells) == len(header.cells) + 1 for row in body)
        and len(set(firsts)) == len(body) > 1
        and all(
            (may_be_numbers and c.isdigit()) or not is_value(c) for c in firsts[:SAMPLE]
        )
        and any(row.cells[-1] for row in body)
    )


def _is_footer(body: list[Row]) -> bool:
    """Is the last row a total, or a lone remark such as "Source: the census"?"""
    last = body[-1]
    j, label = next((j, fold(cell)) for j, cell in enumerate(last.cells) if cell)
    if last.filled == 1 < body[0].filled and re.match(r"[#*`]|[^\W\d]+: ", label):
        return True
    is_total = _TOTAL.fullmatch(label)
    return bool(is_total) and all(fold(row.cell(j)) != label for row in body[:-1])


def _is_rule(row: Row) -> bool:
    """Is this a line drawn under the header?"""
    return len(row.cells) > 1 and set("".join(row.cells)) <= {"-", "="}
