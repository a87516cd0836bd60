"""Layers, losses and the network that joins them.

Read in this order: `layers`, `activations`, `losses`, `backpropagation`,
`building`, `network`, `dropout`.
"""
