"""Columns that only tell rows apart, or groups of rows.

In a file that is sorted by class, a column of row numbers gives the answer away.
But a column x of 1, 2, 3, ... is data, and the values alone cannot tell which is
which. It takes the name.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from purenn.data.cells import fold
from purenn.data.table import Table

# These match names without their spaces and punctuation.
_PERSON = "subject|subj|participant|patient|person|respondent|student"
_NUMBER = "n|no|nr|num|number|index|idx|names"
_GROUP = re.compile(f"({_PERSON})({_NUMBER}|id|code|name)?")
_COUNTER = re.compile(
    f"(s|sl|sr|serial|row|record|case|sample|obs|observation|{_PERSON})?({_NUMBER})?"
)


def words_in(name: str) -> list[str]:
    """The words of a column's name.

    >>> words_in("PassengerId"), words_in("paid"), words_in("subject#")
    (['passenger', 'id'], ['paid'], ['subject'])
    """
    return re.findall(r"[^\W_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def names_a_group(name: str) -> bool:
    """Is this the name of an identifier, or of the person whom a row is about?

    >>> [names_a_group(name) for name in ["shop_id", "Patient No.", "patient_age"]]
    [True, True, False]
    """
    words = words_in(name)
    return "id" in words[:1] + words[-1:] or bool(_GROUP.fullmatch("".join(words)))


def counts_rows(values: Sequence[Any]) -> bool:
    """Has each row its own whole number, with most of those between them taken?

    >>> counts_rows([1.0, 2.0, 4.0]), counts_rows([1.0, 2.0, 40.0])
    (True, False)
    """
    if not all(isinstance(value, float) and value.is_integer() for value in values):
        return False
    return bool(len(set(values)) == len(values) > (max(values) - min(values)) / 2)


def is_identifier(table: Table, name: str, values: list[Any]) -> bool:
    """Is this column of numbers an identifier?

    >>> table = Table(["x", "No.", "y"], [[1, 1, 0]])
    >>> [is_identifier(table, name, [1.0, 2.0, 3.0]) for name in ["x", "No."]]
    [False, True]
    """
    known = [value for value in values if value is not None]
    if not known or not all(value.is_integer() for value in known):
        return False
    words = words_in(name)
    if words and (words[0] in ("id", "unnamed") or words[-1] == "id"):
        return True
    counts = counts_rows(values)
    joined = "".join(words)
    is_counter = joined not in ("n", "s") and bool(_COUNTER.fullmatch(joined))
    return counts and (joined.endswith("id") or (is_counter and len(table.columns) > 2))
