"""Numbers, equations and points, set as plain text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any


def paragraph(text: str) -> str:
    """Prose, wrapped at 80 columns.

    >>> paragraph('''One
    ...     sentence.''')
    'One sentence.'
    """
    # No line may break inside a formula: in brackets, or at an operator.
    formula = r"\[\[.*?\]\]|\[.*?\]|\([^a-z()][^()]*\)| [=@+/] "
    tied = re.sub(formula, lambda m: m[0].replace(" ", "\0"), " ".join(text.split()))
    return textwrap.fill(tied, 80, break_on_hyphens=False).replace("\0", " ")


def decimals(values: Iterable[float], places: int) -> str:
    """A list of numbers, each to so many decimals.

    >>> decimals([1 / 3, -1e-9], 4)
    '[0.3333, 0.0000]'
    """
    return "[" + ", ".join(fixed(value, places) for value in values) + "]"


def fixed(value: float, places: int) -> str:
    """One number to so many decimals, with no minus sign on zero.

    >>> fixed(-0.00001, 2), fixed(1e20, 2)
    ('0.00', '1.00e+20')
    """
    rounded = round(float(value), places) + 0.0
    return f"{rounded:.{places}{'f' if abs(rounded) < 1e12 else 'e'}}"


def columns(rows: Sequence[Sequence[Any]], gap: int = 3) -> list[str]:
    """Lines in which each column is aligned on the right.

    >>> columns([["x", "x^2"], [12, 144]])
    [' x   x^2', '12   144']
    """
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return [(" " * gap).join(map(str.rjust, row, widths)).rstrip() for row in cells]


def augmented(rows: Sequence[Sequence[Any]]) -> list[str]:
    """Equations as a matrix, with a bar before the right-hand side.

    >>> augmented([[2, 1, 5], [0, 3, 9]])
    ['[ 2  1  |  5 ]', '[ 0  3  |  9 ]']
    """
    barred = [[*row[:-1], "|", row[-1]] for row in rows]
    return [f"[ {line} ]" for line in columns(barred, gap=2)]


def plot(
    points: Sequence[Sequence[float]], marks: Sequence[Any], axes: str
) -> list[str]:
    """Points with small whole coordinates. `axes` names both, as in "x y".

    >>> print(*plot([[0, 0], [1, 1]], "ab", "x y"), sep="\\n")
    y
    1 |       b
      |
    0 | a
      +--------
        0     1  x
    """
    across, up = axes.split()
    at = {(int(x), int(y)): str(mark) for (x, y), mark in zip(points, marks)}
    xs, top = range(max(x for x, _ in at) + 1), max(y for _, y in at)
    lines = [up]
    for y in range(top, -1, -1):
        row = "     ".join(at.get((x, y), " ") for x in xs)
        lines += [f"{y} | {row}".rstrip(), "  |"]
    lines[-1] = "  +" + "-" * (6 * len(xs) - 4)
    return [*lines, "    " + "     ".join(map(str, xs)) + f"  {across}"]


def beside(*blocks: Sequence[str], gap: int = 6) -> list[str]:
    """Blocks of as many lines each, side by side.

    >>> beside(["a", "bb"], ["c", "d"], gap=1)
    ['a  c', 'bb d']
    """
    widths = [max(map(len, block)) + gap for block in blocks]
    return ["".join(map(str.ljust, parts, widths)).rstrip() for parts in zip(*blocks)]


def indented(lines: Iterable[str]) -> str:
    """Lines as one block, set in from the margin.

    >>> indented(["a"])
    '    a'
    """
    return textwrap.indent("\n".join(lines), "    ")


def as_cell(value: Any) -> str:
    """A cell that no spreadsheet will run as a formula, wherever it splits the line.

    >>> as_cell("=1+1"), as_cell("-1.5"), as_cell("a;@b"), as_cell("a-b")
    ("'=1+1", '-1.5', "a;'@b", 'a-b')
    """
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    if re.fullmatch(r"[+-][0-9.,]+(e[+-]?[0-9]+)?", text):
        return text
    return re.sub(r"""(^|[;\t\n])(?=[\s"]*[=+\-@])""", r"\1'", text)
