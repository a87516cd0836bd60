"""One network on one set of data, from its first epoch on.

A run is set up by executing the very code that the page shows, so the two cannot
differ. Text enters that code only through `repr`, and numbers through `float`.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

from neighbours import Votes, votes
from wording import MOST_CLASSES, for_the_page

from purenn import (
    DataError,
    DivergedError,
    History,
    Model,
    Network,
    linear_model,
    train,
)
from purenn.checks.diagnosis import ADVICE
from purenn.fitting.experiment import assemble
from purenn.fitting.scoring import Outcome, Trial

Settings = dict[str, Any]

ROUNDING = """
# Another Python may round exp and tanh differently in the last digit. Long training can
# magnify that, so after some hundred epochs its network may differ from this one."""


class Run:
    def __init__(self, settings: Settings, linear: Network | None) -> None:
        self.settings, self.history = settings, History()
        self.trained_with = settings  # The rate may have been changed since.
        self._names: dict[str, Any] = {}
        self._code: list[str] = []
        self._phase: list[Any] = []  # The latest rate and batch size, and their epochs.
        self.changed_at = 0  # The epochs before the latest rate and batch size.
        # The epoch with the lowest held-out loss, and the held-out score at that time.
        self.best_epoch, self.best_score = 0, 0.0
        self.has_blown_up = False

        seed = int(settings["seed"])
        optimizer = "Adam" if settings["optimizer"] == "adam" else "SGD"
        readers = {"file": ["read_table"], "drawn": ["Table"]}
        imports = {optimizer, "SGD", "Network", "linear_model", "prepare", "train"}
        imports.update(readers.get(settings["data"], ["Table", "points"]))
        self._do(f"from purenn import {', '.join(sorted(imports))}\n")
        self._do(f"problem = prepare(table{self._read(seed)}, seed={seed})")
        self.problem = problem = self._names["problem"]
        self.schema, self.t = problem.schema, problem.t
        self._check_drawable()

        sizes = [2, *map(int, settings["hidden"]), self.schema.sizes[1]]
        activations = f"{str(settings['activation'])!r}, {self.schema.output!r}"
        self._do(f"net = Network.random({sizes}, {activations}, seed={seed})")
        self._do(f"optimizer = {optimizer}()")
        self.net, self.optimizer = self._names["net"], self._names["optimizer"]
        epochs = max(5, 60_000 // len(problem.x))  # It mostly levels off far sooner.
        self.linear = linear or linear_model(problem, epochs, seed)
        self._code.append(f"linear = linear_model(problem, {epochs}, seed={seed})")
        self._watched = problem.watched()
        self.first_loss = self.net.loss(problem.x, self.t, self.schema.loss)

    def train_one_epoch(self) -> None:
        rate, size = float(self.settings["rate"]), int(self.settings["batch"])
        self.optimizer.learning_rate, self.trained_with = rate, self.settings
        arguments = self.problem.x, self.t, self.schema.loss, self.optimizer, 1, size
        try:
            train(self.net, *arguments, history=self.history, watch=self._watched)
        except DivergedError:  # The network is back where this epoch began.
            self.has_blown_up = True
            return
        held_out = self.history.validation_loss
        if held_out and held_out[-1] == min(held_out):
            self.best_epoch, self.best_score = (
                len(held_out),
                self.problem.score(self.net),
            )
        if self._phase[:2] != [rate, size]:
            self._phase, self.changed_at = [rate, size, 0], len(self.history.loss) - 1
            self._code += [f"optimizer.learning_rate = {rate}", ""]
        self._phase[2] += 1
        self._code[-1] = (
            f"train(net, problem.x, problem.t, {self.schema.loss!r}, optimizer,\n"
            f"      epochs={self._phase[2]}, batch_size={size})"
        )

    def next_row(self) -> int:
        """The training row of the step that the worksheet shows."""
        return self.net.steps % len(self.t)

    def take_one_step(self) -> None:
        i, rate = self.next_row(), float(self.settings["rate"])
        sample = f"problem.x[{i}], problem.t[{i}], {self.schema.loss!r}"
        self._do(f"SGD({rate}).step(net, net.gradients({sample}))")
        self._phase, self.trained_with = [], self.settings
        loss = self.net.loss(self.problem.x, self.t, self.schema.loss)
        self.has_blown_up = not loss < 1e30

    def model(self) -> Model:
        """The network as `fit` would return it, but with none of fit's findings."""
        outcome = self.outcome()
        return assemble(outcome, outcome.trials[0].nets, dict.fromkeys(ADVICE))

    def outcome(self) -> Outcome:
        """Each model's answers for the held-out points, as they are now."""
        nets = {"network": self.net, "linear": self.linear}
        trial = Trial(self.problem, nets, self.history)
        units = range(len(self.problem.test_y))
        return Outcome(self.problem, self.history, [trial], trial.answers(), units, [])

    @cached_property
    def neighbours(self) -> Votes:
        return votes(self.problem)

    def code(self) -> str:
        """The Python that gives the network as it is now, and prints its score."""
        ending = [
            'print(f"linear model {problem.score(linear):.3f}")',
            'print(f"network      {problem.score(net):.3f}")',
        ]
        return "\n".join(self._code + ending + [ROUNDING] * bool(self.history.loss))

    def notes(self) -> list[str]:
        """What was done to the user's file to get these points."""
        notes = [*self._names["table"].notes, *self.problem.notes]
        for feature in self.schema.used:
            if feature.note:
                notes.append(f'"{feature.name}": {feature.note}, drawn at the mean.')
        if self.problem.tested_on != "training":
            notes.append("Points with a dark edge are held out of training.")
        return list(filter(None, map(for_the_page, notes)))

    def _do(self, line: str) -> None:
        self._code.append(line)
        exec(line, self._names)

    def _read(self, seed: int) -> str:
        """Make the table, and return any more arguments that `prepare` needs."""
        settings = self.settings
        if settings["data"] == "file":
            how = "".join(
                f", {key}={settings['reading'][key]!r}"
                for key in ("encoding", "decimal", "dates", "header")
                if key in settings["reading"]
            )
            self._do(f"table = read_table({str(settings['file'])!r}{how})")
            chosen = [str(settings[key]) for key in ("x", "y", "target")]
            if len(set(chosen)) < 3:
                raise DataError("choose three different columns.")
            others = [c for c in self._names["table"].columns if c not in chosen]
            task = f", task={str(settings['task'])!r}" if settings["task"] else ""
            return f", {chosen[2]!r}{f', ignore={others!r}' * bool(others)}{task}"
        if settings["data"] == "drawn":
            points = [(float(x), float(y), int(c)) for x, y, c in settings["points"]]
            if not points or any(len(set(column)) < 2 for column in zip(*points)):
                raise DataError("place points of both classes, spread across and up.")
            rows = repr(points)
        else:
            noise = float(settings["noise"])
            rows = f"points({str(settings['data'])!r}, 200, noise={noise}, seed={seed})"
        self._do(f"table = Table(['x', 'y', 'class'], {rows})")
        return ""

    def _check_drawable(self) -> None:
        is_file = self.settings["data"] == "file"
        axes = [self.settings["x"], self.settings["y"]] if is_file else ["x", "y"]
        for feature in self.schema.features:
            if feature.name in axes and feature.kind not in ("number", "date"):
                holds = "labels" if feature.labels else feature.note
                raise DataError(
                    f'"{feature.name}" is no axis ({holds}). Choose another.'
                )
        if len(self.schema.target.labels) > MOST_CLASSES:
            raise DataError(
                f"the playground draws up to {MOST_CLASSES} classes. Choose another "
                "Target."
            )
