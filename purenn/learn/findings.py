"""What a diagnosis says: what is wrong, how we know, and one thing to try."""

from __future__ import annotations

from typing import NamedTuple

ADVICE = {
    "no-nonlinearity": "Put an activation such as tanh between two dense layers.",
    "symmetric": "Start from random weights, so that the units differ.",
    "dead-units": "Use more units, or leaky_relu, which has a slope everywhere.",
    "saturated": "Start from smaller weights, or use relu.",
    "vanishing-gradient": "Use fewer layers, or relu in place of sigmoid.",
    "unscaled-inputs": "Scale each input to mean 0 and standard deviation 1.",
    "constant-output": "Mend any other finding first, or else try another seed.",
    "unstable": "Try a tenth of the learning rate.",
    "slow": "Train for more epochs, or with a higher learning rate.",
    "overfit": "Train for fewer epochs, or with more weight decay.",
    "leak": "If that column is not known when you predict, ignore it.",
}


class Finding(NamedTuple):
    """One likely cause of poor learning: its `code`, and the `evidence` for it.

    >>> print(Finding("unstable", "The loss rose from 0.2 to 9."))
    unstable: The loss rose from 0.2 to 9. Try a tenth of the learning rate.
    """

    code: str
    evidence: str
    instead: str = ""  # Advice for a special case.

    @property
    def advice(self) -> str:
        """One thing to try.

        >>> Finding("symmetric", "").advice
        'Start from random weights, so that the units differ.'
        """
        return self.instead or ADVICE[self.code]

    def __str__(self) -> str:
        return f"{self.code}: {self.evidence} {self.advice}"
