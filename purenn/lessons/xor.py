"""Why a line cannot learn XOR, and a hidden layer can.

The story is that of Goodfellow, Bengio and Courville, Deep Learning, section 6.1.
The first three parts run on Fractions, so they are proofs and not estimates.

>>> least_squares(X, T)(X)
Vector([1/2, 1/2, 1/2, 1/2])
>>> hidden = relu(X @ W + C)
>>> least_squares(hidden, T)(hidden)
Vector([0, 1, 1, 0])
"""

from __future__ import annotations

from purenn import (
    SGD,
    Dense,
    History,
    Matrix,
    Network,
    Vector,
    least_squares,
    relu,
    train,
)
from purenn.linalg.normal_equations import fit_line, normal_equations
from purenn.linalg.notation import RowOperation
from purenn.show.text import (
    augmented,
    beside,
    columns,
    fixed,
    indented,
    paragraph,
    plot,
)

X = Matrix([[0, 0], [0, 1], [1, 0], [1, 1]]).exact()
T = Vector([0, 1, 1, 0]).exact()
W = Matrix([[1, 1], [1, 1]])
C = Vector([0, -1])


def lesson(seed: int = 0) -> str:
    """All four parts.

    >>> print(lesson())
    XOR is 1 when ...
    """
    opening = (
        "XOR is 1 when exactly one of its two inputs is 1. Can a model learn that?"
    )
    parts = [
        a_line_fails(),
        stacking_fails(),
        a_hidden_layer_succeeds(),
        descent_finds_it(seed),
    ]
    return "\n\n".join([opening, *parts])


def a_line_fails() -> str:
    """Part 1: solve the normal equations, one row operation at a time.

    >>> print(a_line_fails())
    1. A line fails
    ...w = [0, 0] and b = 1/2...
    """
    left, right = normal_equations(X, T)
    steps: list[RowOperation] = []
    *w, b = fit_line(X, T, steps)
    y = X @ w + b
    stages = [["start", *augmented([[*row, side] for row, side in zip(left, right)])]]
    stages += [[str(step), *augmented(step.rows)] for step in steps]
    return _join(
        "1. A line fails",
        paragraph(
            """The best line y = x1*w1 + x2*w2 + b solves the normal equations,
            (X.T @ X) @ [w1, w2, b] = X.T @ t, where X has a third column of ones.
            Gauss elimination clears the entries below the diagonal:"""
        ),
        *(indented(beside(*stages[i : i + 2])) for i in range(0, len(stages), 2)),
        paragraph(f"From the last row up, this gives w = {_list(w)} and b = {b}."),
        _table({"line": list(y)}),
        paragraph(
            f"The best line ignores its inputs. Its mean squared error is {_error(y)}."
        ),
    )


def stacking_fails() -> str:
    """Part 2: multiply two linear layers out into one.

    >>> print(stacking_fails())
    2. More linear layers do not help
    ...
    """
    first, second = Dense(W, C), Dense([[1], [-2]], [0])
    one = Dense(
        first.weights @ second.weights, first.bias @ second.weights + second.bias
    )
    outputs = {
        "two layers": Network([first, second])(X),
        "one layer": Network([one])(X),
    }
    return _join(
        "2. More linear layers do not help",
        "(X @ W1 + B1) @ W2 + B2 multiplies out to X @ (W1 @ W2) + (B1 @ W2 + B2).",
        indented(
            f"{name:12}W = {layer.weights.tolist()!s:19}B = {_list(layer.bias)}"
            for name, layer in [("first", first), ("second", second), ("as one", one)]
        ),
        _table({name: list(y.entries) for name, y in outputs.items()}),
        "Two linear layers are one linear layer, and so they are still a line.",
    )


def a_hidden_layer_succeeds() -> str:
    """Part 3: move the points with two ReLU units, and fit a line there.

    >>> print(a_hidden_layer_succeeds())
    3. A hidden layer moves the points
    ...w = [1, -2] and b = 0...
    """
    hidden = relu(X @ W + C)
    line = least_squares(hidden, T)
    before = ["input space", *plot(X.tolist(), T.tolist(), "x1 x2")]
    after = ["hidden space", *plot(hidden.tolist(), T.tolist(), "h1 h2")]
    return _join(
        "3. A hidden layer moves the points",
        paragraph(
            f"""Put a ReLU between those layers: h = max(0, x @ W + c), with
            W = {W.tolist()} and c = {_list(C)}. A point is drawn as its XOR value."""
        ),
        indented(beside(before, after, gap=10)),
        paragraph(
            f"""Both 1s land on the same spot, and now a line can tell them from the 0s.
            The same solver, run on h, finds w = {_list(line.weights)} and
            b = {line.bias}."""
        ),
        _table({"h1": hidden[:, 0], "h2": hidden[:, 1], "line": line(hidden)}),
        f"The mean squared error is exactly {_error(line(hidden))}.",
    )


def descend(seed: int, units: int = 8, hidden: str = "tanh") -> tuple[Network, History]:
    """Train a network on XOR from random weights, by plain gradient descent.

    >>> is_solved(descend(seed=0)[0])
    True
    """
    net = Network.random([2, units, 1], hidden, "sigmoid", seed)
    x, t = X.map(float), T.map(float)
    return net, train(net, x, t, "binary_cross_entropy", SGD(0.5), epochs=1000)


def is_solved(net: Network) -> bool:
    """Is every output within 0.1 of its target?

    >>> is_solved(Network.random([2, 1]))
    False
    """
    return all(abs(y - t) < 0.1 for y, t in zip(net(X).entries, T))


def descent_finds_it(seed: int = 0) -> str:
    """Part 4: let gradient descent find weights of its own.

    >>> print(descent_finds_it())
    4. Gradient descent finds a solution
    ...
    """
    net, history = descend(seed)
    epochs = [1, 10, 100, len(history.loss)]
    losses = [fixed(history.loss[epoch - 1], 4) for epoch in epochs]
    return _join(
        "4. Gradient descent finds a solution",
        paragraph(
            f"""Those weights were chosen by hand. Now {len(net.weights()["B1"])} tanh
            units and a sigmoid output start from random weights (seed {seed}), and
            every step moves each weight a little way downhill."""
        ),
        indented(columns([["step", *epochs], ["loss", *losses]])),
        _table({"network": [fixed(y, 3) for y in net(X).entries]}),
        "A line cannot learn XOR. A network with one hidden layer just did."
        if is_solved(net)
        else "This start got stuck, as a few do. Try another seed.",
    )


def _table(extra: dict[str, list[object]]) -> str:
    rows = zip(*X.T, T, *extra.values())
    return indented(columns([["x1", "x2", "XOR", *extra], *rows]))


def _error(y: Vector) -> float:
    return ((y - T) ** 2).sum() / len(T)


def _list(values: Vector | list[float]) -> str:
    return "[" + ", ".join(map(str, values)) + "]"


def _join(*parts: str) -> str:
    return "\n\n".join(parts)
