"""`fit`: train a network and a linear model on a table, and compare them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Callable

from purenn.data.reading import read_table
from purenn.data.table import Table, as_table
from purenn.errors import PurennError, suggestion
from purenn.learn.history import History
from purenn.model import recipe
from purenn.model.baseline import linear_model
from purenn.model.options import Options
from purenn.model.outcome import Outcome, examine
from purenn.model.problem import from_table
from purenn.model.summary import summarize
from purenn.model.trained import Model


def fit(
    data: Any,
    target: Any = None,
    *,
    ignore: str | Sequence[str] = (),
    category: str | Sequence[str] = (),
    task: str | None = None,
    test: Any = None,
    progress: Callable[[str, float, int], None] = lambda who, done, epochs: None,
    **options: Any,
) -> Model:
    """Learn to predict the target, and find out whether a hidden layer helps.

    `data` is a table, its path, or a list of dicts, and `target` names a column:
    by default the last. Or `data` is a list of rows and `target` their labels.
    The keywords are the options of `purenn train`, such as `hidden=[16, 8]`,
    `activation`, `optimizer`, `learning_rate`, `epochs`, `batch_size` and `seed`.

    >>> from purenn import read_table
    >>> model = fit(read_table("circles"), target="class")
    >>> model.scores["verdict"], model.predict([{"x": 0.5, "y": 0}, {"x": 1, "y": 0}])
    ('network', [1, 0])
    """
    for name in options.keys() - set(Options._fields):
        hint = suggestion(name, Options._fields)
        raise PurennError(f"fit has no option {name}. {hint}")
    settings = Options(**options).checked()
    if target is None or isinstance(target, (str, int)):
        table = _table(data)
    else:
        table, target = as_table(data, labels=target), None
    if isinstance(test, tuple) and len(test) == 2 and target is None:
        test = as_table(*test)
    ignore, category = ([n] if isinstance(n, str) else n for n in (ignore, category))
    test = None if test is None else _table(test)
    problem = from_table(table, target, ignore, category, task, test, settings.seed)

    plan, history = recipe.for_network(problem, settings), History()
    recipe.run(plan, problem, history, partial(progress, "network"))
    linear = linear_model(problem, plan.epochs, plan.seed, partial(progress, "linear"))

    answers = examine(problem, {"linear": linear, "network": plan.network})
    outcome = Outcome(problem, history, answers)
    summary = summarize(outcome, plan.network)
    return Model(
        problem.schema, plan.network, linear, outcome.as_json(), summary, outcome
    )


def _table(data: Any) -> Table:
    return read_table(data) if isinstance(data, (str, os.PathLike)) else as_table(data)
