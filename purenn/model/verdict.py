"""Did the hidden layer help, or was the difference luck?

Both models answer the same rows, so they can be compared row by row. Let d be
the linear model's error on a row minus the network's. If neither model is
better, each d is as likely to be negative as positive. Their sum then wanders
around zero, with a standard deviation of sqrt(sum of d^2). A sum further out
than 2.2 of those happens by luck about one time in seventy, on either side.

For right and wrong answers this is McNemar's test. Three more rows right is not
enough, and six are:

>>> compare([1, 1, 1, 0, 0, 0], [0] * 6), compare([1] * 6, [0] * 6)
('unclear', 'network')
"""

from __future__ import annotations

import math
from collections.abc import Sequence


def compare(linear_errors: Sequence[float], network_errors: Sequence[float]) -> str:
    """The one that did better beyond noise, "network" or "linear", or "unclear".

    >>> compare([0.1] * 9, [0.3] * 9)
    'linear'
    """
    d = [a - b for a, b in zip(linear_errors, network_errors)]
    if abs(sum(d)) <= 2.2 * math.hypot(*d):
        return "unclear"
    return "network" if sum(d) > 0 else "linear"


def compare_fits(linear_score: float, network_score: float, guess_score: float) -> str:
    """The verdict on a table that was learned whole, with no rows to test on.

    A network can learn the noise in a few rows by heart, so a closer fit proves
    nothing. It wins only where the line fails outright, keeping half or more of a
    guess's error, and the network removes nearly all of the rest.

    >>> compare_fits(0.5, 1.0, guess_score=0.5), compare_fits(0.8, 1.0, guess_score=0)
    ('network', 'unclear')
    """
    linear, network, guess = 1 - linear_score, 1 - network_score, 1 - guess_score
    if linear >= guess / 2 and network <= linear / 5:
        return "network"
    return "linear" if network > linear + 0.05 else "unclear"
