"""Whole numbers that only tell rows apart.

In a file that is sorted by class, a column of row numbers gives the answer away.
But a column x of 1, 2, 3, ... is data, and the values alone cannot tell which is
which. It takes the name.
"""

from __future__ import annotations

import re
from typing import Any

from purenn.data.cells import fold
from purenn.data.table import Table

# Names for a count of the rows, without their spaces and punctuation.
_COUNTER = re.compile(
    "(s|sl|sr|serial|row|record|case|sample|obs|observation|subject|participant|"
    "patient|student)?(n|no|nr|num|number|index|idx|names)?"
)


def is_identifier(table: Table, name: str, values: list[Any]) -> bool:
    """Is this column of numbers an identifier?

    >>> table = Table(["x", "No.", "y"], [[1, 1, 0]])
    >>> [is_identifier(table, name, [1.0, 2.0, 3.0]) for name in ["x", "No."]]
    [False, True]
    """
    known = [value for value in values if value is not None]
    if not known or not all(value.is_integer() for value in known):
        return False
    # PassengerId has the word "id" in it, and "paid" has not.
    words = re.findall(r"[^\W_]+", fold(re.sub("(?<=[a-z])(?=I[dD]$)", " ", name)))
    if words and (words[0] in ("id", "unnamed") or words[-1] == "id"):
        return True
    counts = len(set(known)) == len(values) > (max(known) - min(known)) / 2
    joined = "".join(words)
    is_counter = joined not in ("n", "s") and bool(_COUNTER.fullmatch(joined))
    return counts and (joined.endswith("id") or (is_counter and len(table.columns) > 2))
