"""Which columns matter: their coefficients, their importance, and any that leak.

A coefficient says what one unit more of a column adds to the line's answer. A network
has no such number. But for any model we can shuffle one column of the test rows, and
see how far the score falls. That is the column's permutation importance. It says how
much this model leans on the column, and not whether another could do without it.
A column leaks if it gives the target away.

>>> from purenn import fit
>>> rows = [{"kg": i % 9, "day": i % 7, "price": 3 * (i % 9) + 0.5} for i in range(63)]
>>> model = fit(rows)
>>> {name: round(c, 6) + 0 for name, c in model.coefficients().items()}
{'kg': 3.0, 'day': 0.0, '(intercept)': 0.5}
>>> {name: round(each["linear"]) for name, each in model.importance().items()}
{'kg': 2, 'day': 0}
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby
from random import Random
from typing import Any

from purenn.checks.diagnosis import Finding
from purenn.errors import quoted, some
from purenn.fitting.problem import answers
from purenn.fitting.ridge import MOST_EQUATIONS, ridge_line
from purenn.fitting.schema import Schema
from purenn.fitting.scoring import Trial
from purenn.linalg import Matrix, Vector
from purenn.nn.network import Network

MOST_ROWS = 500  # Fewer test rows are shuffled several times.
MOST_WORK = 300_000_000  # Rows x columns x weights.


def coefficients(schema: Schema, linear: Network) -> dict[str, Any]:
    """By the name of each input. With more than two classes, a dict for each class."""
    target, found = schema.target, []
    for column, bias in zip(linear.params["W1"].T, linear.params["B1"]):
        pairs = zip(schema.input_names(), column)
        each: dict[str, float] = {}
        for feature in schema.used:
            name, w = next(pairs)
            if feature.labels:  # A label's coefficient compares it with the first.
                others = [next(pairs) for _ in feature.labels[1:]]
                each |= {name: (other - w) * target.scale for name, other in others}
            else:
                each[name] = round(w, 14) * (target.scale / feature.scale)  # No dust.
            bias += w if feature.labels else -w * feature.mean / feature.scale
        found.append(each | {"(intercept)": bias * target.scale + target.mean})
    return dict(zip(map(str, target.labels), found)) if found[1:] else found[0]


def importance(trials: list[Trial]) -> dict[str, dict[str, float]]:
    """For each column, how far each model's score falls. The largest comes first."""
    random, schema = Random(0), trials[0].problem.schema
    names = [*dict.fromkeys(f.name for t in trials for f in t.problem.schema.used)]
    weights = sum(w.size for w in trials[0].nets["network"].params.values())
    wanted = max(20, min(MOST_ROWS, MOST_WORK // (len(names) * weights)))
    tested = sum(len(trial.problem.test_y) for trial in trials)
    actual: list[Any] = []
    given: dict[tuple[str | None, str], list[Any]] = defaultdict(list)
    for problem, nets, _ in trials:
        n = len(problem.test_y)
        rows = (random.sample(range(n), n) * wanted)[: math.ceil(wanted * n / tested)]
        x = problem.test_x.take_rows(rows)
        actual += [problem.test_y[i] for i in rows]
        # A few test rows have too little to swap, so they borrow from training rows.
        source = problem.test_x if n >= 10 else problem.x
        other = source.take_rows(random.choices(range(len(source)), k=len(rows)))
        used = problem.schema.used  # A category's inputs move together.
        ends = accumulate(feature.width for feature in used)
        spans = {f.name: (end - f.width, end) for f, end in zip(used, ends)}
        for name in [None, *names]:
            a, b = spans.get(name or "", (0, 0))
            pairs = zip(x.rows(), other.rows())
            mixed = Matrix([[*own[:a], *lent[a:b], *own[b:]] for own, lent in pairs])
            for who, net in nets.items():
                given[name, who] += answers(problem.schema, net, mixed)
    scores = {key: schema.score(each, actual) for key, each in given.items()}
    models = sorted(trials[0].nets)
    falls = {
        name: {who: scores[None, who] - scores[name, who] for who in models}
        for name in names
    }
    return dict(sorted(falls.items(), key=lambda item: -item[1]["network"]))


def leaks(trial: Trial, units: int) -> Iterator[Finding]:
    """Do some columns give the target away? If it takes them all, that is the rule.

    A copy of the target makes any model look perfect, but will not be there for the
    rows that one really wants to predict. `units` counts the table's rows as the
    verdict does, with a group or the copies of a row as one.

    >>> from purenn import fit
    >>> rows = [{"day": i % 7, "km": 1.6 * i, "miles": i} for i in range(40)]
    >>> print(*fit(rows, folds=1).outcome.findings)
    leak: The column "km" alone tells "miles". If ...
    """
    problem, schema = trial.problem, trial.problem.schema
    rows = range(0, len(problem.y), len(problem.y) // 1000 + 1)
    if len(schema.used) < 2 or schema.image or len(rows) < 10:
        return
    x, y = problem.x.take_rows(rows), [problem.y[i] for i in rows]
    t, columns, alone = Vector(schema.targets(y).entries), iter(x.T), []
    for feature in schema.used:
        values = list(zip(*(next(columns) for _ in range(feature.width))))
        if schema.target.labels:
            tells = _tells_classes(values, list(t), units, not feature.labels)
        else:
            tells = not feature.labels and _tells_numbers([v for (v,) in values], y)
        if tells:
            alone.append(quoted(feature.name))
    ending = f"{quoted(schema.target.name)}."
    if len(alone) == 1:
        yield Finding("leak", f"The column {alone[0]} alone tells {ending}")
    elif alone:
        yield Finding("leak", f"Each of the columns {some(alone, 6)} tells {ending}")
    elif problem.score(trial.nets["linear"]) > 0.9:  # Or else the line has no such sum.
        terms = _exact_sum(schema, x, t)
        if 0 < len(terms) < min(len(schema.used), len(y) / 4):
            names = some(terms, 6)
            yield Finding("leak", f"A weighted sum of {names} gives exactly {ending}")


def _exact_sum(schema: Schema, x: Matrix, t: Vector) -> list[str]:
    """The columns of a weighted sum that equals the target, if there is one.

    A class counts as its number. So this also finds one column of a one-hot group,
    which is 1 minus the sum of the others.
    """
    if x.shape[1] > min(len(x), MOST_EQUATIONS):
        return []
    line = ridge_line(x, t, ridge=1e-6)
    misses = line(x) - t
    if misses @ misses > 1e-6 * len(t):
        return []
    terms = zip(schema.owners, line.weights)
    names = [quoted(feature.name) for feature, w in terms if abs(w) > 0.001]
    return list(dict.fromkeys(names))


def _tells_classes(values: list[Any], y: list[Any], units: int, ordered: bool) -> bool:
    # Each value's commonest class comes last, and so is the one that the dict keeps.
    pairs = Counter(zip(values, y))
    class_of = dict(sorted(pairs, key=pairs.__getitem__))
    wrong = sum(class_of[value] != c for value, c in zip(values, y))
    if wrong > 0.02 * (len(y) - max(Counter(y).values())):
        return False
    # Values that repeat only within a unit match any labels, unless they are in order.
    runs = len(list(groupby(class_of[value] for value in sorted(class_of))))
    do_repeat = 4 * len(class_of) <= min(units, len(y))
    return len(set(y)) > 1 and (do_repeat or (ordered and runs <= len(set(y))))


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
