"""`fit`: train a network and a linear model on a table, and compare them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any, Callable, Optional

from purenn.checks.diagnosis import Finding, all_signs, root_cause_first
from purenn.data.bundled import NAMES
from purenn.data.idx import Images, read_folder
from purenn.data.reading import table_from
from purenn.data.table import Table, as_table
from purenn.errors import PurennError
from purenn.fitting import column_effects, defaults
from purenn.fitting.baseline import is_solvable, linear_model
from purenn.fitting.dataset import Dataset, from_images, from_table
from purenn.fitting.model import Model
from purenn.fitting.options import Options
from purenn.fitting.problem import Problem, pose
from purenn.fitting.scoring import Outcome, Trial
from purenn.fitting.splits import Split, choose
from purenn.fitting.wording import summarize
from purenn.learn.history import History
from purenn.learn.samples import mean_loss
from purenn.nn.layers import Layer
from purenn.nn.network import Network

# Up to so many rows times weights, five folds and a final fit take only seconds.
MOST_TO_CROSS_VALIDATE = 1_000_000

Tell = Callable[[str, float, int], None]
# For a finding's code, what replaces its usual advice. None drops the finding.
Advice = dict[str, Optional[str]]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `fit` or `fit_text`. Its `model` has the best weights up to then.

    >>> def press_ctrl_c(who, done, epochs):
    ...     raise KeyboardInterrupt
    >>> try:
    ...     fit("iris", progress=press_ctrl_c)
    ... except Interrupted as stop:
    ...     stop.model.scores["verdict"]
    'unclear'
    """

    def __init__(self, model: Any) -> None:
        self.model = model


def fit(
    data: Any,
    target: Any = None,
    *,
    ignore: str | Sequence[str] = (),
    category: str | Sequence[str] = (),
    task: str | None = None,
    test: Any = None,
    group: str | None = None,
    time: str | None = None,
    progress: Tell | None = None,
    hidden: int | Sequence[int] = (32,),
    activation: str | Layer = "relu",
    optimizer: str = "adam",
    learning_rate: float | None = None,
    weight_decay: float | None = None,
    dropout: float = 0,
    epochs: int | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    folds: int | None = None,
    filters: int | Sequence[int] | None = (),
) -> Model:
    """Learn to predict the target, and find out whether a hidden layer helps.

    A setting that is left at None is chosen to suit the data.

    Args:
        data: A table, its path, a list of dicts or of rows, `Images`, or a folder of
            IDX files.
        target: The column to predict: by default the last. For a list of rows or for
            `Images`, it is their labels.
        ignore: The columns to leave out.
        category: The columns to take as labels, even though they hold numbers.
        task: "classification" or "regression". By default the target's values decide.
        test: Other data to score on, in place of held-out rows. If `target` is a list
            of labels, this is a pair of data and labels.
        group: The column that says which rows belong together, such as a patient's
            number. Whole groups are held out, and the column is no input.
        time: The column of dates or numbers whose latest rows are held out.
        progress: A function that is called with the name of what is in training, the
            epochs done, and the most epochs.
        hidden: The units of each hidden layer, such as [16, 8].
        activation: The activation of the hidden layers, by its name or as an object.
        optimizer: "adam", "sgd", "momentum", "adagrad" or "rmsprop".
        learning_rate: The factor that sets the length of a step. A rate that you give
            stays as it is, and the default falls to 0 at the end of the run.
        weight_decay: This multiple of each weight is added to its gradient. The
            default is larger where the rows are few for the columns.
        dropout: The share of the hidden units that a training step drops.
        epochs: The most passes through the rows. Training stops earlier if the loss
            levels off.
        batch_size: The rows for each step. The default is up to 32, or 64 for a large
            table.
        seed: Fixes the random numbers. The same seed gives the same result.
        folds: Cross-validate in so many folds. 1 holds out a fifth of the rows. The
            default is 5, where that is quick.
        filters: For images, the number of filters in each convolutional layer.

    >>> from purenn import read_table
    >>> model = fit(read_table("circles"), target="class", epochs=20)
    >>> model.scores["verdict"], model.predict([{"x": 0.5, "y": 0}, {"x": 1, "y": 0}])
    ('network', [1, 0])
    """
    settings = Options(
        hidden=hidden,
        activation=activation,
        optimizer=optimizer,
        learning_rate=learning_rate,
        weight_decay=weight_decay,
        dropout=dropout,
        epochs=epochs,
        batch_size=batch_size,
        seed=seed,
        folds=folds,
        filters=filters,
    ).checked()
    ignore, category = ([n] if isinstance(n, str) else n for n in (ignore, category))
    paths = [each.source if isinstance(each, Table) else each for each in (data, test)]
    sources = [os.path.abspath(p) for p in paths if isinstance(p, (str, os.PathLike))]
    if is_folder(data) or isinstance(data, Images):
        if ignore or category or group or time or task not in (None, "classification"):
            raise PurennError("images have no columns or task to choose.")
        read = _read_images(data, target, test)
    else:
        if target is not None and not isinstance(target, (str, int)):  # The labels.
            data, target = as_table(data, labels=target), None
            if isinstance(test, tuple) and len(test) == 2:
                test = as_table(*test)
        test = None if test is None else table_from(test)
        data, needs_pixels = table_from(data), bool(settings.filters)
        read = from_table(
            data, target, ignore, category, task, test, group, time, needs_pixels
        )
        del data, test  # Training has more need of their memory.
    work = read.rows * defaults.count_weights(read.schema, settings)
    is_cheap = work <= MOST_TO_CROSS_VALIDATE or read.rows < 20
    split = choose(read, settings.folds, settings.seed, is_cheap)
    run = _Run(read, split, settings, progress or (lambda who, done, epochs: None))
    try:
        run.everything()
        return run.model(sources)
    except KeyboardInterrupt:
        # What was learned so far is still scored and handed over.
        raise Interrupted(run.model(sources)) from None


class _Run:
    """The trials of one fit, as far as they have come."""

    def __init__(self, data: Dataset, split: Split, options: Options, tell: Tell):
        self.data, self.split, self.options, self.tell = data, split, options, tell
        self.trials: list[Trial] = []  # One for each test, and then any final one.
        self.advice: Advice = {"slow": None, "unstable": None}

    def everything(self) -> None:
        """Train and test on each fold, and then train the model that is kept."""
        data, split, tests = self.data, self.split, self.split.tests
        for k, rows in enumerate(tests, 1):
            stage = f", fold {k} of {len(tests)}" if tests[1:] else ""
            self._train(pose(data, split, rows), stage)
        if split.refit:
            self._train(pose(data, split, list(chain(*tests)), without=()), "")

    def _train(self, problem: Problem, stage: str) -> None:
        options, is_first = self.options, not self.trials
        make_plan = defaults.for_filters if options.filters else defaults.for_network
        plan = make_plan(problem, options)
        trial = Trial(problem, {"network": plan.network}, History())
        self.trials.append(trial)
        watched = problem.watched() if is_first else None
        tell = partial(self.tell, f"network{stage}")
        defaults.run(plan, problem, trial.history, tell, watched)
        if is_first:
            self.advice = _advice(plan, trial, options)
        if options.filters:  # The network that the filters have to beat.
            plan = defaults.for_network(problem, options._replace(filters=()))
            tell = partial(self.tell, f"dense network{stage}")
            defaults.run(plan, problem, History(), tell)
            trial.nets["dense"] = plan.network
        tell = partial(self.tell, f"linear model{stage}")
        trial.nets["linear"] = linear_model(problem, plan.epochs, plan.seed, tell)

    def model(self, sources: list[str]) -> Model:
        """The last trial's model, with the scores of the trials that were tested."""
        if not self.trials:
            raise KeyboardInterrupt  # Nothing has been learned yet.
        # The linear model is the last one of a trial.
        finished = [trial for trial in self.trials if "linear" in trial.nets]
        usable = finished or self.trials  # Half a network is better than none.
        split, (problem, nets, history) = self.split, usable[-1]
        tests, trials = split.tests[: len(usable)], usable[: len(split.tests)]
        tested = list(chain(*tests))
        if len(problem.test_y) < len(tested):  # A fold's model is the last there is.
            problem = pose(self.data, split, tested, without=tests[-1])
        each = [trial.answers() for trial in trials]
        answers = {who: [a for found in each for a in found[who]] for who in each[0]}
        if split.previous:
            answers["previous"] = split.previous
        units = [split.units[i] for i in tested]
        is_complete = len(finished) >= len(split.tests)
        outcome = Outcome(problem, history, trials, answers, units, [], is_complete)
        model = assemble(outcome, nets, self.advice)
        model.sources = sources
        return model


def _advice(plan: defaults.Plan, trial: Trial, options: Options) -> Advice:
    """Advice that names settings."""
    rate = defaults.usual_rate(trial.problem.schema, options)
    decay = max(10 * plan.optimizer.weight_decay, 20 / len(trial.problem.x))
    is_high = (options.learning_rate or 0) > rate  # Else bumps on the way do no harm.
    is_low = options.learning_rate is not None and options.learning_rate < rate
    usual = f"Try --learning-rate {rate:.2g}."
    slow = usual if is_low else f"Try --epochs {5 * plan.epochs}."
    return {
        "unstable": usual if is_high else None,
        "slow": slow if is_low or len(trial.history.loss) == plan.epochs else None,
        "overfit": f"Try --weight-decay {decay:.2g}.",
    }


def assemble(outcome: Outcome, nets: dict[str, Network], advice: Advice) -> Model:
    """The model of these networks, with the outcome's scores, verdict and findings."""
    schema, rows = outcome.problem.schema, len(outcome.problem.x)
    outcome = outcome._replace(findings=_findings(outcome, advice))
    scores, linear = outcome.as_json(), nets.get("linear")
    if linear and is_solvable(schema, rows) and not schema.image:
        scores["coefficients"] = column_effects.coefficients(schema, linear)
    summary = summarize(outcome, nets["network"], scores.get("coefficients"))
    return Model(schema, nets["network"], linear, scores, summary, outcome)


def _findings(outcome: Outcome, advice: Advice) -> list[Finding]:
    """The diagnosis, and what only `fit` can know besides, such as a leaking column."""
    problem, nets, history = trial = outcome.trials[0]
    schema, t = problem.schema, problem.schema.targets(problem.y)
    found = all_signs(nets["network"], problem.x, t, schema.loss, history)
    if len(outcome.trials) > 1:  # One fold's curve says less than all folds' scores.
        found = [finding for finding in found if finding.code != "overfit"]
    if "linear" in nets and problem.tested_on != "training":
        units = len(set(outcome.units)) * problem.rows // len(outcome.units)
        found += column_effects.leaks(trial, units)
        line, network = outcome.score("linear"), outcome.score("network")
        # A gap of 0.1 is plain to see. Half of that counts if it is beyond luck.
        gap = 0.05 if outcome.verdict() == "linear" else 0.1
        if network < line - gap and line > max(outcome.score("guess"), 0):
            losses = {w: mean_loss(nets[w], problem.x, t, schema.loss) for w in nets}
            is_closer = losses["network"] < losses["linear"]
            code, how = ("overfit", "better") if is_closer else ("slow", "worse")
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


def is_folder(data: Any) -> bool:
    """Is this the path of a folder, and not also the name of a bundled set?

    >>> is_folder("."), is_folder("iris")
    (True, False)
    """
    is_path = isinstance(data, (str, os.PathLike))
    return is_path and os.path.isdir(data) and data not in NAMES


def _read_images(data: Any, labels: Any, test: Any) -> Dataset:
    """A folder of IDX files, or `Images` and their labels."""
    if is_folder(data) != (labels is None) or isinstance(labels, (str, int)):
        raise PurennError("a folder of images has its own labels. Images need a list.")
    pairs = read_folder(data) if labels is None else [(data, labels)]
    if test is not None:
        pairs[1:] = [read_folder(test)[-1] if is_folder(test) else test]
    return from_images(*pairs)
