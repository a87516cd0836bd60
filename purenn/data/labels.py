"""Labels: which cells of a column mean the same.

Spacing does not count, and 1.0 is 1. Beyond that, two ways of writing are two labels
if one column has both, and otherwise they match each other. The exception is a rare
variant in letter case, which is taken for a slip.

>>> labels = labels_in(["red"] * 5 + ["3.1", "RED ", "3.10", "NA", "7"])
>>> labels
('3.1', '3.10', '7', 'red', '')
>>> match(labels, ["Red", "3.10", "07", "?", "tan"])
['red', '3.10', '7', '', 'tan']
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from purenn.data.cells import Cell, label_forms, label_key
from purenn.data.columns import for_each

RARE = 5  # A variant is a slip if another is at least this many times as common.


def labels_in(column: Sequence[Cell], as_written: bool = False) -> tuple[Cell, ...]:
    """The column's labels, in order. Being empty is one too, and comes last.

    A word such as NA means empty, unless it is written like a name (Na). With
    `as_written`, every word is a label, and so is every variant in letter case.

    >>> labels_in(["mB", "MB"]), labels_in(["K", "Na"]), labels_in(["NA"], True)
    (('MB', 'mB'), ('K', 'Na'), ('NA',))
    """
    first: dict[str, Cell] = {}
    variants: dict[str, Counter[Cell]] = {}
    for cell, n in Counter(column).items():
        text, lower, key = label_forms(cell)
        if key or (text.isalpha() and text.istitle()) or (as_written and text):
            variants.setdefault(lower, Counter())[first.setdefault(text, cell)] += n
        else:
            first[""] = ""
    slips = {
        label
        for counts in variants.values()
        for label, n in counts.items()
        if RARE * n <= max(counts.values())
    }
    # With one word in the column, letter case is all that tells its rows apart.
    if as_written or len(variants) == 1:
        slips = set()
    return tuple(sorted(set(first.values()) - slips, key=_natural_order))


def lookup(labels: Sequence[Cell]) -> dict[str, Cell]:
    """The label for each form. A closer form wins. Only the empty label has ""."""
    forms = [(label_forms(label), label) for label in reversed(labels)]
    pairs = ((each[k], label) for k in (2, 1, 0) for each, label in forms)
    return {form: label for form, label in pairs if form or label == ""}


def match(labels: Sequence[Cell], column: Sequence[Cell]) -> list[Cell]:
    """The label of each cell. One that has none gives its key."""
    known = lookup(labels)

    def label_of(cell: Cell) -> Cell:
        forms = label_forms(cell)
        return next((known[form] for form in forms if form in known), forms[-1])

    return for_each(label_of, column)


def merged(column: Sequence[Cell], labels: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
    """Each cell that differs from its label in letter case, and that label."""
    pairs = [(a, b) for a, b in dict(zip(column, labels)).items() if b != ""]
    return [(a, b) for a, b in pairs if label_forms(a)[0] != label_forms(b)[0]]


def _natural_order(label: Cell) -> tuple[int, float, str, str]:
    text, lower, _ = label_forms(label)
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", key := label_key(label)):
        return 0, float(key), lower, text
    return (1 if text else 2), 0, lower, text
