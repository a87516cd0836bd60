"""The engine's advice names options of the command line. The page has controls."""

from __future__ import annotations

import re

ADVICE: dict[str, str | None] = {
    "leak": "If that is not known when you predict, choose another column.",
    "unstable": "Divide the Learning rate by 10, and press Reset.",
    "no-nonlinearity": "Choose another Activation, such as tanh.",
    "symmetric": "Try another Seed.",
    "dead-units": "Use more Hidden units, or the Activation leaky_relu.",
    "saturated": "Lower the Learning rate and press Reset, or choose relu.",
    "overfit": "Use fewer Hidden units, or pause earlier.",
    "slow": "Run for longer, or raise the Learning rate.",
}
MOST_CLASSES = 20
_CONTROLS = {
    r"(?<=must repeat, and the limit is )1,000": str(MOST_CLASSES),
    r"name its encoding with --encoding\.[\s\S]*": "choose its Encoding.",
    r"Name the decimal mark with --decimal .*": "Choose the Decimal mark.",
    r"Pass --dates .*, or write": "Choose the order of the Dates, or write",
    r"pass --header yes": "set First row to names",
    r"with --header yes or --header no": "under First row",
    r"pass --category or --ignore for the column": "choose another column",
    r"with --task classification or --task regression": "under Target is",
    r"pass --task regression": "set Target is to a number",
    r"with --target": "under Target",
    r" To mix them, pass --folds 5\.| If [^.]* pass --category for the column\.": "",
}


def for_the_page(message: str) -> str:
    """The message, with the page's controls in the place of options."""
    for option, control in _CONTROLS.items():
        message = re.sub(option, control, message)
    return message
