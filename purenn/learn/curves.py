"""Reading a loss curve: too jumpy, too slow, or learning by heart.

A loss of 0.3 is good or bad depending on the data. So every loss here is judged
against `guess`, the loss of always giving the average answer.

>>> history = History()
>>> for loss in [0.7, 0.6, 2.5, 0.9, 4.0]:
...     history.record(loss)
>>> [finding.code for finding in read_curves(history, guess=0.7)]
['unstable']
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from purenn.learn.findings import Finding
from purenn.learn.history import History

POOR = 0.15  # A fit is poor if its loss is more than this share of the guess's.


def read_curves(
    history: History, guess: float, starts_near_guess: bool = False
) -> Iterator[Finding]:
    """The findings in a history. A run that ended well may have had its bumps.

    >>> list(read_curves(History(), guess=1.0))
    []
    """
    loss = history.loss
    if len(loss) > 1 and max(loss[-(len(loss) // 5 + 1) :]) > POOR * guess:
        unstable = list(_unstable(loss, guess, starts_near_guess))
        yield from unstable or (_slow(loss, guess) if loss[-1] > 0.25 * guess else [])
    if history.validation_loss:
        yield from _overfit(loss, history.validation_loss, guess)


def _unstable(loss: list[float], guess: float, near: bool) -> Iterator[Finding]:
    """Small steps downhill can only lower the loss. If it rises, they overshoot."""
    lowest = list(accumulate(loss, min))
    worst = max(range(len(loss)), key=lambda i: loss[i] - lowest[i])
    late = loss[(len(loss) - 1) // 2 :]
    rises = sum(b - a for a, b in zip(late, late[1:]) if b > a) / len(late)
    has_grown = loss[-1] > 1.05 * loss[0] and late == sorted(late)
    if has_grown or loss[worst] - lowest[worst] > 0.25 * guess or rises > 0.015 * guess:
        yield Finding(
            "unstable",
            f"The loss was down to {lowest[worst]:.3g}, but rose to {loss[worst]:.3g} "
            f"in epoch {worst + 1}.",
        )
    elif near and loss[0] > 4 * guess:
        yield Finding(
            "unstable",
            f"The loss shot up to {loss[0]:.3g} within epoch 1, where a mere guess "
            f"has {guess:.3g}.",
        )


def _slow(loss: list[float], guess: float) -> Iterator[Finding]:
    """Is the last quarter of the run still a clear and steady way down?"""
    quarter = max(1, len(loss) // 4)
    late = loss[-quarter - 1 :]
    drop = late[0] - late[-1]
    wobble = sum(abs(b - a) for a, b in zip(late, late[1:]))
    enough = 0.0001 if loss[-1] > 0.9 * guess else 0.003  # Early plateaus are flat.
    is_clear = drop > enough * loss[-1] or drop > 0.1 * (loss[0] - loss[-1]) > 0
    if is_clear and drop > wobble / 2:
        yield Finding(
            "slow",
            f"The loss was still falling at the end: by {drop:.2g} since epoch "
            f"{len(loss) - quarter}, to {late[-1]:.3g}.",
        )


def _overfit(
    loss: list[float], held_out: list[float], guess: float
) -> Iterator[Finding]:
    best = held_out.index(min(held_out))
    late = min(held_out[-3:])  # One bad epoch is not a trend.
    if late - held_out[best] > 0.2 * guess and loss[-1] < min(loss[best], late / 1.5):
        yield Finding(
            "overfit",
            f"After epoch {best + 1}, the training loss fell from {loss[best]:.3g} to "
            f"{loss[-1]:.3g}, but the held-out loss rose from {held_out[best]:.3g} to "
            f"{held_out[-1]:.3g}.",
        )
