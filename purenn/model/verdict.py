"""Did the hidden layer help, or was the difference luck?

Both models answer the same rows, so they can be compared row by row. Let d be
the linear model's error on a row minus the network's. If neither model is
better, each d is as likely to be negative as positive. Their sum then wanders
around zero, with a standard deviation of sqrt(sum of d^2). A sum further out
than two of those happens by luck about one time in forty, on either side.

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
    return _winner(math.fsum(d), margin=2 * math.hypot(*d))


def compare_fits(linear_score: float, network_score: float) -> str:
    """The verdict on a table that was learned whole, where there is no sampling.

    Training stops a little short of perfect, so close scores count as a tie.

    >>> compare_fits(0.5, 1.0), compare_fits(1.0, 0.99)
    ('network', 'unclear')
    """
    return _winner(network_score - linear_score, margin=0.05)


def _winner(lead: float, margin: float) -> str:
    return "unclear" if abs(lead) <= margin else "network" if lead > 0 else "linear"
