"""`fit`: train a network and a linear model on a table, and compare them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Callable

from purenn.checks.diagnosis import diagnose
from purenn.data.bundled import NAMES
from purenn.data.idx import Images, read_folder
from purenn.data.reading import table_from
from purenn.data.table import Table, as_table
from purenn.errors import PurennError, suggestion
from purenn.learn.history import History
from purenn.model import defaults
from purenn.model.baseline import linear_model
from purenn.model.evaluation import Outcome, examine
from purenn.model.images import from_images
from purenn.model.leaks import find_leaks
from purenn.model.options import Options
from purenn.model.problem import Problem, prepare
from purenn.model.summary import summarize
from purenn.model.trained import Model
from purenn.nn.network import Network


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `fit`. Its `model` has the best weights up to then.

    >>> def press_ctrl_c(who, done, epochs):
    ...     raise KeyboardInterrupt
    >>> try:
    ...     fit("iris", progress=press_ctrl_c)
    ... except Interrupted as stop:
    ...     stop.model.scores["verdict"]
    'unclear'
    """

    def __init__(self, model: Model) -> None:
        self.model = model


def fit(
    data: Any,
    target: Any = None,
    *,
    ignore: str | Sequence[str] = (),
    category: str | Sequence[str] = (),
    task: str | None = None,
    test: Any = None,
    progress: Callable[[str, float, int], None] | None = None,
    **options: Any,
) -> Model:
    """Learn to predict the target, and find out whether a hidden layer helps.

    `data` is a table, its path, or a list of dicts, and `target` names a column:
    by default the last. Or `data` is a list of rows or `Images`, and `target` their
    labels; `test` is then a pair too. Or `data` is a folder of IDX files.

    The keywords are the options of `purenn train`, such as `hidden=[16, 8]`,
    `activation`, `optimizer`, `learning_rate`, `weight_decay`, `dropout`, `epochs`,
    `batch_size` and `seed`.

    >>> from purenn import read_table
    >>> model = fit(read_table("circles"), target="class", epochs=20)
    >>> model.scores["verdict"], model.predict([{"x": 0.5, "y": 0}, {"x": 1, "y": 0}])
    ('network', [1, 0])
    """
    if unknown := sorted(options.keys() - set(Options._fields)):
        hint = suggestion(unknown[0], Options._fields)
        raise PurennError(f"fit has no option {unknown[0]}. {hint}")
    settings = Options(**options).checked()
    ignore, category = ([n] if isinstance(n, str) else n for n in (ignore, category))
    problem = _problem(data, target, ignore, category, task, test, settings.seed)

    plan, history = defaults.for_network(problem, settings), History()
    tell, linear = progress or (lambda who, done, epochs: None), None
    # After Ctrl-C, what was learned so far is still scored and handed over.
    with contextlib.suppress(KeyboardInterrupt):
        defaults.run(
            plan, problem, history, partial(tell, "network"), problem.watched()
        )
        linear = linear_model(
            problem, plan.epochs, plan.seed, partial(tell, "linear model")
        )

    ran_out = len(history.loss) == plan.epochs
    model = assemble(problem, plan.network, linear, history, ran_out)
    paths = [each.source if isinstance(each, Table) else each for each in (data, test)]
    model.sources = [
        os.path.abspath(p) for p in paths if isinstance(p, (str, os.PathLike))
    ]
    if linear is None:
        raise Interrupted(model)
    return model


def assemble(
    problem: Problem,
    net: Network,
    linear: Network | None,
    history: History,
    ran_out: bool,
) -> Model:
    """The network as it stands, with its scores, its verdict and its findings.

    Only a run that `ran_out` of epochs can have been too slow.
    """
    found = diagnose(net, problem.x, problem.t, problem.schema.loss, history)
    findings = [
        *find_leaks(problem),
        *(f for f in found if ran_out or f.code != "slow"),
    ]
    nets = {"linear": linear, "network": net} if linear else {"network": net}
    outcome = Outcome(problem, history, examine(problem, nets), findings)
    summary = summarize(outcome, net)
    return Model(problem.schema, net, linear, outcome.as_json(), summary, outcome)


def is_folder(data: Any) -> bool:
    """Is this the path of a folder, and not also the name of a bundled set?

    >>> is_folder("."), is_folder("iris")
    (True, False)
    """
    return (
        isinstance(data, (str, os.PathLike))
        and os.path.isdir(data)
        and data not in NAMES
    )


def _problem(
    data: Any,
    target: Any,
    ignore: Sequence[str],
    category: Sequence[str],
    task: str | None,
    test: Any,
    seed: int,
) -> Problem:
    """The problem, from any of the forms that `fit` takes its data in."""
    named = target is None or isinstance(target, (str, int))
    if is_folder(data) or isinstance(data, Images):
        if ignore or category or task not in (None, "classification"):
            raise PurennError("images have no columns or task to choose.")
        if named != is_folder(data) or (named and target is not None):
            raise PurennError(
                "a folder of images has its own labels. Images need a list."
            )
        pairs = read_folder(data) if named else [(data, target)]
        if test is not None:
            test = read_folder(test)[-1] if is_folder(test) else test
        elif len(pairs) == 2:
            test = pairs[1]
        return from_images(pairs[0], test, seed)
    if not named:
        data, target = as_table(data, labels=target), None
        test = as_table(*test) if isinstance(test, tuple) and len(test) == 2 else test
    test = None if test is None else table_from(test)
    return prepare(table_from(data), target, ignore, category, task, test, seed)
