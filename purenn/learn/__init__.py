"""Learning: changing the weights until the loss is small, and checking on it.

Read in this order: `optimizers`, `training`, `history`, `scores`. Then come the
checks: `gradient_check` with `slopes`, and `diagnosis` with `findings` and `curves`.
"""
