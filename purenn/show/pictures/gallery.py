"""The pictures that suit a fitted model, drawn from its test rows."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any, Callable

from purenn.errors import count
from purenn.fitting.model import Model
from purenn.fitting.schema import Schema
from purenn.fitting.scoring import Outcome
from purenn.learn.samples import output_pieces
from purenn.linalg import Matrix
from purenn.nn.network import Network
from purenn.show.pictures import charts, grids, maps, spaces
from purenn.show.pictures.diagram import MOST_LAYERS, diagram
from purenn.show.pictures.svg import Picture

MOST_POINTS = 300  # More would hide each other, and swell the page.


def gallery(model: Model) -> dict[str, Callable[[], Picture]]:
    """A way to make each picture, by its kind. A loaded model has no rows to show.

    >>> from purenn import fit
    >>> list(gallery(fit("moons", epochs=2)))
    ['regions', 'hidden', 'confusion', 'loss', 'network']
    """
    schema, outcome = model.schema, model.outcome
    pictures: dict[str, Callable[[], Picture]] = {}
    if outcome:
        view = _View(model, outcome)
        numbers = [f for f in schema.used if not f.labels]
        is_plane = len(numbers) == schema.sizes[0]
        if schema.target.labels:
            if is_plane and len(numbers) == 2:
                pictures["regions"] = view.regions
            pictures |= {"hidden": view.hidden, "confusion": view.confusion}
        else:
            if is_plane and len(numbers) == 1:
                pictures["fit"] = view.fit
            pictures |= {"predictions": view.predictions, "hidden": view.hidden}
        if schema.image:
            pictures["images"] = view.images
            if schema.target.labels:
                pictures["mistakes"] = view.mistakes
        if maps.takes_images(model.network):
            del pictures["hidden"]
            pictures["maps"] = partial(maps.feature_maps, model.network, view.x[:1])
        if len(outcome.trials[0].history.loss) > 1:
            pictures["loss"] = view.loss
    if maps.takes_images(model.network):
        pictures["filters"] = partial(maps.filters, model.network)
        pictures["network"] = partial(diagram, model.network)
    elif schema.image:
        pictures["units"] = partial(_units, model)
    elif sum(bool(layer.affine()) for layer in model.network.layers) <= MOST_LAYERS:
        labels = schema.target.labels
        ends = labels[1:] if len(labels) == 2 else labels or [schema.target.name]
        pictures["network"] = partial(
            diagram, model.network, None, _input_names(schema), ends
        )
    return pictures


def _input_names(schema: Schema) -> list[str]:
    """The inputs' names. A date needs no unit, since a picture shows it as a date."""
    names = schema.input_names()
    for i, feature in enumerate(schema.owners):
        if feature.kind == "date":
            names[i] = feature.name
    return names


def _remark(picture: Picture, text: str) -> None:
    """Say something both in the picture and in its text alternative."""
    picture.note(text)
    picture.description += f" {text}"


class _View:
    """A sample of the test rows, in the network's terms and in the user's."""

    def __init__(self, model: Model, outcome: Outcome) -> None:
        self.model, self.outcome, self.schema = model, outcome, model.schema
        self.actual = outcome.problem.test_y
        total = len(self.actual)
        self.rows = sorted(Random(0).sample(range(total), min(total, MOST_POINTS)))
        self.x = outcome.problem.test_x.take_rows(self.rows)
        self.nets = {"linear model": model.linear, "network": model.network}
        # One-hot inputs are not scaled.
        used = self.schema.owners
        self.mean, self.scale = (
            [f.mean for f in used] or 0,
            [f.scale for f in used] or 1,
        )

    def cloud(self) -> spaces.Cloud:
        target, y = self.schema.target, [self.actual[i] for i in self.rows]
        labels: list[Any] = list(target.labels)
        if labels:
            keys = {key: i for i, key in enumerate(target.labels)}
            groups = [keys.get(key, len(keys)) for key in y]
            labels += ["a class not seen in training"] * (len(keys) in groups)
        else:
            low, high = (sorted(y)[len(y) * k // 3] for k in (1, 2))
            groups = [(value >= low) + (value >= high) for value in y]
            labels = [
                f"{target.name} below {low:.4g}",
                "between",
                f"{high:.4g} or more",
            ]
        points = self.x * self.scale + self.mean
        dates = [feature.name for feature in self.schema.used if feature.kind == "date"]
        return spaces.Cloud(points, _input_names(self.schema), groups, labels, dates)

    def _of_sample(self, picture: Picture) -> Picture:
        """The picture of the points, which says so if they are not all the rows."""
        shown, total = len(self.rows), len(self.actual)
        if shown < total:
            _remark(
                picture,
                f"These are {shown} of the {total:,} test rows, picked at random.",
            )
        return picture

    def _on_grid(self, answer: Callable[[Matrix], Any]) -> dict[str, Any]:
        def run(net: Network, grid: Matrix) -> Any:
            pieces = output_pieces(net, (grid - self.mean) / self.scale)
            return answer(Matrix([row for y in pieces for row in y.rows()]))

        return {name: partial(run, net) for name, net in self.nets.items() if net}

    def regions(self) -> Picture:
        def groups(y: Matrix) -> Sequence[int]:
            return [row.argmax() for row in self.schema.probabilities(y)]

        return self._of_sample(spaces.regions(self.cloud(), self._on_grid(groups)))

    def fit(self) -> Picture:
        cloud = self.cloud()
        points = list(zip(cloud.points.entries, (self.actual[i] for i in self.rows)))
        names = [cloud.names[0], self.schema.target.name]
        curves = self._on_grid(self.schema.answers)
        picture = charts.fitted_curves(curves, points, names, bool(cloud.dates))
        return self._of_sample(picture)

    def loss(self) -> Picture:
        problem, _, history = self.outcome.trials[0]
        picture, folds = charts.loss_curves(history), len(self.outcome.trials)
        if history is not self.outcome.history:
            run = (
                f"the first of {folds} folds"
                if folds > 1
                else "the run that was tested"
            )
            epochs = count(len(self.outcome.history.loss), "epoch")
            _remark(
                picture, f"This is {run}. The final model is another run, of {epochs}."
            )
        if watched := problem.watched():
            some, all_rows = len(watched[0]), len(problem.test_y)
            rows = f"{some} of the {all_rows:,}" if some < all_rows else f"all {some}"
            _remark(picture, f"The held-out loss is that of {rows} held-out rows.")
        return picture

    def hidden(self) -> Picture:
        net, has_border = self.model.network, bool(self.schema.target.labels)
        return self._of_sample(
            spaces.hidden_space(net, self.x, self.cloud(), has_border)
        )

    def confusion(self) -> Picture:
        counts = Matrix(self.outcome.confusion())
        return grids.confusion_grid(counts, self.schema.target.labels)

    def predictions(self) -> Picture:
        answers = {
            name: [self.outcome.answers[name.split()[0]][i] for i in self.rows]
            for name, net in self.nets.items()
            if net
        }
        actual = [self.actual[i] for i in self.rows]
        picture = charts.against_actual(answers, actual, self.schema.target.name)
        return self._of_sample(picture)

    def images(self) -> Picture:
        shown = [
            (str(self.actual[i]), row) for i, row in zip(self.rows[:16], self.x.rows())
        ]
        key = "Each is shown with its actual target."
        return grids.tiles("Some of the images", key, shown, self.schema.image[1])

    def mistakes(self) -> Picture:
        answers, images = self.outcome.answers["network"], self.outcome.problem.test_x
        wrong = [i for i, answer in enumerate(answers) if answer != self.actual[i]]

        def sureness(i: int) -> float:
            y = self.model.network(images.take_rows([i]))
            return max(self.schema.probabilities(y).entries)

        worst = [
            (f"{self.actual[i]} as {answers[i]}", images.take_rows([i]).entries)
            for i in heapq.nlargest(16, wrong, key=sureness)
        ]
        key = "The wrong answers it was surest of: the actual class, then its answer."
        return grids.tiles(
            "The worst mistakes",
            key if wrong else "There were none.",
            worst,
            self.schema.image[1],
            len(wrong),
        )


def _units(model: Model) -> Picture:
    columns = model.network.weights()["W1"].T.rows()
    units = [(f"unit {j}", column) for j, column in enumerate(columns, 1)]
    key = "Each unit's weights. Ink on blue raises its sum, and on orange lowers it."
    return grids.tiles(
        "What each hidden unit looks for", key, units, model.schema.image[1]
    )
