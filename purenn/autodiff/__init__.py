"""Automatic differentiation: the same chain rule, on any formula."""
