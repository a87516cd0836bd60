"""Scores: how good the answers are, in terms that a person can judge.

A loss is made for taking gradients of. A score is made for reading, and means
most on rows that played no part in training.

>>> accuracy(["cat", "dog", "dog", "cat"], ["cat", "dog", "cat", "cat"])
0.75
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from purenn.errors import ShapeError
from purenn.linalg import Matrix, Vector, VectorLike
from purenn.linalg.entries import is_list


def accuracy(predicted: Sequence[Any], actual: Sequence[Any]) -> float:
    """The share of answers that are right.

    >>> accuracy([1, 1], [1, 0])
    0.5
    """
    pairs = _pairs(predicted, actual)
    return sum(p == a for p, a in pairs) / len(pairs)


def confusion_matrix(
    predicted: Sequence[Any], actual: Sequence[Any], labels: Sequence[Any]
) -> Matrix:
    """Which class is taken for which: a row for each actual, a column for each answer.

    Only the classes in `labels` are counted.

    >>> confusion_matrix(["a", "a", "b"], ["a", "b", "b"], labels=["a", "b"])
    Matrix([[1, 0],
            [1, 1]])
    """
    counts = Counter(_pairs(predicted, actual))
    return Matrix([[counts[answer, truth] for answer in labels] for truth in labels])


def root_mean_squared_error(predicted: VectorLike, actual: VectorLike) -> float:
    """The size of a typical error, in the target's own units.

    >>> root_mean_squared_error([13, 17], [10, 20])
    3.0
    """
    errors = Vector(_flat(predicted), "predicted") - Vector(_flat(actual), "actual")
    return math.sqrt(errors @ errors / len(errors))


def r2(predicted: VectorLike, actual: VectorLike) -> float:
    """R squared: 1 for no error, 0 for the error of always answering the mean.

        R2 = 1 - sum of (predicted - actual)^2 / sum of (mean - actual)^2

    If the actual values are all the same, it is 1 for no error and otherwise 0.

    >>> r2([1, 2, 4], [1, 2, 3])
    0.5
    """
    actual = Vector(_flat(actual), "actual")
    errors = Vector(_flat(predicted), "predicted") - actual
    if min(actual) == max(actual):
        return float(errors @ errors == 0)
    spread = actual - actual.sum() / len(actual)
    return float(1 - (errors @ errors) / (spread @ spread))


def _pairs(predicted: Sequence[Any], actual: Sequence[Any]) -> list[tuple[Any, Any]]:
    predicted, actual = _flat(predicted), _flat(actual)
    if len(predicted) != len(actual) or len(actual) == 0:
        raise ShapeError(
            f"there are {len(predicted)} predictions and {len(actual)} actual values: "
            "there must be as many of each, and at least one."
        )
    return list(zip(predicted, actual))


def _flat(values: Iterable[Any]) -> list[Any]:
    """One value for each row. A network with one output gives rows of length 1."""
    rows = [list(value) if is_list(value) else [value] for value in values]
    if any(len(row) != 1 for row in rows):
        raise ShapeError(
            "a score needs one answer a row. For classes, take its argmax."
        )
    return [value for [value] in rows]
