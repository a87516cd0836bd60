"""One network on one set of data, from its first epoch on.

A run is set up by executing the very code that the page shows, so the two cannot
differ. Text enters that code only through `repr`, and numbers through `float`.
"""

from __future__ import annotations

from typing import Any

from purenn import DataError, DivergedError, History, Model, Network, train
from purenn.model.baseline import linear_model
from purenn.model.evaluation import Trial
from purenn.model.fitting import assemble

Settings = dict[str, Any]

MOST_CLASSES = 20


class Run:
    def __init__(self, settings: Settings, linear: Network | None) -> None:
        self.settings, self.history = settings, History()
        self._names: dict[str, Any] = {}
        self._code: list[str] = []
        self._phases: list[list[Any]] = []  # Rate, batch size, and for how many epochs.
        self.has_blown_up = False

        seed = int(settings["seed"])
        optimizer = "Adam" if settings["optimizer"] == "adam" else "SGD"
        readers = {"file": ["read_table"], "drawn": ["Table"]}
        imports = [optimizer, "Network", "prepare", "train"]
        imports += readers.get(settings["data"], ["Table", "points"])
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
        self.linear = linear or linear_model(problem, epochs, seed, lambda *_: None)
        self._watched = problem.watched()

    def train_one_epoch(self) -> None:
        rate, size = float(self.settings["rate"]), int(self.settings["batch"])
        self.optimizer.learning_rate = rate
        arguments = self.problem.x, self.t, self.schema.loss, self.optimizer, 1, size
        try:
            train(self.net, *arguments, history=self.history, watch=self._watched)
        except DivergedError:  # The network is back where this epoch began.
            self.has_blown_up = True
            return
        if not self._phases or self._phases[-1][:2] != [rate, size]:
            self._phases.append([rate, size, 0])
        self._phases[-1][2] += 1

    def model(self) -> Model:
        nets = {"network": self.net, "linear": self.linear}
        trial = Trial(self.problem, nets, self.history)
        return assemble(trial, [trial], range(len(self.problem.test_y)), advice={})

    def code(self) -> str:
        """The Python that gives the network as it is now."""
        lines = list(self._code)
        for rate, size, epochs in self._phases:
            lines += [
                f"optimizer.learning_rate = {rate}",
                f"train(net, problem.x, problem.t, {self.schema.loss!r}, optimizer,",
                f"      epochs={epochs}, batch_size={size})",
            ]
        return "\n".join(lines)

    def notes(self) -> list[str]:
        """What was done to the user's file to get these points."""
        notes = [*self._names["table"].notes, *self.problem.notes]
        for feature in self.schema.used:
            if feature.note:
                notes.append(f'"{feature.name}": {feature.note}, drawn at the mean.')
        if self.problem.tested_on != "training":
            notes.append("Points with a dark edge are held out of training.")
        return notes

    def _do(self, line: str) -> None:
        self._code.append(line)
        exec(line, self._names)

    def _read(self, seed: int) -> str:
        """Make the table, and return any more arguments that `prepare` needs."""
        settings = self.settings
        if settings["data"] == "file":
            self._do(f"table = read_table({str(settings['file'])!r})")
            chosen = [str(settings[key]) for key in ("x", "y", "target")]
            if len(set(chosen)) < 3:
                raise DataError("choose three different columns.")
            others = [c for c in self._names["table"].columns if c not in chosen]
            return f", {chosen[2]!r}" + (f", ignore={others!r}" if others else "")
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
        for feature in self.schema.features:
            if feature.note != "as asked" and feature.kind not in ("number", "date"):
                holds = "labels" if feature.labels else feature.note
                raise DataError(
                    f'"{feature.name}" is no axis ({holds}). Choose another.'
                )
        if len(self.schema.target.labels) > MOST_CLASSES:
            raise DataError(f"the playground draws up to {MOST_CLASSES} classes.")
