"""The findings of a fit: the diagnosis, and what only `fit` can know besides.

It knows the columns, so it can tell when they give the target away. A copy of the
target makes any model look perfect, but will not be there for the rows that one really
wants to predict. It also knows the settings, so its advice can name better ones.

>>> from purenn import fit
>>> rows = [{"day": i % 7, "km": 1.6 * i, "miles": i} for i in range(40)]
>>> print(*fit(rows, folds=1).outcome.findings)
leak: The column "km" alone tells "miles". If ...
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from purenn.checks.diagnosis import Finding, all_signs, root_cause_first
from purenn.errors import quoted, some
from purenn.learn.samples import mean_loss
from purenn.model.evaluation import Outcome, Trial


def findings_of(outcome: Outcome, advice: dict[str, str | None]) -> list[Finding]:
    """The findings. `advice` replaces the usual for some codes, and None drops one."""
    problem, nets, history = trial = outcome.trials[0]
    schema, t = problem.schema, problem.schema.targets(problem.y)
    found = all_signs(nets["network"], problem.x, t, schema.loss, history)
    if len(outcome.trials) > 1:  # One fold's curve says less than all folds' scores.
        found = [finding for finding in found if finding.code != "overfit"]
    if "linear" in nets and problem.tested_on != "training":
        found += _leaks(trial)
        line, network = outcome.score("linear"), outcome.score("network")
        # A gap of 0.1 is plain to see. Half of that counts if it is beyond luck.
        gap = 0.05 if outcome.verdict() == "linear" else 0.1
        if network < line - gap and line > max(outcome.score("guess"), 0):
            losses = {w: mean_loss(nets[w], problem.x, t, schema.loss) for w in nets}
            code, how = (
                ("overfit", "better")
                if losses["network"] < losses["linear"]
                else ("slow", "worse")
            )
            evidence = (
                f"The network fits its training rows {how} than the line does, and "
                f"scores {network:.2f} on others, against the line's {line:.2f}."
            )
            found.insert(0, Finding(code, evidence))
    return root_cause_first(
        finding._replace(instead=instead or finding.instead)
        for finding in found
        if (instead := advice.get(finding.code, "")) is not None
    )


def _leaks(trial: Trial) -> Iterator[Finding]:
    """Do some columns give the target away? If it takes them all, that is the rule."""
    problem, schema = trial.problem, trial.problem.schema
    rows = range(0, len(problem.y), len(problem.y) // 1000 + 1)
    if len(schema.used) < 2 or schema.image or len(rows) < 10:
        return
    x, y = problem.x.take_rows(rows), [problem.y[i] for i in rows]
    line, t = trial.nets["linear"], schema.targets(y)
    columns, weights = iter(x.T), iter(line.params["W1"].T[0])
    alone, together = [], []
    for feature in schema.used:
        values = list(zip(*(next(columns) for _ in range(feature.width))))
        if schema.target.labels:
            tells = _tells_classes(values, list(t.entries), not feature.labels)
        else:
            tells = not feature.labels and _tells_numbers([v for (v,) in values], y)
        alone += [quoted(feature.name)] * tells
        if max([abs(next(weights)) for _ in range(feature.width)]) > 0.001:
            together.append(quoted(feature.name))
    ending = f"{quoted(schema.target.name)}."
    if len(alone) == 1:
        yield Finding("leak", f"The column {alone[0]} alone tells {ending}")
    elif alone:
        yield Finding("leak", f"Each of the columns {some(alone, 6)} tells {ending}")
    elif not schema.target.labels and 0 < len(together) < min(
        len(schema.used), len(y) / 4
    ):
        if line.loss(x, t) < 1e-6:
            names = some(together, 6)
            yield Finding("leak", f"A weighted sum of {names} gives exactly {ending}")


def _tells_classes(values: Sequence[Any], y: list[Any], is_ordered: bool) -> bool:
    pairs = sorted(zip(values, y))
    groups = [Counter(c for _, c in rows) for _, rows in groupby(pairs, lambda p: p[0])]
    wrong = len(y) - sum(max(group.values()) for group in groups)
    if wrong > 0.02 * (len(y) - max(Counter(y).values())):
        return False
    # Values that never repeat match any labels, unless their order does so too.
    runs = len(list(groupby(max(group, key=group.__getitem__) for group in groups)))
    return len(set(y)) > 1 and (
        4 * len(groups) <= len(y) or (is_ordered and runs <= len(set(y)))
    )


def _tells_numbers(values: list[float], y: list[float]) -> bool:
    # Ranks also catch a bent copy, such as the target's logarithm.
    r = max(_correlation(values, y), _correlation(_ranks(values), _ranks(y)))
    return r > 0.999


def _ranks(values: list[float]) -> list[float]:
    rank = {value: float(i) for i, value in enumerate(sorted(values))}
    return [rank[value] for value in values]


def _correlation(a: list[float], b: list[float]) -> float:
    a_mean, b_mean = sum(a) / len(a), sum(b) / len(b)
    a, b = [v - a_mean for v in a], [v - b_mean for v in b]
    lengths = math.hypot(*a) * math.hypot(*b)
    return abs(sum(p * q for p, q in zip(a, b))) / lengths if lengths else 0.0
