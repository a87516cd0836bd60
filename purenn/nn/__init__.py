"""Layers, losses, backpropagation, and the network that joins them."""
