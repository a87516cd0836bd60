"""What came of a fit: both models' answers on the test rows, and their scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from purenn.checks.diagnosis import Finding
from purenn.fitting import verdict
from purenn.fitting.problem import Problem, answers
from purenn.learn.history import History
from purenn.learn.scores import confusion_matrix, root_mean_squared_error
from purenn.nn.network import Network


class Trial(NamedTuple):
    """One problem, and the "network" and the "linear" model that were trained on it."""

    problem: Problem
    nets: dict[str, Network]
    history: History  # Its validation loss was watched, but never acted on.

    def answers(self) -> dict[str, list[Any]]:
        """Each model's answers on the test rows, and those of a "guess"."""
        schema, x = self.problem.schema, self.problem.test_x
        guess: Any = schema.target.mean
        if schema.target.labels:
            guess = max(schema.target.labels, key=Counter(self.problem.y).__getitem__)
        found = {who: answers(schema, net, x) for who, net in self.nets.items()}
        return {"guess": [guess] * len(x), **found}


class Outcome(NamedTuple):
    """The record of one fit, from which its summary and its pictures are made.

    `problem` and `history` are those of the model that is kept. `answers` holds what
    each of the `trials` answered for its own test rows, one trial after another. For a
    time series it also holds the "previous" value of each test row.

    >>> from purenn import fit
    >>> outcome = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).outcome
    >>> outcome.score("guess"), outcome.score("network"), outcome.verdict()
    (0.5, 1.0, 'network')
    """

    problem: Problem
    history: History
    trials: list[Trial]
    answers: dict[str, list[Any]]
    units: Sequence[int]  # Test rows with the same number count once in the verdict.
    findings: list[Finding]
    is_complete: bool = True  # After Ctrl-C it is not.

    def score(self, who: str) -> float:
        """Accuracy for classes, and R squared for a number."""
        return self.problem.schema.score(self.answers[who], self.problem.test_y)

    def confusion(self) -> list[list[Any]]:
        """The network's confusion matrix, with the classes in the target's order."""
        labels = self.problem.schema.target.labels
        lists = self.answers["network"], self.problem.test_y, labels
        return confusion_matrix(*(list(map(str, each)) for each in lists)).tolist()

    def rare_classes(self) -> set[Any]:
        """Those with less than a fifth as many test rows as the commonest."""
        labels, counts = self.problem.schema.target.labels, Counter(self.problem.test_y)
        most = max(counts.values())
        return {label for label in labels if 0 < 5 * counts[label] < most}

    def found(self) -> dict[str, dict[str, int]]:
        """For each class: its test rows, and how many of them each model found."""
        y = self.problem.test_y
        counts = {"rows": Counter(y)}
        for who in self.trials[0].nets:
            counts[who] = Counter(a for a, b in zip(self.answers[who], y) if a == b)
        labels = self.problem.schema.target.labels
        return {str(c): {key: n[c] for key, n in counts.items()} for c in labels}

    def error(self, who: str) -> float:
        """For a number: the root mean squared error, in the target's own units."""
        return root_mean_squared_error(self.answers[who], self.problem.test_y)

    def unbeaten_guess(self, rival: str = "linear") -> str | None:
        """A guess that neither the network nor its `rival` beats, if there is one.

        A lead of either is then worth nothing. Besides the usual "guess" there is the
        test rows' own "mean", whose R squared is 0, and in a time series the "previous"
        value.
        """
        scores = {"mean": 0} | {who: self.score(who) for who in self.answers}
        best = max(scores["network"], scores[rival])
        guesses = [who for who in ("guess", "previous", "mean") if who in scores]
        return next((who for who in guesses if scores[who] >= best), None)

    def verdict(self, rival: str = "linear") -> str:
        """Which model did better beyond noise: "network", its `rival`, or "unclear"."""
        if not self.is_complete or self.unbeaten_guess(rival):
            return "unclear"
        linear, network, guess = map(self.score, [rival, "network", "guess"])
        if self.problem.tested_on == "training":
            return verdict.compare_fits(linear, network, guess)
        # A rare class is lost among the other rows, so it gets a test of its own.
        tests = [None, rare] if (rare := self.rare_classes()) else [None]
        level = verdict.LEVEL / len(tests)
        winners = {verdict.compare(self._gains(rival, only), level) for only in tests}
        # To `compare`, the rival is always "linear".
        if "network" in winners and network > linear:
            return "network"
        return rival if "linear" in winners and linear > network else "unclear"

    def as_json(self) -> dict[str, Any]:
        """The results as `purenn train --json` prints them."""
        schema = self.problem.schema
        details: dict[str, Any] = {
            who: self.score(who) for who in ("previous", "dense") if who in self.answers
        }
        if "dense" in details:
            details["filters_verdict"] = self.verdict("dense")
        if schema.target.labels:
            details["classes"] = list(schema.target.labels)
            details["confusion"] = self.confusion()
        else:
            details["rmse"] = self.error("network")
        if self.rare_classes():
            details["found"] = self.found()
        return {
            "task": schema.task,
            "target": schema.target.name,
            "rows": self.problem.rows,
            "features": {f.name: f.kind for f in schema.features}
            or {"pixels": "number"},
            "metric": "accuracy" if schema.target.labels else "r2",
            "tested_on": self.problem.tested_on,
            "test_rows": len(self.problem.test_y),
            "folds": len(self.trials),
            "guess": self.score("guess"),
            "linear": self.score("linear") if "linear" in self.answers else None,
            "network": self.score("network"),
            "verdict": self.verdict(),
            "epochs": len(self.history.loss),
            "findings": list(dict.fromkeys(f.code for f in self.findings)),
            "notes": self.problem.notes,
            **details,
        }

    def _gains(self, rival: str, only: set[Any] | None) -> list[float]:
        """For each unit, how much smaller the network's error is than its rival's."""
        is_class = bool(self.problem.schema.target.labels)
        gains = dict.fromkeys(self.units, 0.0)
        answers = self.answers[rival], self.answers["network"]
        for unit, y, a, b in zip(self.units, self.problem.test_y, *answers):
            if only is None or y in only:
                gain = (a != y) - (b != y) if is_class else abs(a - y) - abs(b - y)
                gains[unit] += gain
        return list(gains.values())
