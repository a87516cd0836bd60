"""A trained model: a network together with the handling of the user's columns."""

from __future__ import annotations

from typing import Any, NamedTuple

from purenn.data.features import encode
from purenn.data.table import as_table
from purenn.errors import PurennError
from purenn.linalg import Matrix
from purenn.model.outcome import Outcome, outputs
from purenn.model.schema import Schema
from purenn.nn.network import Network


class Model(NamedTuple):
    """What `fit` returns. Printing it shows the scores and the verdict.

    `network` is the trained `Network` and `linear` the model it was compared
    with. `scores` holds what `purenn train --json` prints.

    >>> from purenn import fit
    >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
    >>> model, model.scores["verdict"]
    (<Model of "target": accuracy 1.000>, 'network')
    """

    schema: Schema
    network: Network
    linear: Network | None
    scores: dict[str, Any]
    summary: str
    outcome: Outcome | None = None

    def predict(self, data: Any) -> list[Any]:
        """A label or a number for each row of a table, or of a list of rows or dicts.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.predict([[1, 0], [1, 1]])
        ['yes', 'no']
        """
        return self.schema.answers(outputs(self.network, self.inputs(data)))

    def probabilities(self, data: Any) -> list[dict[Any, float]]:
        """For each row, the probability of each class.

        >>> from purenn import fit
        >>> model = fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"])
        >>> model.probabilities([[1, 0]])[0]["yes"] > 0.99
        True
        """
        if not self.schema.target.labels:
            raise PurennError("this model predicts a number, so it has no classes.")
        rows = self.schema.probabilities(outputs(self.network, self.inputs(data)))
        return [dict(zip(self.schema.target.labels, row)) for row in rows]

    def inputs(self, data: Any) -> Matrix:
        """The rows as the network takes them: standardized and one-hot.

        >>> from purenn import fit
        >>> fit([[10], [30]], ["low", "high"]).inputs([[20], [40]]).T
        Matrix([[0.0, 2.0]])
        """
        table, used = self.schema.align(as_table(data)), self.schema.used
        return encode(used, [feature.read(table) for feature in used])

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        score = f"{self.scores['metric']} {self.scores['network']:.3f}"
        return f'<Model of "{self.schema.target.name}": {score}>'
