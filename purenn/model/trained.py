"""A trained model: a network together with the handling of the user's columns."""

from __future__ import annotations

import math
import os
from typing import Any

from purenn.data.features import encode
from purenn.data.files import Path, check_writable, write_bytes, write_text
from purenn.data.idx import Images
from purenn.data.reading import table_from
from purenn.errors import DataError, PurennError
from purenn.linalg import Matrix
from purenn.model import model_files
from purenn.model.evaluation import Outcome, outputs
from purenn.model.images import pixels
from purenn.model.schema import Schema
from purenn.model.to_python import python_source
from purenn.model.to_safetensors import safetensors_bytes
from purenn.nn.network import Network


class Model:
    """What `fit` and `load` return. Printing it shows the scores and the verdict.

    `network` is the trained `Network` and `linear` the model it was compared
    with. `scores` holds what `purenn train --json` prints.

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
        self.sources: list[
            str
        ] = []  # The files it was trained on, never to be overwritten.

    def predict(self, data: Any) -> list[Any]:
        """A label or a number for each row of a table, or of a list of rows or dicts.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.predict([[1, 0], [1, 1]])
        ['yes', 'no']
        """
        return self.schema.answers(self.outputs(data))

    def probabilities(self, data: Any) -> list[dict[Any, float]]:
        """For each row, the probability of each class.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.probabilities([[1, 0]])[0]["yes"] > 0.99
        True
        """
        if not self.schema.target.labels:
            raise PurennError("this model predicts a number, so it has no classes.")
        rows = self.schema.probabilities(self.outputs(data))
        return [dict(zip(self.schema.target.labels, row)) for row in rows]

    def inputs(self, data: Any) -> Matrix | Images:
        """The rows as the network takes them: standardized and one-hot.

        >>> from purenn import fit
        >>> fit([[10], [30]], ["low", "high"]).inputs([[20], [40]]).T
        Matrix([[0.0, 2.0]])
        """
        if self.schema.image:
            return pixels(self.schema, data)
        table, used = self.schema.align(table_from(data)), self.schema.used
        return encode(used, [feature.read(table) for feature in used])

    def outputs(self, data: Any) -> Matrix:
        """The network's own outputs, before they are put in the user's terms.

        >>> from purenn import fit
        >>> fit([[10], [30]], ["low", "high"]).outputs([[10], [30]]).T.map(round)
        Matrix([[1, 0]])
        """
        y = outputs(self.network, self.inputs(data))
        for i, row in enumerate(y, 1):
            if not math.isfinite(row.sum() * self.schema.target.scale):
                raise DataError(f"row {i} is too far out of range to compute with.")
        return y

    def save(self, path: Path) -> None:
        """Write the model as one JSON file. If that fails, an old file stays whole.

        >>> import tempfile
        >>> from purenn import fit
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     fit([[1], [9]], ["small", "large"]).save(f"{folder}/model.json")
        ...     os.listdir(folder)
        ['model.json']
        """
        check_writable(path, self.sources)
        parts = self.schema, self.network, self.linear, self.scores, self.summary
        write_text(path, model_files.to_text(*parts))

    def export(self, path: Path) -> None:
        """Write a `.py` file that needs only `math`, or a `.safetensors` file.

        >>> import runpy, tempfile
        >>> from purenn import fit
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     fit([[1], [9]], ["small", "large"]).export(f"{folder}/sizes.py")
        ...     runpy.run_path(f"{folder}/sizes.py")["predict"]({"1": 8})
        'large'
        """
        check_writable(path, self.sources)
        ending = os.path.splitext(path)[1].lower()
        if ending == ".py":
            write_text(path, python_source(self.schema, self.network))
        elif ending == ".safetensors":
            write_bytes(path, safetensors_bytes(self.schema, self.network))
        else:
            raise PurennError(f"{path} must end in .py or .safetensors.")

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        score = f"{self.scores['metric']} {self.scores['network']:.3f}"
        return f'<Model of "{self.schema.target.name}": {score}>'


def load(path: Path) -> Model:
    """Open a saved model. It predicts bit for bit what the saved one did.

    >>> import tempfile
    >>> from purenn import fit
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fit([[1], [9]], ["small", "large"]).save(f"{folder}/model.json")
    ...     load(f"{folder}/model.json").predict([[2]])
    ['small']
    """
    return Model(**model_files.read(path))
