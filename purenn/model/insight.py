"""What was learned: the line's coefficients, and which columns matter to each model.

A coefficient says what one unit more of a column adds to the line's answer. A network
has no such number. But for any model we can shuffle one column of the test rows, and
see how far the score falls. That is the column's permutation importance.

>>> from purenn import fit
>>> rows = [{"kg": i % 9, "day": i % 7, "price": 3 * (i % 9) + 0.5} for i in range(63)]
>>> model = fit(rows)
>>> {name: round(c, 6) + 0 for name, c in model.coefficients().items()}
{'kg': 3.0, 'day': 0.0, '(intercept)': 0.5}
>>> {name: round(each["linear"]) for name, each in model.importance().items()}
{'kg': 2, 'day': 0}
"""

from __future__ import annotations

from random import Random
from typing import Any

from purenn.linalg import Matrix
from purenn.model.evaluation import Trial
from purenn.model.problem import answers, score
from purenn.model.schema import Schema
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
    given: dict[tuple[str | None, str], list[Any]] = {}
    for problem, nets, _ in trials:
        n = len(problem.test_y)
        rows = (random.sample(range(n), n) * wanted)[: -(-wanted * n // tested)]
        x = problem.test_x.take_rows(rows)
        actual += [problem.test_y[i] for i in rows]
        # A few test rows have too little to swap, so they borrow from training rows.
        source = problem.test_x if n >= 10 else problem.x
        other = source.take_rows(random.choices(range(len(source)), k=len(rows)))
        spans, start = {}, 0
        for feature in problem.schema.used:  # A category's inputs move together.
            spans[feature.name] = start, (start := start + feature.width)
        for name in [None, *names]:
            a, b = spans.get(name or "", (0, 0))
            pairs = zip(x.rows(), other.rows())
            mixed = Matrix(
                [[*ours[:a], *theirs[a:b], *ours[b:]] for ours, theirs in pairs]
            )
            for who, net in nets.items():
                given.setdefault((name, who), []).extend(
                    answers(problem.schema, net, mixed)
                )
    scores = {key: score(schema, each, actual) for key, each in given.items()}
    falls = {
        name: {
            who: scores[None, who] - scores[name, who] for who in sorted(trials[0].nets)
        }
        for name in names
    }
    return dict(sorted(falls.items(), key=lambda item: -item[1]["network"]))
