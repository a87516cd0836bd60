"""Learning: changing the weights until the loss is small, and checking on it.

Read in this order: `optimizers`, `training`, `scores`.
"""
