"""A network: layers in a row, and names for what flows through them.

Layer k has the weights Wk and the biases Bk. It computes Ak, its activation
makes that Zk, and the last output is Y:

    A1 = X @ W1 + B1      Z1 = h(A1)      A2 = Z1 @ W2 + B2      Y = A2

Two ReLU units are enough for XOR:

>>> from purenn import Dense, ReLU
>>> net = Network([Dense([[1, 1], [1, 1]], [0, -1]), ReLU(), Dense([[1], [-2]], [0])])
>>> net([[0, 0], [0, 1], [1, 0], [1, 1]]).T
Matrix([[0, 1, 1, 0]])
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from purenn.errors import PurennError, ShapeError, look_up
from purenn.linalg import Array, ArrayLike, Matrix, Vector, as_array
from purenn.linalg.entries import is_list
from purenn.nn.backpropagation import backpropagate, backward, before_loss, forward
from purenn.nn.building import check_layers, layers_from, random_weights
from purenn.nn.layers import Dense, Layer
from purenn.nn.losses import LOSSES, Loss


class Network:
    """Layers that run in order. Call it on one sample, or on a matrix of them.

    >>> net = Network.from_weights({"W1": [[2], [3]], "B1": [1]})
    >>> net([1, 1]), net([[1, 1]])
    (Vector([6]), Matrix([[6]]))
    """

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = tuple(layers)
        check_layers(self.layers)
        # Where each array of weights is kept, and what each layer's output is called.
        self._places: dict[str, tuple[Layer, str]] = {}
        self.output_names: list[str] = []
        k = 0
        for layer in self.layers:
            k += bool(layer.learns)
            for letter, attribute in layer.learns.items():
                self._places[f"{letter}{k}"] = layer, attribute
            name = f"A{k}" if layer.learns else f"Z{k}"
            while name in self.output_names:  # Two activations in a row: Z1 and Z1'.
                name += "'"
            self.output_names.append(name)
        if not self.layers[-1].learns:
            self.output_names[-1] = "Y"

    @classmethod
    def from_weights(
        cls,
        weights: Mapping[str, Any],
        hidden: str | Layer = "relu",
        output: str | Layer = "identity",
    ) -> Network:
        """Dense layers from W1, B1, W2, B2, ..., with the activations named.

        >>> Network.from_weights({"W1": [[1], [1]], "B1": [0]}, output="sigmoid")
        Network([Dense(2 -> 1), Sigmoid()])
        """
        return cls(layers_from(weights, hidden, output))

    @classmethod
    def random(
        cls,
        sizes: list[int],
        hidden: str | Layer = "relu",
        output: str | Layer = "identity",
        seed: int = 0,
    ) -> Network:
        """A network ready to train. `sizes` is the inputs, then each layer's units.

        >>> Network.random([2, 4, 1], hidden="tanh", output="sigmoid")
        Network([Dense(2 -> 4), Tanh(), Dense(4 -> 1), Sigmoid()])
        """
        return cls.from_weights(random_weights(sizes, hidden, seed), hidden, output)

    def __call__(self, x: ArrayLike) -> Any:
        return self.trace(x)["Y"]

    def trace(self, x: ArrayLike) -> dict[str, Any]:
        """Every value of the forward pass, by name.

        >>> Network.from_weights({"W1": [[2]], "B1": [-5]}, output="relu").trace([1])
        {'A1': Vector([-3]), 'Y': Vector([0])}
        """
        x = as_array(x, "X")
        values = forward(self.layers, self.check_inputs(x))
        named = {**dict(zip(self.output_names, values[1:])), "Y": values[-1]}
        return _like(x, named)

    def loss(self, x: ArrayLike, t: ArrayLike, loss: str | Loss = "mse") -> float:
        """How wrong the outputs for X are, given the targets T.

        >>> Network.from_weights({"W1": [[2]], "B1": [0]}).loss([[1], [2]], [2, 5])
        0.5
        """
        x, t, loss = self.check_problem(x, t, loss)
        return loss.value(forward(before_loss(self.layers, loss), x)[-1], t)

    def gradients(
        self, x: ArrayLike, t: ArrayLike, loss: str | Loss = "mse"
    ) -> dict[str, Any]:
        """How the loss changes with each weight. Names and shapes as in `weights`.

        >>> Network.from_weights({"W1": [[3]], "B1": [1]}).gradients([2], [5])
        {'W1': Matrix([[8.0]]), 'B1': Vector([4.0])}
        """
        _, gradients = backpropagate(self.layers, *self.check_problem(x, t, loss))
        return dict(zip(self._places, gradients))

    def backward_trace(
        self, x: ArrayLike, t: ArrayLike, loss: str | Loss = "mse"
    ) -> dict[str, Any]:
        """Every value of the backward pass, by name, in the order it is computed.

        A cross-entropy starts at the last pre-activation, and so has no dY.

        >>> Network.from_weights({"W1": [[3]], "B1": [1]}).backward_trace([2], [5])
        {'dY': Vector([4.0]), 'dA1': Vector([4.0])}
        """
        x = as_array(x, "X")
        rows, t, loss = self.check_problem(x, t, loss)
        layers = before_loss(self.layers, loss)
        values = forward(layers, rows)
        d_outputs = backward(layers, values, loss.gradient(values[-1], t))
        named = {} if loss.includes else {"dY": d_outputs[-1]}
        for i in reversed(range(len(layers))):
            named[f"d{self.output_names[i]}"] = d_outputs[i]
        return _like(x, named)

    def weights(self) -> dict[str, Any]:
        """All the weights, by name. Arrays never change, so this is a snapshot.

        >>> Network.from_weights({"W1": [[3]], "B1": [1]}).weights()
        {'W1': Matrix([[3]]), 'B1': Vector([1])}
        """
        return {name: getattr(*place) for name, place in self._places.items()}

    def set_weights(self, weights: Mapping[str, Any]) -> None:
        """Replace some or all of the weights with others of the same shape.

        >>> net = Network.from_weights({"W1": [[3]], "B1": [1]})
        >>> net.set_weights({"B1": [100]})
        >>> net([1])
        Vector([103])
        """
        for name, array in self.check_weights(weights, "the new").items():
            self.put(name, array)

    def put(self, name: str, array: Array) -> None:
        """Replace one array with no checks, as an optimizer does at every step.

        >>> net = Network.from_weights({"W1": [[3]], "B1": [1]})
        >>> net.put("B1", Vector([100]))
        >>> net([1])
        Vector([103])
        """
        layer, attribute = self._places[name]
        setattr(layer, attribute, array)

    def __repr__(self) -> str:
        return f"Network({list(self.layers)})"

    # The rest is the door, where arguments are checked once on the way in.

    def check_weights(self, arrays: Mapping[str, Any], whose: str) -> dict[str, Any]:
        """Arrays by name, once it is clear that each has the shape of that weight.

        >>> Network.random([2, 3]).check_weights({"B1": [0, 0]}, "your")
        Traceback (most recent call last):
        purenn.errors.ShapeError: B1 has shape (3,), but your B1 has shape (2,).
        """
        checked = {}
        for name, values in arrays.items():
            if name not in self._places:
                raise PurennError(f"there is no {name} among {list(self._places)}.")
            checked[name] = array = as_array(values, name)
            shape = getattr(*self._places[name]).shape
            if array.shape != shape:
                raise ShapeError(
                    f"{name} has shape {shape}, but {whose} {name} "
                    f"has shape {array.shape}."
                )
        return checked

    def check_inputs(self, x: ArrayLike) -> Matrix:
        """X as a matrix that the first layer can take.

        >>> Network.random([2, 1]).check_inputs([5, 6])
        Matrix([[5, 6]])
        """
        x, first = as_array(x, "X"), self.layers[0]
        if isinstance(first, Dense) and x.shape[-1] != first.inputs:
            raise ShapeError(
                f"the network takes {first.inputs} inputs, but a sample has "
                f"{x.shape[-1]}.\n  X has shape {x.shape} and W1 has shape "
                f"{first.weights.shape}: a sample is a row, with one entry for each "
                "row of W1."
            )
        return Matrix.unchecked(x.entries, (1, len(x))) if isinstance(x, Vector) else x

    def check_problem(
        self, x: ArrayLike, t: ArrayLike, loss: str | Loss
    ) -> tuple[Matrix, Matrix, Loss]:
        """Inputs, targets and loss, once it is clear that they suit the network.

        >>> Network.random([1, 1]).check_problem([[1]], [1], "binary_cross_entropy")
        Traceback (most recent call last):
        purenn.errors.PurennError: this loss needs a network that ends in Sigmoid, ...
        """
        x = self.check_inputs(x)
        return (x, *self.check_targets(x[0], len(x), t, loss))

    def check_targets(
        self, sample: Vector, count: int, t: Any, loss: str | Loss
    ) -> tuple[Matrix, Loss]:
        """The targets and the loss, for `count` samples like this one.

        >>> Network.random([1, 1]).check_targets(Vector([0]), 2, [5, 6], "mse")[0].T
        Matrix([[5, 6]])
        """
        if not isinstance(loss, Loss):
            loss = look_up("loss", loss, LOSSES)
        if loss.includes and not isinstance(self.layers[-1], loss.includes):
            raise PurennError(
                f"this loss needs a network that ends in {loss.includes.__name__}, "
                f"but it ends in {self.layers[-1]}."
            )
        shape = (count, len(self(sample)))
        t = as_array(t if is_list(t) else [t], "T")
        # A flat list will do for one sample, or for one output.
        is_flat = 1 in shape and t.shape == (max(shape),)
        if t.shape != shape and not is_flat:
            raise ShapeError(
                f"the outputs have shape {shape}, but T has shape {t.shape}.\n"
                f"  T needs a row for each sample ({count}) and a column for each "
                f"output ({shape[1]}); classes are written one-hot."
            )
        targets = Matrix.unchecked(t.entries, shape)
        loss.check_targets(targets)
        return targets, loss


def _like(x: Vector | Matrix, values: dict[str, Matrix]) -> dict[str, Any]:
    """A single sample came in as a vector, so its values go out as vectors."""
    return {name: m[0] if isinstance(x, Vector) else m for name, m in values.items()}
