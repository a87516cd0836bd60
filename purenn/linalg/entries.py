"""The door: what may go into a vector or a matrix.

Values are checked here, once, so that the arithmetic behind the door can trust
them. They come out flat, with their shape, and all of one kind: any float makes
all of them floats, and ints join Fractions exactly.

>>> read([[1, 2], [3, 4.5]], "X")
((1.0, 2.0, 3.0, 4.5), (2, 2))
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from fractions import Fraction
from itertools import chain
from typing import Any

from purenn.errors import DataError, ShapeError

Entries = tuple[float, ...]
Shape = tuple[int, ...]


def read(values: Any, name: str) -> tuple[Entries, Shape]:
    """Check a list of numbers or a list of rows. Messages call it `name`.

    >>> read([[1, 2], [3]], "X")
    Traceback (most recent call last):
    purenn.errors.ShapeError: X is ragged: row 2 has length 1, but row 1 has length 2.
    """
    if not is_list(values):
        raise DataError(f"{name} must be a list of numbers, not {values!r:.60}.")
    flat = tuple(values)
    shape: Shape = (len(flat),)
    if flat and is_list(flat[0]):
        rows = [tuple(row) if is_list(row) else (row,) for row in flat]
        shape = (len(rows), len(rows[0]))
        for i, row in enumerate(rows, 1):
            if len(row) != shape[1]:
                raise ShapeError(
                    f"{name} is ragged: row {i} has length {len(row)}, "
                    f"but row 1 has length {shape[1]}."
                )
        flat = tuple(chain.from_iterable(rows))
    if not flat:
        raise ShapeError(f"{name} is empty: it needs at least one number.")
    entries = of_one_kind(flat, shape, name)
    if type(entries[0]) is float and not all(map(math.isfinite, entries)):
        i = [math.isfinite(entry) for entry in entries].index(False)
        raise DataError(f"{_place(name, shape, i)}: {entries[i]} is not finite.")
    return entries, shape


def of_one_kind(values: tuple[Any, ...], shape: Shape, name: str) -> Entries:
    """Make the values all floats, all ints or all Fractions.

    >>> of_one_kind((1, Fraction(1, 2)), (2,), "x")
    (Fraction(1, 1), Fraction(1, 2))
    """
    kinds = set(map(type, values))
    if not kinds <= {float, int, Fraction}:
        values = tuple(_plain(v, name, shape, i) for i, v in enumerate(values))
        kinds = set(map(type, values))
    if len(kinds) == 1:
        return values
    kind: Any = float if float in kinds else Fraction
    return tuple(map(kind, values))


def is_list(value: Any) -> bool:
    """Is this a run of items in order, such as a list, a tuple or a NumPy array?

    >>> is_list((1, 2)), is_list("12"), is_list(12)
    (True, False, False)
    """
    return type(value) is list or (
        hasattr(value, "__iter__")
        and not isinstance(value, (str, Mapping, Set))
        and getattr(value, "ndim", 1) > 0
    )


def _plain(value: Any, name: str, shape: Shape, i: int) -> Any:
    """Turn a bool, a Decimal or one of NumPy's numbers into Python's own."""
    if isinstance(value, Fraction):
        return Fraction(value)
    if isinstance(value, (str, bytes, complex)) or is_list(value):
        pass  # NumPy's versions of these have a __float__ too.
    elif hasattr(value, "__index__"):
        return int(value)
    elif hasattr(value, "__float__"):
        return float(value)
    raise DataError(f"{_place(name, shape, i)}: {value!r:.60} is not a number.")


def _place(name: str, shape: Shape, i: int) -> str:
    row, entry = divmod(i, shape[-1])
    where = f"{name}, row {row + 1}" if len(shape) == 2 else name
    return f"{where}, entry {entry + 1}"
