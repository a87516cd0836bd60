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

from purenn.data.cells import fold, is_gap, is_value
from purenn.data.features import Feature
from purenn.data.idx import Images
from purenn.data.table import Table
from purenn.errors import DataError, count, quoted, suggestion
from purenn.learn.scores import r2
from purenn.linalg import Matrix


class Schema(NamedTuple):
    """The handling of every column. The target is a number or a category too.

    >>> Schema([Feature("id", "ignored")], Feature("price", "number")).used
    []
    """

    features: list[Feature]
    target: Feature
    target_at: int = 0  # The target's position among the training table's columns.
    image: tuple[int, ...] = ()  # Height and width, if the inputs are pixels.
    has_header: bool = True  # If not, the training table's columns went by 1, 2, ...

    @property
    def used(self) -> list[Feature]:
        """The features that make inputs, in the order of the network's inputs."""
        return [feature for feature in self.features if feature.width]

    @property
    def owners(self) -> list[Feature]:
        """For each of the network's inputs, the feature that makes it."""
        return [feature for feature in self.features for _ in range(feature.width)]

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
        """These values of the target as one column: standardized, or class numbers."""
        if numbers := {label: float(i) for i, label in enumerate(self.target.labels)}:
            column = [numbers[value] for value in values]
        else:
            [column] = self.target.inputs(values)
        return Matrix.unchecked(column, (len(column), 1))

    def answers(self, outputs: Matrix) -> list[Any]:
        """The network's outputs as labels, or as numbers in the target's own units."""
        target = self.target
        if not target.labels:
            return [y * target.scale + target.mean for y in outputs.entries]
        return [target.labels[i] for i in self.probabilities(outputs).argmax(axis=1)]

    def score(self, given: Sequence[Any], actual: Sequence[Any]) -> float:
        """Accuracy for classes, and R squared for a number."""
        if self.target.labels:
            return float(sum(a == b for a, b in zip(given, actual)) / len(actual))
        return r2(given, actual)

    def input_names(self) -> list[str]:
        """A name for each of the network's inputs.

        >>> from purenn import prepare, read_table
        >>> prepare(read_table("penguins")).schema.input_names()[2:4]
        ['island: Torgersen', 'bill_length_mm']
        """
        names = []
        for feature in self.used:
            name, is_clock = feature.name, 0 <= feature.low < feature.high < 5
            if feature.kind == "date":
                name += " (days)" if is_clock else " (days since 1970)"
            labels = [f"{name}: {'empty' if c == '' else c}" for c in feature.labels]
            names += labels or [name]
        return names or ["pixel 1", "pixel 2"]

    def probabilities(self, outputs: Matrix) -> Matrix:
        """A column for each class. A sigmoid gives the second of two."""
        if self.output == "sigmoid":
            return Matrix([[1 - p, p] for p in outputs.entries])
        return outputs

    def check_images(self, images: Images) -> None:
        """Refuse images of another size than the model's."""
        if images.shape[1:] != self.image:
            given, own = ("x".join(map(str, s)) for s in (images.shape[1:], self.image))
            raise DataError(f"the model takes images of {own} pixels, not of {given}.")

    def is_header(self, cells: Sequence[str], is_first: bool) -> bool:
        """Does this row name all used columns?

        A first row need only name half of them, or hold no data. `align` can then say
        which columns are missing.
        """
        found, columns = set(map(fold, cells)) - {""}, [*self.features, self.target]
        names = {fold(feature.name) for feature in self.used}
        labels = {fold(label) for feature in columns for label in feature.labels}
        data = {c for c in found if c in labels or is_value(c) or is_gap(c)}
        has_half = 2 * len(names & (found - data)) >= len(names)
        is_likely = has_half or (not data and all(cells[1:]))
        return self.has_header and (names <= found or (is_first and is_likely))

    def align(self, table: Table) -> Table:
        """The table, once it is clear that it has every column that is used.

        Columns are found by name. With no header, they go by their order. So they do
        if they are numbered from 0, as pandas has it, and the model's from 1.
        """
        is_from_0 = "0" in table and all(map(str.isdigit, table.columns))
        if not table.has_header or (is_from_0 and not self.has_header):
            return self._by_order(table)
        if missing := [f.name for f in self.used if f.name not in table]:
            ours = {fold(feature.name) for feature in [*self.features, self.target]}
            others = [name for name in table.columns if fold(name) not in ours]
            hint = suggestion(missing[0], others)
            if others == table.columns and table.from_file:
                hint = "Did you use other names? With no header, pass --header no."
            raise DataError(
                f"{table.source} lacks {len(missing)} of the model's columns: "
                f"{', '.join(map(quoted, missing[:20]))}."
                + (f" {hint}" if hint.startswith("Did") else "")
            )
        return table

    def _by_order(self, table: Table) -> Table:
        """The table with the model's names, with or without the target's."""
        inputs = [feature.name for feature in self.features]
        whole = [*inputs[: self.target_at], self.target.name, *inputs[self.target_at :]]
        # An empty column keeps its place, unless the table is too wide with it.
        filled = [name for name in table.columns if set(table[name]) != {""}]
        end = table.columns.index(filled[-1]) + 1 if filled else 1
        trimmed = [table.columns[:n] for n in range(len(table.columns), end - 1, -1)]
        for columns in [*trimmed, filled]:
            for names in [whole, inputs, [feature.name for feature in self.used]]:
                if len(names) == len(columns):
                    return table.named(names, columns)
        hint = "" if table.from_file else " One row is written [[1, 2]]."
        raise DataError(
            f"{table.source} has no header and {count(len(table.columns), 'column')}, "
            f"but the model was trained on {len(inputs)} and the target.{hint}"
        )
