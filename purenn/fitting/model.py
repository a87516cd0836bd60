"""A trained model: a network together with the handling of the user's columns."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from typing import Any

from purenn.data import pixels
from purenn.data.features import encode
from purenn.data.files import Path
from purenn.data.idx import Images
from purenn.data.reading import table_from
from purenn.data.table import Table
from purenn.errors import DataError, PurennError
from purenn.fitting import column_effects, model_files
from purenn.fitting.baseline import is_solvable
from purenn.fitting.schema import Schema
from purenn.fitting.scoring import Outcome
from purenn.fitting.to_python import python_source
from purenn.learn.samples import Samples, output_pieces
from purenn.linalg import Matrix
from purenn.nn.network import Network
from purenn.storage.replacing import check_writable, write_sealed, write_text
from purenn.storage.to_safetensors import safetensors_bytes


class Model:
    """What `fit` and `load` return. Printing it shows the scores and the verdict.

    Its methods take `data` as a table, its path, or a list of rows or dicts.

    Args:
        schema: How columns become inputs, and outputs become answers.
        network: The trained `Network`.
        linear: The linear model that it was compared with, as a network of one layer.
        scores: The results, as the dict that `purenn train --json` prints.
        summary: The text that printing shows.
        outcome: The test rows and their answers. A loaded model has none.

    >>> from purenn import fit
    >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
    >>> model, model.scores["verdict"]
    (<Model of "target": accuracy 1.000>, 'network')
    """

    def __init__(
        self,
        schema: Schema,
        network: Network,
        linear: Network | None,
        scores: dict[str, Any],
        summary: str,
        outcome: Outcome | None = None,
    ) -> None:
        self.schema, self.network, self.linear = schema, network, linear
        self.scores, self.summary = scores, summary
        self.outcome = outcome  # It holds the user's rows, so it is never saved.
        self.sources: list[str] = []  # Its training files, never to be overwritten.

    def predict(self, data: Any) -> list[Any]:
        """A label or a number for each row of a table, or of a list of rows or dicts.

        A row in which every cell is empty gets None.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.predict([[1, 0], [1, 1]])
        ['yes', 'no']
        """
        return [answer for answer, _ in self.each_row(data)]

    def probabilities(self, data: Any) -> list[dict[Any, float] | None]:
        """For each row, the probability of each class.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.probabilities([[1, 0]])[0]["yes"] > 0.99
        True
        """
        if not self.schema.target.labels:
            raise PurennError("this model predicts a number, so it has no classes.")
        labels = self.schema.target.labels
        return [dict(zip(labels, p)) or None for _, p in self.each_row(data)]

    def coefficients(self) -> dict[str, Any]:
        """The linear model's coefficients, by column name and in the user's units.

        For two classes they are log-odds of the second, and for more there is a dict
        for each class. A label's coefficient compares it with its column's first.

        >>> from purenn import fit
        >>> fit({"hours": [1, 2, 3], "pay": [25, 45, 65]}).coefficients()
        {'hours': 20.0, '(intercept)': 5.0}
        """
        if self.schema.image or not self.linear:
            raise PurennError("only a finished model of a table has coefficients.")
        rows = self.scores.get("rows", 0)  # A version 1 file lists no coefficients.
        if "coefficients" not in self.scores and not is_solvable(self.schema, rows):
            raise PurennError(
                "the linear model is too large to solve exactly, so its coefficients "
                "have not converged. Fit fewer columns, or use importance()."
            )
        return column_effects.coefficients(self.schema, self.linear)

    def importance(self) -> dict[str, dict[str, float]]:
        """How far each model's score falls when a column of the test rows is shuffled.

        >>> from purenn import fit
        >>> falls = fit("iris", folds=1).importance()
        >>> sorted(list(falls)[:2])
        ['petal_length', 'petal_width']
        """
        if self.schema.image:
            raise PurennError("importance is for a table's columns, not for pixels.")
        if not self.outcome:
            raise PurennError("importance needs test rows, which a loaded model lacks.")
        return column_effects.importance(self.outcome.trials)

    def inputs(self, data: Any) -> Matrix:
        """The rows as the network takes them: standardized and one-hot.

        >>> from purenn import fit
        >>> fit([[10], [30]], ["low", "high"]).inputs([[20], [40]]).T
        Matrix([[0.0, 2.0]])
        """
        x = self._read(data)[0]
        return x.take_rows(range(len(x)))

    def outputs(self, data: Any) -> Matrix:
        """The network's own outputs, before they are put in the user's terms.

        >>> from purenn import fit
        >>> fit([[10], [30]], ["low", "high"]).outputs([[10], [30]]).T.map(round)
        Matrix([[1, 0]])
        """
        return Matrix([row for y in self._run(self._read(data)[0]) for row in y.rows()])

    def _read(self, data: Any) -> tuple[Samples, set[int]]:
        """The inputs, and the numbers of the rows that are empty."""
        schema, used = self.schema, self.schema.used
        if isinstance(data, Images) and not used:
            schema.check_images(data)
            return Images(data.pixels, data.shape[1], data.shape[2]), set()
        if not used:
            return Matrix(data, "the list of images") / 255, set()
        if getattr(data, "ndim", 0) == 1 and used[0].name in getattr(data, "index", ()):
            data = data.to_dict()  # One row of a pandas frame.
        table = schema.align(table_from(data, schema.is_header))
        empty = _empty_rows(table)
        if schema.image and (x := pixels.as_images(table, [f.name for f in used])):
            x.brightest = used[0].scale
            return x, empty
        return encode(used, [feature.read(table) for feature in used]), empty

    def _run(self, x: Samples) -> Iterator[Matrix]:
        """The outputs, a few rows at a time to spare memory."""
        done = 0
        for y in output_pieces(self.network, x):
            for i, total in enumerate(y.sum(axis=1), done + 1):
                if not math.isfinite(total * self.schema.target.scale):
                    raise DataError(f"row {i} is too far out of range to compute with.")
            done += len(y)
            yield y

    def each_row(self, data: Any) -> Iterator[tuple[Any, Any]]:
        """Each row's answer and its probabilities, in turn, which spares memory."""
        (x, empty), schema = self._read(data), self.schema
        pairs = (
            pair
            for y in self._run(x)
            for pair in zip(schema.answers(y), schema.probabilities(y).rows())
        )
        return ((None, ()) if i in empty else pair for i, pair in enumerate(pairs))

    def save(self, path: Path, force: bool = False) -> None:
        """Write the model as one JSON file. If that fails, an old file stays whole.

        Args:
            path: The file's path.
            force: Replace the file even if it is not a purenn model.

        >>> import tempfile
        >>> from purenn import fit
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     fit([[1], [9]], ["small", "large"]).save(f"{folder}/model.json")
        ...     os.listdir(folder)
        ['model.json']
        """
        check_writable(path, self.sources, "model", force)
        parts = self.schema, self.network, self.linear, self.scores, self.summary
        write_text(path, model_files.to_text(*parts))

    def export(self, path: Path, force: bool = False) -> None:
        """Write a `.py` file that needs only `math`, or a `.safetensors` file.

        Args:
            path: The file's path. Its ending chooses the format.
            force: Replace the file even if it has been edited, or is not an export.

        >>> import runpy, tempfile
        >>> from purenn import fit
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     fit([[1], [9]], ["small", "large"]).export(f"{folder}/sizes.py")
        ...     runpy.run_path(f"{folder}/sizes.py")["predict"]({"1": 8})
        'large'
        """
        ending = os.path.splitext(path)[1].lower()
        if ending not in (".py", ".safetensors"):
            raise PurennError(f"{path} must end in .py or .safetensors.")
        data: str | bytes
        if ending == ".py":
            data = python_source(self.schema, self.network)
        else:
            columns = model_files.describe_schema(self.schema)
            data = safetensors_bytes(self.network, columns)
        write_sealed(path, data, force, self.sources)

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        score = f"{self.scores['metric']} {self.scores['network']:.3f}"
        return f'<Model of "{self.schema.target.name}": {score}>'


def _empty_rows(table: Table) -> set[int]:
    empty = set(range(len(table)))
    for name in table.columns:
        if empty:
            cells = table[name]
            empty = {i for i in empty if cells[i] == ""}
    return empty
