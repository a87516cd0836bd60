"""Which rows to learn from, and which to test on.

A score on the rows that a model has learned from says little. In cross-validation the
rows are dealt into folds. Each fold in turn is held out and tested on, so the score
does not depend on which rows happened to be chosen.

Rows that belong together form a unit: a group, the copies of a row, or a stretch of
time. A unit is held out whole, and counts once in the verdict.

>>> y = ["a"] * 4 + ["b"] * 2
>>> [[y[i] for i in fold] for fold in deal(y, True, range(6), folds=2, seed=0)]
[['a', 'a', 'b'], ['a', 'a', 'b']]
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from purenn.data.cells import label_key
from purenn.data.features import GAP, Column
from purenn.data.identifiers import counts_rows
from purenn.data.remarks import Remark
from purenn.errors import PurennError, count, quoted
from purenn.fitting.belonging import FEWEST, allowed_values, firsts, holds_dates
from purenn.fitting.dataset import Dataset

FOLDS = 5
BLOCKS = 10  # Neighbours in time are alike, so the verdict counts blocks of them.
_TOGETHER = "are held out together, and count once in the verdict."


class Split(NamedTuple):
    """The rows of each test. Each trains on the other rows of the user's data.

    `tested_on` is "cross-validation", "held-out", "latest", "test" or "training".
    Rows with the same number in `units` count once in the verdict. If the split asks
    for a `refit`, the model that is kept is trained afresh on all rows. For the latest
    rows, `previous` has the guess that nothing changes, which a model has to beat.
    """

    tested_on: str
    tests: list[list[int]]
    units: Sequence[int]
    notes: list[str]
    refit: bool = False
    previous: list[Any] | None = None


def choose(data: Dataset, folds: int | None, seed: int, is_cheap: bool) -> Split:
    """The split that suits the data. `folds` overrules what was not asked for."""
    n, has_test = data.rows, len(data.y) > data.rows
    is_by_time = bool(data.time and data.time.is_asked_for)
    if sum([has_test, is_by_time, (folds or 1) > 1]) > 1:
        raise PurennError("give only one of --test, --folds and --time.")
    copies, are_natural = _copies(data)
    units = _with_groups(data, range(len(copies)) if are_natural else copies)
    notes: list[str] = []
    if has_test:
        rows = f"of {len(data.y) - n:,} can be found among the training rows"
        if seen := sum(unit < n for unit in units[n:]):
            how = f", by {quoted(data.group.feature.name)}" if data.group else ""
            rows += f"{how}, so the scores are too good"
        if seen := seen or sum(first < n for first in copies[n:]):
            notes.append(f"{count(seen, 'test row')} {rows}.")
        return Split("test", [list(range(n, len(data.y)))], units, notes)
    if (folds or 1) == 1 and not data.group and _is_truth_table(data, copies):
        return Split("training", [list(range(n))], range(n), notes)
    time = data.time if is_by_time or folds is None else None
    if time and (split := _latest(data, time)):
        return split._replace(refit=is_cheap)

    if data.group:
        name, groups = data.group.feature.name, len(set(data.group.values) - {""})
        if groups < 2:
            raise PurennError(
                f"{quoted(name)} has {count(groups, 'value')}, so no group can be held "
                "out. Pass another column as --group, or none."
            )
        fact = f"Found {groups:,} groups in {quoted(name)}."
        notes.append(Remark("group", fact, f" The rows of a group {_TOGETHER}"))
    elif repeats := n - len(set(units)):
        fact = f"Found {count(repeats, 'row')} with the same inputs as another."
        notes.append(Remark("repeats", fact, f" Such copies {_TOGETHER}"))
    if dates := [quoted(f.name) for f in data.schema.used if holds_dates(f)]:
        fact = f"The test rows are not the latest by {dates[0]}."
        way_out = f" To test a forecast, pass --time {dates[0]}."
        notes.append(Remark("time", fact, way_out))
    by_class = bool(data.schema.target.labels)
    if (folds or (FOLDS if is_cheap else 1)) == 1:
        if len(aside := held_out(data.y, by_class, units, seed)) > 1:
            return Split("held-out", [aside], units, notes)
        folds = FOLDS  # There are too few rows for a fifth.
    tests = deal(data.y, by_class, units, folds or FOLDS, seed)
    return Split("cross-validation", tests, units, notes, refit=True)


def deal(
    y: Sequence[Any], by_class: bool, units: Sequence[int], folds: int, seed: int
) -> list[list[int]]:
    """The rows of each fold, with each class's share kept and each unit kept whole."""
    order = list(dict.fromkeys(units))  # The first row of each unit.
    Random(seed).shuffle(order)
    if by_class:
        keys = {label: (label_key(label), str(label)) for label in set(y)}
        order.sort(key=lambda i: keys[y[i]])
    fold_of = {unit: i % folds for i, unit in enumerate(order)}
    tests: list[list[int]] = [[] for _ in range(min(folds, len(order)))]
    for i, unit in enumerate(units):
        tests[fold_of[unit]].append(i)
    return tests


def held_out(
    y: Sequence[Any], by_class: bool, units: Sequence[int], seed: int
) -> list[int]:
    """A fifth of the rows. The only row of a class stays, or it could not be learned.

    >>> y = ["a"] * 10 + ["b"] * 5
    >>> [y[i] for i in held_out(y, True, range(15), seed=0)]
    ['a', 'a', 'b']
    """
    counts = Counter(y[unit] for unit in set(units))
    folds = deal(y, by_class, units, 5, seed)
    fifth = folds[2] if len(folds) > 2 else []  # The middle one rounds fairly.
    return [i for i in fifth if not by_class or counts[y[units[i]]] > 1]


def _copies(data: Dataset) -> tuple[list[int], bool]:
    """For each row, the first row with the same inputs. And are such repeats natural?

    They are if most of the rows that the columns allow do occur, as in a truth table.
    A new row is then likely to be a repeat too.
    """
    if images := data.images:
        view, size = memoryview(bytes(images.pixels)), images.size
        return firsts([[view[i : i + size] for i in range(0, len(view), size)]]), False
    n, inputs = data.rows, _inputs(data)
    telling = [column for column in inputs if not counts_rows(column.values[:n])]
    copies = firsts(column.values for column in telling)
    allowed = math.prod(float(allowed_values(column, n)) for column in telling)
    if telling and len(set(copies[:n])) <= allowed / 2:
        return copies, False
    return firsts(column.values for column in inputs), True


def _with_groups(data: Dataset, units: Sequence[int]) -> Sequence[int]:
    """Each row's group as its unit. A row that shares no group keeps its unit."""
    if not data.group:
        return units
    labels, sizes = data.group.values, Counter(data.group.values)
    return firsts([[g if g and sizes[g] > 1 else u for g, u in zip(labels, units)]])


def _latest(data: Dataset, time: Column) -> Split | None:
    """The latest fifth, with no time on both sides. None if the times are too few."""
    name, times = quoted(time.feature.name), time.values
    if data.group:  # A group stays whole, so all its rows take its earliest time.
        units, start = _with_groups(data, range(data.rows)), [GAP] * data.rows
        for unit, when in zip(units, times):
            start[unit] = min(start[unit], when)
        times = [start[unit] for unit in units]
    known = sorted(when for when in times if when != GAP)
    if not time.is_asked_for and len(set(known)) < FEWEST:
        return None
    later = [when for when in known[-(data.rows // 5) :] if when > known[0]]
    if len(known) < FEWEST or len(later) < 2:
        raise PurennError(
            f"{name} has too few times to hold out the latest ones. (A group has only "
            "its earliest time.)\n  Leave out --time or --group."
        )
    latest = [i for i, when in enumerate(times) if later[0] <= when < GAP]
    blocks = [bisect_left(later, when) * BLOCKS // len(later) for when in times]
    held = "groups" if data.group else "rows"
    fact = f"This is a time series, so the latest {held} by {name} are held out."
    way_out = "" if time.is_asked_for else " To mix them, pass --folds 5."
    notes: list[str] = [Remark("time", fact, way_out)]
    previous = _previous(data, times, latest)
    return Split("latest", [latest], blocks, notes, previous=previous)


def _previous(data: Dataset, times: Sequence[float], latest: list[int]) -> list[Any]:
    """For each latest row, the previous target of its series, such as its shop.

    On a random walk no forecast is better. A network that happens to head the right way
    beats a line in every block, but that is one piece of luck, and not ten.

    A table may hold one series, one for each mix of its labels, or one for each value
    of a column such as a shop's number. The way that forecasts best is taken.
    """
    y, inputs = data.y, _inputs(data)
    order = sorted(range(data.rows), key=times.__getitem__)

    def forecast(series: Sequence[Any]) -> list[Any]:
        last, found = {series[order[0]]: y[order[0]]}, {}
        for before, i in zip(order, order[1:]):
            found[i] = last.get(series[i], y[before])
            last[series[i]] = y[i]
        return [found[i] for i in latest]

    one: Sequence[Any] = [0] * data.rows
    ways = [one, firsts(c.values for c in inputs if c.feature.labels) or one]
    ways += [c.values for c in inputs if len(set(c.values)) <= data.rows / FOLDS]
    actual = [y[i] for i in latest]
    return max(map(forecast, ways), key=lambda given: data.schema.score(given, actual))


def _inputs(data: Dataset) -> list[Column]:
    return [c for c, f in zip(data.columns, data.schema.features) if f.width]


def _is_truth_table(data: Dataset, copies: list[int]) -> bool:
    """Do yes-or-no inputs come in every combination, each time with the same answer?

    One that is written out many times can be tested on like any other table.
    """
    inputs, cases = _inputs(data), len(set(copies))
    return (
        cases == 2 ** len(inputs) > data.rows / FOLDS
        and all(len(set(column.values)) == 2 for column in inputs)
        and all(y == data.y[first] for y, first in zip(data.y, copies))
        and bool(data.schema.target.labels or len(set(data.y)) == 2)
    )
