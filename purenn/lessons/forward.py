"""The forward pass of a three-layer network, one step at a time.

The weights are those of Koki Saitoh, Deep Learning from Scratch, chapter 3.

>>> print(lesson())
The forward pass
...
    Y  = A3            = [0.31682708, 0.69627909]
...
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from purenn import Network, Vector
from purenn.show.text import decimals, indented, paragraph

X = [1.0, 0.5]
WEIGHTS = {
    "W1": [[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]],
    "B1": [0.1, 0.2, 0.3],
    "W2": [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]],
    "B2": [0.1, 0.2],
    "W3": [[0.1, 0.3], [0.2, 0.4]],
    "B3": [0.1, 0.2],
}


def lesson(x: list[float] = X, weights: Mapping[str, Any] = WEIGHTS) -> str:
    """Run x through sigmoid hidden layers and an identity output, and say how.

    >>> print(lesson([2], {"W1": [[3]], "B1": [1]}))
    The forward pass
    ...
        A1 = X @ W1 + B1   = [7.00000000]
    ...
    """
    net = Network.from_weights(weights, hidden="sigmoid", output="identity")
    values = {"X": Vector(x, "X"), **net.trace(x)}
    arrays = net.weights()
    depth = len(arrays) // 2

    def step(name: str, formula: str) -> str:
        return f"{name:2} = {formula:13} = {decimals(values[name], 8)}"

    parts = [
        "The forward pass",
        paragraph(
            """Each layer takes weighted sums of its input and adds its biases, which
            gives A. A hidden layer then puts each sum through the sigmoid function,
            1 / (1 + e^-a), which gives Z."""
        ),
        indented([f"X  = {decimals(values['X'], 8)}"]),
    ]
    for k in range(1, depth + 1):
        source, w = f"Z{k - 1}" if k > 1 else "X", arrays[f"W{k}"]
        lines = [
            f"W{k} = " + repr(w)[len("Matrix(") : -1].replace("\n  ", "\n"),
            f"B{k} = " + repr(arrays[f"B{k}"])[len("Vector(") : -1],
            step(f"A{k}", f"{source} @ W{k} + B{k}"),
            step(f"Z{k}", f"sigmoid(A{k})") if k < depth else step("Y", f"A{k}"),
        ]
        parts += [
            f"Layer {k}: from {w.shape[0]} values to {w.shape[1]}\n" + indented(lines)
        ]
    parts += ["The last layer is not bent, so its output Y can be any number."]
    return "\n\n".join(parts)
