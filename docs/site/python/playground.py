"""The playground's Python side. The page sends settings, and draws what comes back.

A run is set up by executing the very code that the page shows, so the two cannot
differ. Text enters that code only through `repr`, and numbers through `float`.
"""

from __future__ import annotations

import os
import tempfile
import time
from typing import Any

from purenn import (
    DataError,
    DivergedError,
    History,
    Matrix,
    PurennError,
    batches,
    explain,
    read_table,
    train,
)
from purenn.data.cells import label_key
from purenn.data.columns import kind_of
from purenn.errors import count
from purenn.model import summary
from purenn.model.baseline import linear_model
from purenn.model.watching import Watch
from purenn.nn.backpropagation import forward
from purenn.show.spaces import Cloud, view_of_hidden
from purenn.show.svg import COLOURS

Settings = dict[str, Any]

MOST_ROWS, MOST_CLASSES, MOST_POINTS = 5_000, 20, 300
GRID, UNIT_GRID = 36, 12  # Cells along a side of a map, and of a unit's picture.
SECONDS_A_FRAME = 0.06
DATA_SETTINGS = ["data", "noise", "points", "uploads", "x", "y", "target", "seed"]
NETWORK_SETTINGS = ["hidden", "activation", "optimizer", "resets"]

os.chdir(tempfile.mkdtemp())  # The user's file is kept here, in the page's memory.
run: Run | None = None


def open_table(name: str, data: list[int]) -> dict[str, Any]:
    """Keep the user's file, and say which of its columns can be drawn."""
    name = "./" + os.path.basename(name)
    with open(name, "wb") as file:
        file.write(bytes(data))
    table = read_table(name)
    if len(table) > MOST_ROWS:
        raise DataError(
            f"{name} has {len(table):,} rows. The playground takes {MOST_ROWS:,}."
        )
    numbers = [
        c for c in table.columns if kind_of(table, c) != "text" and c != "(row names)"
    ]
    inputs = [c for c in numbers if c != table.columns[-1]]
    if len(numbers) < 2 or len(table.columns) < 3:
        raise DataError(f"{name} needs two columns of numbers to draw, and a target.")
    x, y = (inputs if len(inputs) > 1 else numbers)[:2]
    target = [c for c in table.columns if c not in (x, y)][-1]
    chosen = {"file": name, "x": x, "y": y, "target": target}
    return {"columns": table.columns, "numbers": numbers, "chosen": chosen}


def frame(settings: Settings, action: str) -> dict[str, Any]:
    """Take up the settings, "run", "step" or only "show", and return the scene."""
    global run
    if run is None or _differ(run.settings, settings, DATA_SETTINGS + NETWORK_SETTINGS):
        old, run = run, None
        is_same_data = old and not _differ(old.settings, settings, DATA_SETTINGS)
        run = Run(settings, old.linear if is_same_data else None)
    run.settings, end = settings, time.monotonic() + SECONDS_A_FRAME
    # The first epochs, where most happens, get a frame each.
    for _ in range(
        {"show": 0, "step": 1}.get(action, 1 + len(run.history.loss) // 100)
    ):
        run.train_one_epoch()
        if time.monotonic() > end:
            break
    return run.scene(is_running=action == "run")


def model_file() -> str:
    """The text of the model file."""
    run.model().save("model.json.tmp")
    with open("model.json.tmp", encoding="utf-8") as file:
        return file.read()


def _differ(a: Settings, b: Settings, keys: list[str]) -> bool:
    return any(a.get(key) != b.get(key) for key in keys)


class Run:
    """One network on one set of data, from its first epoch on."""

    def __init__(self, settings: Settings, linear: Any) -> None:
        self.settings, self.history, self.names = settings, History(), {}
        self.code: list[str] = []
        self.phases: list[list[Any]] = []  # Rate, batch size, and for how many epochs.
        self.blew_up, self.findings, self.diagnosed_at = "", [], 0.0
        seed, optimizer = (
            int(settings["seed"]),
            "Adam" if settings["optimizer"] == "adam" else "SGD",
        )
        reader = {"file": "read_table", "drawn": "Table"}.get(
            settings["data"], "Table, points"
        )
        imports = sorted(
            [optimizer, "Network", "prepare", "train", *reader.split(", ")]
        )
        self._do(f"from purenn import {', '.join(imports)}\n")
        self._prepare(seed)
        self.problem = problem = self.names["problem"]
        self.schema = schema = problem.schema
        sizes = [2, *map(int, settings["hidden"]), schema.sizes[1]]
        activation = str(settings["activation"])
        self._do(
            f"net = Network.random({sizes}, {activation!r}, {schema.output!r}, "
            f"seed={seed})"
        )
        self._do(f"optimizer = {optimizer}()")
        self.net, self.optimizer, self.t = (
            self.names["net"],
            self.names["optimizer"],
            problem.t,
        )
        self.linear = linear or linear_model(
            problem, max(2, 5_000 // len(problem.x)), seed, lambda *_: None
        )
        self.watch = Watch(problem, self.net, lambda *_: None)
        self._lay_out()

    def _do(self, line: str) -> None:
        self.code.append(line)
        exec(line, self.names)

    def _prepare(self, seed: int) -> None:
        settings, options = self.settings, ""
        if settings["data"] == "file":
            self._do(f"table = read_table({str(settings['file'])!r})")
            chosen = [str(settings[key]) for key in ("x", "y", "target")]
            if len(set(chosen)) < 3:
                raise DataError("choose three different columns.")
            others = [c for c in self.names["table"].columns if c not in chosen]
            options = f", {chosen[2]!r}" + f", ignore={others!r}" * bool(others)
        elif settings["data"] == "drawn":
            rows = [(float(x), float(y), int(c)) for x, y, c in settings["points"]]
            if min(len(set(column)) for column in [*zip(*rows)] or [[]]) < 2:
                raise DataError("place points of both classes, spread across and up.")
            self._do(f"table = Table(['x', 'y', 'class'], {rows})")
        else:
            shape = f"{str(settings['data'])!r}, 200, noise={float(settings['noise'])}"
            self._do(
                f"table = Table(['x', 'y', 'class'], points({shape}, seed={seed}))"
            )
        self._do(f"problem = prepare(table{options}, seed={seed})")
        schema = self.names["problem"].schema
        for feature in schema.features:
            if feature.note != "as asked" and feature.kind not in ("number", "date"):
                raise DataError(
                    f'"{feature.name}" cannot be an axis: {feature.note or "labels"}.'
                )
        if len(schema.target.labels) > MOST_CLASSES:
            raise DataError(f"the playground draws up to {MOST_CLASSES} classes.")

    def _lay_out(self) -> None:
        """Work out once what training does not change: the points, axes and grids."""
        problem, used = self.problem, self.schema.used
        parts = [(problem.x, problem.y, False), (problem.test_x, problem.test_y, True)]
        rows = [
            (x, y, is_held_out)
            for xs, ys, is_held_out in parts[: 1 + (problem.tested_on != "training")]
            for x, y in zip(xs, ys)
        ]
        x, y, self.held_out = zip(*rows[:: len(rows) // MOST_POINTS + 1])
        self.x, target = Matrix(x), self.schema.target
        keys = [label_key(label) for label in target.labels]
        groups = [keys.index(v) if keys else int(v > target.mean) for v in y]
        labels = list(map(str, target.labels)) or [
            f"{side} {target.mean:.4g}" for side in ("below", "above")
        ]
        mean, scale = [f.mean for f in used], [f.scale for f in used]
        # The network takes the columns in the file's order, the page in the user's.
        turn = (
            -1
            if self.settings["data"] == "file" and used[0].name != self.settings["x"]
            else 1
        )
        points = (self.x * scale + mean)[:, ::turn]
        self.cloud = Cloud(points, [f.name for f in used][::turn], groups, labels)
        self.axes = self.cloud.scales()
        if self.settings["data"] == "drawn":
            self.axes = [axis._replace(low=-1, high=1) for axis in self.axes]

        def grid(n: int) -> Matrix:
            across, up = (axis.steps(n) for axis in self.axes)
            return (
                Matrix([[a, b][::turn] for b in up[::-1] for a in across]) - mean
            ) / scale

        self.grid, self.unit_grid = grid(GRID), grid(UNIT_GRID)
        self.linear_map = self._map(self.linear)

    def train_one_epoch(self) -> None:
        if self.blew_up:
            raise DivergedError(self.blew_up)
        rate, size = float(self.settings["rate"]), int(self.settings["batch"])
        self.optimizer.learning_rate = rate
        try:
            train(
                self.net,
                self.problem.x,
                self.t,
                self.schema.loss,
                self.optimizer,
                1,
                size,
                history=self.history,
            )
        except DivergedError:
            self.blew_up = "the loss blew up. Lower the learning rate, and press Reset."
            raise DivergedError(self.blew_up) from None
        if not self.phases or self.phases[-1][:2] != [rate, size]:
            self.phases.append([rate, size, 0])
        self.phases[-1][2] += 1
        self.watch(len(self.history.loss), 0)

    def model(self) -> Any:
        return self.watch.model(self.history, self.linear, ran_out=True)

    def scene(self, is_running: bool) -> dict[str, Any]:
        # Scores and findings take a while, so a running network gets them now and then.
        if not is_running or time.monotonic() > self.diagnosed_at + 0.7:
            self.outcome, self.diagnosed_at = self.model().outcome, time.monotonic()
        is_stalled = self.history.stalled_for >= 20 or (self.phases and not is_running)
        hidden = forward(self.net.layers[:-2], self.x)[-1]
        last = self.net.layers[-2]
        moved = view_of_hidden(self.cloud, hidden, last)
        border = None
        if self.schema.output == "sigmoid":  # Where a*x + b*y + c = 0.
            border = (
                [*last.weights.entries, last.bias[0]] if last.inputs == 2 else [1, 0, 0]
            )
        stride = len(self.history.loss) // 200 + 1
        layers = forward(self.net.layers[:-2], self.unit_grid)[2::2]
        return {
            "epoch": len(self.history.loss),
            "colours": COLOURS,
            "labels": self.cloud.labels,
            "groups": self.cloud.groups,
            "heldOut": self.held_out,
            "input": {"axes": self.axes, "points": self.cloud.points.rows()},
            "hidden": {
                "axes": moved.scales(),
                "points": moved.points.rows(),
                "border": border,
            },
            "linearMap": self.linear_map,
            "networkMap": self._map(self.net),
            "units": [[_shades(unit) for unit in layer.T.rows()] for layer in layers],
            "loss": [self.history.loss[::stride], self.watch.losses[::stride]],
            "scores": summary.scores(self.outcome, self.net),
            "testedOn": summary.tested_on(self.outcome),
            "findings": [str(f) for f in self.outcome.findings if is_stalled],
            "code": self._code(),
            "worksheet": "" if is_running else self._worksheet(),
        }

    def _map(self, net: Any) -> list[tuple[int, float]]:
        """For each cell, the group that it is given to, and how surely, from 0 to 1."""
        y = net(self.grid)
        if not self.schema.target.labels:
            return [(int(v > 0), round(min(1, abs(v) / 2), 2)) for v in y.entries]
        even = 1 / len(self.cloud.labels)
        rows = self.schema.probabilities(y).rows()
        return [(p.index(max(p)), round((max(p) - even) / (1 - even), 2)) for p in rows]

    def _code(self) -> str:
        lines = list(self.code)
        for rate, size, epochs in self.phases:
            lines += [
                f"optimizer.learning_rate = {rate}",
                f"train(net, problem.x, problem.t, {self.schema.loss!r}, optimizer,",
                f"      epochs={epochs}, batch_size={size})",
            ]
        return "\n".join(lines)

    def _worksheet(self) -> str:
        size = int(self.settings["batch"])
        x, t = next(batches(self.problem.x, self.t, size, self.optimizer.steps))
        try:
            sheet = explain(
                self.net, x[0], t[0], self.schema.loss, float(self.settings["rate"])
            )
        except PurennError as error:
            return f"There is no worksheet: {error}"
        if size == 1 and self.settings["optimizer"] == "sgd":
            return f"This is the next step. Its inputs are standardized.\n\n{sheet}"
        return (
            f"The next batch has {count(len(x), 'row')}. This is a step of SGD on the "
            "first,\nstandardized. With SGD and batch size 1, it is the next step "
            f"exactly.\n\n{sheet}"
        )


def _shades(values: Any) -> list[tuple[int, float]]:
    largest = max(map(abs, values)) or 1
    return [(int(v < 0), round(abs(v) / largest, 2)) for v in values]
