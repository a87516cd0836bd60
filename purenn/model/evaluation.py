"""What came of a fit: both models' answers on the test rows, and their scores."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from purenn.checks.diagnosis import Finding
from purenn.learn.history import History
from purenn.learn.samples import Samples, pieces
from purenn.learn.scores import accuracy, confusion_matrix, r2, root_mean_squared_error
from purenn.linalg import Matrix
from purenn.model import verdict
from purenn.model.problem import Problem
from purenn.nn.network import Network


class Outcome(NamedTuple):
    """The record of one fit, from which its summary and its pictures are made.

    `answers` holds the test rows' answers of the "network", the "linear" model
    and the "guess": always the commonest class, or always the mean. The history's
    validation loss is that of the test rows, watched but never acted on.

    >>> from purenn import fit
    >>> outcome = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).outcome
    >>> outcome.score("guess"), outcome.score("network"), outcome.verdict()
    (0.5, 1.0, 'network')
    """

    problem: Problem
    history: History
    answers: dict[str, list[Any]]
    findings: list[Finding]

    def score(self, who: str) -> float:
        """Accuracy for classes, and R squared for a number."""
        measure = accuracy if self.problem.schema.target.labels else r2
        return measure(self.answers[who], self.problem.test_y)

    def confusion(self) -> list[list[Any]]:
        """The network's confusion matrix, with the classes in the target's order."""
        keys = self.problem.schema.target.keys
        return confusion_matrix(
            self.answers["network"], self.problem.test_y, keys
        ).tolist()

    def error(self, who: str) -> float:
        """For a number: the root mean squared error, in the target's own units."""
        return root_mean_squared_error(self.answers[who], self.problem.test_y)

    def verdict(self) -> str:
        """Which model did better beyond noise: "network", "linear" or "unclear"."""
        if "linear" not in self.answers:
            return "unclear"
        if self.problem.tested_on == "training":
            return verdict.compare_fits(
                *map(self.score, ["linear", "network", "guess"])
            )
        winner = verdict.compare(self._errors("linear"), self._errors("network"))
        # Beating a bad line is no help if a mere guess does as well.
        is_hollow = winner == "network" and self.score("network") <= self.score("guess")
        return "unclear" if is_hollow else winner

    def as_json(self) -> dict[str, Any]:
        """The results as `purenn train --json` prints them."""
        schema = self.problem.schema
        details: dict[str, Any]
        if schema.target.labels:
            details = {
                "classes": list(schema.target.labels),
                "confusion": self.confusion(),
            }
        else:
            details = {"rmse": self.error("network")}
        return {
            "task": schema.task,
            "target": schema.target.name,
            "rows": self.problem.rows,
            "features": {f.name: f.kind for f in schema.features}
            or {"pixels": "number"},
            "metric": "accuracy" if schema.target.labels else "r2",
            "tested_on": self.problem.tested_on,
            "test_rows": len(self.problem.test_y),
            "guess": self.score("guess"),
            "linear": self.score("linear") if "linear" in self.answers else None,
            "network": self.score("network"),
            "verdict": self.verdict(),
            "epochs": len(self.history.loss),
            "findings": list(dict.fromkeys(f.code for f in self.findings)),
            **details,
        }

    def _errors(self, who: str) -> list[float]:
        pairs = zip(self.answers[who], self.problem.test_y)
        if self.problem.schema.target.labels:
            return [answer != actual for answer, actual in pairs]
        return [(answer - actual) * (answer - actual) for answer, actual in pairs]


def examine(problem: Problem, models: dict[str, Network]) -> dict[str, list[Any]]:
    """Each model's answers on the test rows, and the guess. See `Outcome`."""
    schema = problem.schema
    commonest = Counter(sorted(problem.y)).most_common(1)[0][0]
    guess = commonest if schema.target.labels else schema.target.mean
    answers = {"guess": [guess] * len(problem.test_y)}
    for who, net in models.items():
        answers[who] = schema.values(outputs(net, problem.test_x))
    return answers


def outputs(net: Network, x: Samples) -> Matrix:
    """The network's outputs for any number of rows, in pieces to spare memory.

    >>> outputs(Network.from_weights({"W1": [[2]], "B1": [0]}), Matrix([[1], [2]])).T
    Matrix([[2, 4]])
    """
    entries: list[float] = []
    for piece in pieces(x):
        entries += net(piece).entries
    return Matrix.unchecked(entries, (len(x), len(entries) // len(x)))
