"""Does one column give the target away?

A copy of the target, or a column that was worked out from it, makes any model
look perfect. It will not be there for the rows that one really wants to predict.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from purenn.checks.diagnosis import Finding
from purenn.errors import quoted
from purenn.model.problem import Problem


def find_leaks(problem: Problem) -> Iterator[Finding]:
    """A finding for each such column. With only one column, it is simply the rule.

    >>> from purenn import Table
    >>> from purenn.model.problem import prepare
    >>> rows = [[i % 7, 1.6 * i, i] for i in range(40)]
    >>> print(*find_leaks(prepare(Table(["day", "km", "miles"], rows))))
    leak: The column "km" alone tells "miles" in 32 rows (correlation 1.000). If ...
    """
    schema, rows = problem.schema, range(0, len(problem.y), len(problem.y) // 1000 + 1)
    if len(schema.used) < 2 or problem.tested_on == "training":
        return
    y, columns = [problem.y[i] for i in rows], iter(problem.x.take_rows(rows).T)
    for feature in schema.used:
        values = list(zip(*(next(columns) for _ in range(feature.width))))
        if schema.target.labels:
            sign = _tells_classes(values, y, is_ordered=not feature.labels)
        elif not feature.labels:
            sign = _tells_numbers([value for (value,) in values], y)
        else:
            continue
        if sign:
            names = quoted(feature.name), quoted(schema.target.name)
            yield Finding(
                "leak",
                "The column {} alone tells {} in {} rows ({}).".format(
                    *names, len(y), sign
                ),
            )


def _tells_classes(values: Sequence[Any], y: list[Any], is_ordered: bool) -> str:
    pairs = sorted(zip(values, y))
    groups = [Counter(c for _, c in rows) for _, rows in groupby(pairs, lambda p: p[0])]
    wrong = len(y) - sum(max(group.values()) for group in groups)
    if wrong > 0.02 * (len(y) - max(Counter(y).values())):
        return ""
    # Values that never repeat match any labels, unless their order does so too.
    runs = len(list(groupby(max(group, key=group.__getitem__) for group in groups)))
    is_telling = 4 * len(groups) <= len(y) or (is_ordered and runs <= len(set(y)))
    return f"{len(y) - wrong} right" if is_telling else ""


def _tells_numbers(values: list[float], y: list[float]) -> str:
    # Ranks also catch a bent copy, such as the target's logarithm.
    r = max(_correlation(values, y), _correlation(_ranks(values), _ranks(y)))
    return f"correlation {r:.3f}" if r > 0.999 else ""


def _ranks(values: list[float]) -> list[float]:
    rank = {value: float(i) for i, value in enumerate(sorted(values))}
    return [rank[value] for value in values]


def _correlation(a: list[float], b: list[float]) -> float:
    a_mean, b_mean = sum(a) / len(a), sum(b) / len(b)
    a, b = [v - a_mean for v in a], [v - b_mean for v in b]
    lengths = math.hypot(*a) * math.hypot(*b)
    return abs(sum(p * q for p, q in zip(a, b))) / lengths if lengths else 0.0
