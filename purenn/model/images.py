"""Setting a problem whose inputs are images, and whose targets are their labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from purenn.data.idx import Images
from purenn.data.table import as_table
from purenn.errors import DataError
from purenn.linalg import Matrix
from purenn.model.problem import FEWEST_TO_SPLIT, Problem, read_target, split
from purenn.model.schema import Schema

Pair = tuple[Images, Sequence[Any]]


def from_images(training: Pair, test: Pair | None = None, seed: int = 0) -> Problem:
    """The problem for these images. With no test pair, they are split like a table.

    >>> problem = from_images((Images(bytes(range(120)), 2, 2), [0, 1, 2] * 10))
    >>> problem.schema.sizes, len(problem.x), len(problem.test_x)
    ((4, 3), 24, 6)
    """
    for images, labels in filter(None, [training, test]):
        if not isinstance(images, Images) or len(images) != len(labels):
            raise DataError("images need one label each, as the pair (images, labels).")
    x, rows = training[0], len(training[0])
    goal, y = read_target(
        as_table(training[1]).named(["label"]), "label", "classification"
    )
    schema = Schema([], goal, image=x.shape[1:])
    if test:
        test_y = goal.read(as_table(test[1]).named(["label"]))
        return Problem(schema, x, y, pixels(schema, test[0]), test_y, "test", rows, [])
    if rows < FEWEST_TO_SPLIT:
        return Problem(schema, x, y, x, y, "training", rows, [])
    parts = [(x.only(part), [y[i] for i in part]) for part in split(y, True, seed)]
    return Problem(schema, *parts[0], *parts[1], "held-out", rows, [])


def pixels(schema: Schema, data: Any) -> Images | Matrix:
    """The inputs for `Images`, or for rows of pixel values from 0 to 255.

    >>> from purenn.data.features import Feature
    >>> pixels(Schema([], Feature("label", "category"), image=(1, 2)), [[0, 255]])
    Matrix([[0.0, 1.0]])
    """
    if not isinstance(data, Images):
        return Matrix(data, "the list of images") / 255
    if data.shape[1:] != schema.image:
        sizes = ["x".join(map(str, shape)) for shape in (data.shape[1:], schema.image)]
        raise DataError(
            "these images are {} pixels, but the model takes {}.".format(*sizes)
        )
    return data
