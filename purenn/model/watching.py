"""Watching a fit, so as to say afterwards what went wrong with it.

The loss on the test rows is noted after each epoch. It is only ever shown and
diagnosed: were it to stop the training, those rows would be no fair test.
"""

from __future__ import annotations

import copy

from purenn.learn.diagnosis import diagnose
from purenn.learn.findings import Finding
from purenn.learn.history import History
from purenn.model.leaks import find_leaks
from purenn.model.outcome import Outcome, examine
from purenn.model.problem import Problem
from purenn.model.recipe import Progress
from purenn.model.summary import summarize
from purenn.model.trained import Model
from purenn.nn.network import Network

MOST_ROWS = 200  # Enough for a curve, at a small cost for each epoch.


class Watch:
    """A `Progress` that notes the test rows' `losses`, and passes the news on.

    >>> from purenn import fit
    >>> len(fit("iris", epochs=3).outcome.history.validation_loss)
    3
    """

    def __init__(self, problem: Problem, net: Network, progress: Progress) -> None:
        self._problem, self._net, self._progress = problem, net, progress
        self.losses: list[float] = []
        classes = set(problem.schema.target.keys)
        # A class that training never saw has no output, and so no loss.
        rows = [i for i, y in enumerate(problem.test_y) if y in classes or not classes]
        rows = rows[:: len(rows) // MOST_ROWS + 1]
        self._test = None
        if rows and problem.tested_on != "training":
            targets = problem.schema.targets([problem.test_y[i] for i in rows])
            self._test = problem.test_x.take_rows(rows), targets

    def __call__(self, done: float, epochs: int) -> None:
        if self._test and done >= len(self.losses) + 1:
            self.losses.append(self._net.loss(*self._test, self._problem.schema.loss))
        self._progress(done, epochs)

    def _findings(self, history: History, ran_out: bool) -> list[Finding]:
        """The diagnosis. Only a run that `ran_out` of epochs can have been too slow."""
        problem, schema = self._problem, self._problem.schema
        found = diagnose(self._net, problem.x, problem.t, schema.loss, history)
        return [
            *find_leaks(problem),
            *(f for f in found if ran_out or f.code != "slow"),
        ]

    def model(self, history: History, linear: Network | None, ran_out: bool) -> Model:
        """The network as it stands, with its scores, its verdict and its findings."""
        problem, seen = self._problem, copy.copy(history)
        seen.validation_loss = self.losses[: len(history.loss)]
        nets = (
            {"linear": linear, "network": self._net}
            if linear
            else {"network": self._net}
        )
        outcome = Outcome(
            problem, seen, examine(problem, nets), self._findings(seen, ran_out)
        )
        summary = summarize(outcome, self._net)
        return Model(
            problem.schema, self._net, linear, outcome.as_json(), summary, outcome
        )
