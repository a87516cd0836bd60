"""Measuring a slope, and knowing how far to trust the measurement.

Two things blur (L(w + h) - L(w - h)) / 2h. The two losses are rounded, and
dividing by a tiny h magnifies that. And at a kink, such as ReLU's corner, the
slopes to the left and to the right differ, and either is a fair answer. A claimed
gradient is called wrong only if neither can explain the difference.
"""

from __future__ import annotations

import contextlib
import math
from random import Random
from typing import Any, Callable, NamedTuple

from purenn.linalg import Array, Matrix
from purenn.nn.losses import Loss

# From an array of weights or values to the outputs that the loss is taken of.
Run = Callable[[Any], Matrix]


class Ruler(NamedTuple):
    """Measures how a loss changes with an array's entries, up to `most` of them.

    >>> from purenn.nn.losses import MeanSquaredError
    >>> ruler = Ruler(MeanSquaredError(), Matrix([[0.0]]), 10, Random(0))
    >>> y = Matrix([[3.0]])  # The loss is y^2, so its slope is 6.
    >>> print(ruler.fault(lambda y: y, y, claim=Matrix([[6.0]])))
    None
    """

    loss: Loss
    t: Matrix
    most: int
    random: Random

    def fault(self, run: Run, array: Array, claim: Array) -> tuple[str, str] | None:
        """The index of a wrong entry of the claimed gradient, and what is wrong."""
        if claim.shape != array.shape:
            hint = "\n  Is it transposed?" * (claim.shape == array.shape[::-1])
            return "", f"has shape {claim.shape}, but needs {array.shape}.{hint}"
        array = array.map(float)
        # Gradients that were worked by hand end after four to six decimals.
        ends = [d for d in range(7) if all(round(g, d) == g for g in claim.entries)]
        rounding = 0.6 / 10 ** ends[0] if ends and ends[0] >= 4 else 0
        # The largest entries show a small error best. Random ones cover the rest.
        order = sorted(range(len(claim.entries)), key=lambda i: -abs(claim.entries[i]))
        largest, others = order[: self.most // 2], order[self.most // 2 :]
        for i in largest + self.random.sample(
            others, min(len(others), self.most - len(largest))
        ):
            given = float(claim.entries[i])
            slope, blur = self._slope(run, array, i, 1e-5)
            if abs(given - slope) <= blur + rounding:
                continue
            # A closer look steps over fewer kinks, and allows for those it is on.
            closer, blur = self._slope(run, array, i, 1e-7, kinks=True)
            if not abs(given - closer) <= blur + rounding:
                index = _index(array, i)
                values = f"is {given:.6g}, but the measured slope is {slope:.6g}."
                return str(list(index)), values + self._hint(given, slope, claim, index)
        return None

    def _slope(
        self, run: Run, array: Array, i: int, h: float, kinks: bool = False
    ) -> tuple[float, float]:
        """The central difference at entry i, and how far it may be off."""
        w, index = array.entries[i], _index(array, i)
        h *= max(1, abs(w))
        down, up = (run(array.with_entry(index, w + step)) for step in (-h, h))
        low, high = self.loss.value(down, self.t), self.loss.value(up, self.t)
        slope = (high - low) / (2 * h)
        # A loss is off in its last digits, and by what the outputs' last digits do.
        size = abs(high) + (abs(high) ** 0.5) * max(map(abs, up.entries))
        blur = 1e-5 * abs(slope) + 2e-15 * size / h
        if kinks:
            # A loss of your own may not be able to take a single sample.
            with contextlib.suppress(ArithmeticError):
                blur += self._slack(down, run(array), up) / h
        return slope, blur

    def _slack(self, down: Matrix, here: Matrix, up: Matrix) -> float:
        """The change in loss that comes from samples on a kink.

        It goes sample by sample, since the kinks of two samples can cancel.
        """
        slack = 0.0
        for i in range(len(here)):
            t = self.t[i : i + 1]
            a, b, c = (self.loss.value(y[i : i + 1], t) for y in (down, here, up))
            if not math.isclose(b - a, c - b, rel_tol=1e-3):
                slack += abs(b - a) + abs(c - b)
        return slack / len(here)

    def _hint(
        self, given: float, slope: float, claim: Array, index: tuple[int, ...]
    ) -> str:
        def close(a: float, b: float) -> bool:
            return abs(a - b) <= 1e-4 * abs(b)

        is_square = len(set(claim.shape)) == 1
        if (
            isinstance(claim, Matrix)
            and is_square
            and close(claim[index[1], index[0]], slope)
        ):
            return "\n  Is it transposed?"
        if close(-given, slope):
            return "\n  The sign is wrong."
        if close(given / len(self.t), slope) or close(
            given / len(self.t.entries), slope
        ):
            return "\n  Is the 1/n of the mean missing?"
        ratio = given / slope if slope else 0
        is_telling = 1e-4 < abs(ratio) < 1e4
        return f"\n  It is {ratio:.5g} times what it should be." if is_telling else ""


def _index(array: Array, i: int) -> tuple[int, ...]:
    return divmod(i, array.shape[1]) if len(array.shape) == 2 else (i,)
