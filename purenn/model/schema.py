"""A model's two edges: from the user's rows to inputs, and from outputs to answers.

>>> fits = Feature("fits", "category", labels=("no", "yes"))
>>> schema = Schema([Feature("size", "number")], target=fits)
>>> schema.task, schema.output
('classification', 'sigmoid')
>>> schema.answers(Matrix([[0.9], [0.2]]))
['yes', 'no']
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from purenn.data.features import Feature
from purenn.data.table import Table
from purenn.errors import DataError, count, quoted, suggestion
from purenn.linalg import Matrix


class Schema(NamedTuple):
    """The handling of every column. The target is a number or a category too.

    >>> Schema([Feature("id", "ignored")], Feature("price", "number")).used
    []
    """

    features: list[Feature]
    target: Feature
    target_at: int = 0  # The target's position among the training table's columns.
    image: tuple[int, ...] = ()  # Height and width, if pixels take the columns' place.
    has_header: bool = True  # If not, the training table's columns went by 1, 2, ...

    @property
    def used(self) -> list[Feature]:
        """The features that make inputs, in the order of the network's inputs."""
        return [feature for feature in self.features if feature.width]

    @property
    def sizes(self) -> tuple[int, int]:
        """How many inputs and how many outputs the network has."""
        outputs = len(self.target.labels) if self.output == "softmax" else 1
        widths = sum(feature.width for feature in self.features)
        return math.prod(self.image) if self.image else widths, outputs

    @property
    def task(self) -> str:
        """Either "classification" or "regression"."""
        return "classification" if self.target.labels else "regression"

    @property
    def output(self) -> str:
        """The output activation: for a number, for yes or no, or for more classes."""
        return {0: "identity", 2: "sigmoid"}.get(len(self.target.labels), "softmax")

    @property
    def loss(self) -> str:
        """The loss that goes with the output activation."""
        losses = {"identity": "mse", "sigmoid": "binary_cross_entropy"}
        return losses.get(self.output, "cross_entropy")

    def targets(self, values: Sequence[Any]) -> Matrix:
        """What the network should put out for these values of the target column."""
        columns = self.target.inputs(values)
        return Matrix(columns[1:] if self.output == "sigmoid" else columns).T

    def answers(self, outputs: Matrix) -> list[Any]:
        """The network's outputs as labels, or as numbers in the target's own units."""
        target = self.target
        if not target.labels:
            return [y * target.scale + target.mean for y in outputs.entries]
        return [target.labels[row.argmax()] for row in self.probabilities(outputs)]

    def values(self, outputs: Matrix) -> list[Any]:
        """The answers in the form that `Feature.read` gives, to compare with it."""
        keys = dict(zip(self.target.labels, self.target.keys))
        return [keys.get(answer, answer) for answer in self.answers(outputs)]

    def probabilities(self, outputs: Matrix) -> Matrix:
        """A column for each class. A sigmoid gives the second of two."""
        if self.output == "sigmoid":
            return Matrix([[1 - p, p] for p in outputs.entries])
        return outputs

    def align(self, table: Table) -> Table:
        """The table, once it is clear that it has every column that is used.

        Columns are found by name. With no header, they go by their order. So they do
        if they are numbered from 0, as pandas has it, and the model's from 1.
        """
        is_from_0 = "0" in table and all(map(str.isdigit, table.columns))
        if not table.has_header or (is_from_0 and not self.has_header):
            inputs = [feature.name for feature in self.features]
            whole = [
                *inputs[: self.target_at],
                self.target.name,
                *inputs[self.target_at :],
            ]
            for names in [whole, inputs, [feature.name for feature in self.used]]:
                if len(names) == len(table.columns):
                    return table.named(names)
            raise DataError(
                f"{table.source} has no header and "
                f"{count(len(table.columns), 'column')}, but the model"
                f" was trained on {len(inputs)} and the target."
                + " One row is written [[1, 2]]."
                * (not table.from_file)
            )
        missing = [feature.name for feature in self.used if feature.name not in table]
        if missing:
            known = {
                table.name(f.name)
                for f in [*self.features, self.target]
                if f.name in table
            }
            hint = suggestion(missing[0], set(table.columns) - known)
            if not known and table.from_file:
                hint = "Did you leave out the header? Then pass --header no."
            raise DataError(
                f"{table.source} lacks {len(missing)} of the model's columns: "
                f"{', '.join(map(quoted, missing[:20]))}."
                + (f" {hint}" if hint.startswith("Did") else "")
            )
        return table
