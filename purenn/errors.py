"""What can go wrong, in the user's terms.

Every error that purenn raises on purpose is a `PurennError`, so one `except`
catches them all. Each message names the cause and the place.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class PurennError(ValueError):
    """The request cannot be carried out as it stands.

    >>> from purenn import Network
    >>> Network.random([2, 4, 1], hidden="tahn")
    Traceback (most recent call last):
    purenn.errors.PurennError: there is no activation "tahn". Did you mean "tanh"?
    """


class ShapeError(PurennError):
    """Two sizes that must agree do not.

    >>> from purenn import Vector
    >>> Vector([1, 2, 3]) @ Vector([1, 2])
    Traceback (most recent call last):
    purenn.errors.ShapeError: cannot multiply shapes (3,) and (2,).
      The last size on the left (3) must equal the first on the right (2).
    """


class SingularMatrixError(PurennError):
    """A system of equations has no solution, or endlessly many.

    >>> from purenn import solve
    >>> solve([[1, 2], [2, 4]], [3, 6])
    Traceback (most recent call last):
    purenn.errors.SingularMatrixError: the matrix is singular: column 2 has no pivot.
      One equation repeats or contradicts the others.
    """


class DataError(PurennError):
    """A value or a file is not what it needs to be.

    >>> from purenn import Matrix
    >>> Matrix([[1, 2], [3, None]])
    Traceback (most recent call last):
    purenn.errors.DataError: the matrix, row 2, entry 2: None is not a number.
    """


class DivergedError(PurennError):
    """Training blew up: every step overshot by more than the one before.

    >>> from purenn import SGD, Network, train
    >>> train(Network.random([1, 1]), [[1], [2]], [2, 4], optimizer=SGD(10))
    Traceback (most recent call last):
    purenn.errors.DivergedError: the loss blew up in epoch ...
    """


class NotFoundError(PurennError, IndexError, KeyError):
    """An index or a name that is not there. Python's own errors for that catch it."""

    __str__ = ValueError.__str__  # A KeyError would put the message in quotes.


class TooLargeError(DataError, OverflowError):
    """A result that no float can hold."""


class DivisionByZeroError(DataError, ZeroDivisionError):
    """An entry that would be inf or nan in NumPy."""


class UnsupportedError(PurennError, TypeError):
    """An operation that makes no sense for this kind of object."""


class MissingMethodError(PurennError, NotImplementedError):
    """A class of your own lacks a method that its base leaves to it."""


def missing_method(owner: object, method: str) -> PurennError:
    """The error for a layer, loss or optimizer that lacks one of its methods."""
    return MissingMethodError(f"{type(owner).__name__} needs a method {method}.")


def quoted(value: object) -> str:
    r"""Show a user's text in a message: short, on one line, with no control codes.

    >>> print(quoted("two\nlines"))
    "two\nlines"
    """
    text = printable(str(value))
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def count(number: int, noun: str) -> str:
    """A number of things, in words that agree with it.

    >>> count(1, "row"), count(2000, "row")
    ('1 row', '2,000 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(items: Sequence[str], most: int = 12) -> str:
    """A list in a message, cut short if it is long.

    >>> some(list("abcdef"), most=4)
    'a, b, c and 3 more'
    """
    if len(items) <= most:
        return ", ".join(items)
    return f"{', '.join(items[: most - 1])} and {len(items) - most + 1} more"


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal would obey instead of showing.

    >>> print(printable("\x1b[31mred"))
    \x1b[31mred
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def suggestion(name: str, known: Iterable[str]) -> str:
    """Offer the nearest known name, or else list them.

    >>> suggestion("wieght", ["height", "weight"])
    'Did you mean "weight"?'
    """
    from difflib import get_close_matches  # Slow to load, and seldom needed.

    names = {each.casefold(): each for each in known}
    for match in get_close_matches(name.casefold(), names, n=1):
        return f"Did you mean {quoted(names[match])}?"
    shown = ", ".join(map(quoted, list(names.values())[:12]))
    return f"Choose from {shown}{', ...' if len(names) > 12 else '.'}"


def look_up(kind: str, name: object, known: Mapping[str, T]) -> T:
    """Find a part by its name: LeakyReLU, leaky_relu and leaky-relu are all one.

    >>> look_up("colour", "Red", {"red": 0xFF0000, "blue": 0x0000FF})
    16711680
    """
    for key, part in known.items():
        if _letters(key) == _letters(name):
            return part
    hint = suggestion(str(name), known)
    raise PurennError(f"there is no {kind} {quoted(name)}. {hint}")


def _letters(name: object) -> str:
    return "".join(c for c in str(name).lower() if c not in " _-")


def require_count(name: str, value: Any) -> int:
    """Return a setting that has to be a whole number, 1 or more.

    >>> require_count("epochs", 0)
    Traceback (most recent call last):
    purenn.errors.PurennError: epochs must be a whole number, 1 or more, not 0.
    """
    if not hasattr(value, "__index__") or value < 1:
        raise PurennError(f"{name} must be a whole number, 1 or more, not {value!r}.")
    return int(value)


def require_range(name: str, value: Any, below: float = math.inf) -> float:
    """Return a setting that has to be a number from 0 up to, but not at, `below`.

    >>> require_range("rate", 1.5, below=1)
    Traceback (most recent call last):
    purenn.errors.PurennError: rate must be a number from 0 to below 1, not 1.5.
    """
    if not hasattr(value, "__float__") or not 0 <= value < below:
        span = ", 0 or more" if below == math.inf else f" from 0 to below {below}"
        raise PurennError(f"{name} must be a number{span}, not {value!r}.")
    number: float = value if hasattr(value, "denominator") else float(value)
    return number


def require_seed(value: Any) -> int:
    """Return a seed. None would make a run that cannot be repeated.

    >>> require_seed(None)
    Traceback (most recent call last):
    purenn.errors.PurennError: the seed must be a whole number, not None.
    """
    if not hasattr(value, "__index__"):
        raise PurennError(f"the seed must be a whole number, not {value!r}.")
    return int(value)
