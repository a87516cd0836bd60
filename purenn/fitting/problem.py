"""One problem: inputs and targets to learn from, and others to be tested on.

The test rows are set aside first, before even a mean is taken.

>>> from purenn import read_table
>>> problem = prepare(read_table("iris"))
>>> problem.schema.task, len(problem.x), len(problem.test_x)
('classification', 120, 30)
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from purenn.data import features
from purenn.data.table import Table
from purenn.fitting import splits
from purenn.fitting.dataset import Dataset, from_table
from purenn.fitting.schema import Schema
from purenn.learn.samples import Samples, output_pieces
from purenn.linalg import Matrix
from purenn.linalg.functions import one_hot
from purenn.nn.network import Network

FEWEST_TO_SPLIT = 20  # `prepare` holds nothing out of a smaller table.


class Problem(NamedTuple):
    """Inputs and target values, for training and for the test.

    `tested_on` says which rows the test rows are, as in `Split`.

    >>> prepare(Table(None, [[0, 0], [1, 1]])).tested_on
    'training'
    """

    schema: Schema
    x: Samples
    y: list[Any]
    test_x: Samples
    test_y: list[Any]
    tested_on: str
    rows: int
    notes: list[str]

    @property
    def t(self) -> Matrix:
        """The training rows' targets, as the network should put them out."""
        t, outputs = self.schema.targets(self.y), self.schema.sizes[1]
        return one_hot(t, outputs) if outputs > 1 else t

    def score(self, net: Network) -> float:
        """The network's accuracy or R squared on the test rows."""
        return self.schema.score(answers(self.schema, net, self.test_x), self.test_y)

    def watched(self) -> tuple[Matrix, Matrix] | None:
        """Up to 200 test rows and their targets: enough for a loss curve.

        It is only shown and diagnosed. If it stopped the training, they would be no
        fair test.
        """
        classes = set(self.schema.target.labels)
        # A class that training never saw has no output, and so no loss.
        rows = [i for i, y in enumerate(self.test_y) if y in classes or not classes]
        rows = rows[:: (len(rows) - 1) // 200 + 1 or 1]
        if not rows or self.tested_on == "training":
            return None
        targets = self.schema.targets([self.test_y[i] for i in rows])
        return self.test_x.take_rows(rows), targets


def prepare(
    table: Table,
    target: str | None = None,
    ignore: Sequence[str] = (),
    category: Sequence[str] = (),
    task: str | None = None,
    test: Table | None = None,
    seed: int = 0,
    group: str | None = None,
    time: str | None = None,
) -> Problem:
    """Choose the task, split the rows and turn the columns into inputs.

    This is the first half of `fit`, for those who want to do the training themselves.
    The result's `x` and `t` are ready for `train`, and `test_x` is held out.
    Its `score(net)` is a network's accuracy or R squared on the held-out rows.

    Args:
        table: The data, as a `Table`.
        target: The column to predict: by default the last.
        ignore: The columns to leave out.
        category: The columns to take as labels, even though they hold numbers.
        task: "classification" or "regression". By default the target's values decide.
        test: Another table to score on, in place of held-out rows.
        seed: Fixes the random numbers. The same seed gives the same result.
        group: The column that says which rows belong together, such as a patient's
            number. Whole groups are held out, and the column is no input.
        time: The column of dates or numbers whose latest rows are held out.

    >>> table = Table(["x", "y"], [[1, 2.5], [2, 4.5], [3, "?"]])
    >>> prepare(table).notes
    ['Left out 1 row with no "y".']
    """
    data = from_table(table, target, ignore, category, task, test, group, time)
    split = splits.choose(data, None, seed, is_cheap=False)
    if test is None and data.rows < FEWEST_TO_SPLIT:
        split = splits.Split("training", [[*range(data.rows)]], split.units, [])
    return pose(data, split, split.tests[0])


def pose(
    data: Dataset,
    split: splits.Split,
    tested: Sequence[int],
    without: Sequence[int] | None = None,
) -> Problem:
    """The problem of these test rows. It trains `without` them, or without others."""
    aside = set(tested if without is None else without)
    aside = set() if split.tested_on == "training" else aside
    training = [i for i in range(data.rows) if i not in aside]
    y, test_y = ([data.y[i] for i in rows] for rows in (training, tested))
    schema = data.schema
    if not schema.target.labels:
        schema = schema._replace(target=features.scaled(schema.target, y))
    if data.images:
        x: list[Samples] = [data.images.only(training), data.images.only(tested)]
    else:
        learned = schema.features  # Pixels keep the one scale that they share.
        if not schema.image:
            learned = [features.learn(column, training) for column in data.columns]
        if not any(feature.width for feature in learned):
            # A few rows may all be alike. A huge scale makes their inputs 0.
            learned = [f._replace(scale=1e300) for f in schema.features]
        schema = schema._replace(features=learned)
        values = [c.values for c, f in zip(data.columns, learned) if f.width]
        x = [features.encode(schema.used, values, rows) for rows in (training, tested)]
    notes = [*data.notes, *split.notes]
    return Problem(schema, x[0], y, x[1], test_y, split.tested_on, data.rows, notes)


def answers(schema: Schema, net: Network, x: Samples) -> list[Any]:
    """The network's answers for any number of rows, in the user's terms."""
    return [answer for y in output_pieces(net, x) for answer in schema.answers(y)]
