"""Learning: changing the weights until the loss is small, and scoring the result."""
