"""Optimizers: from a weight and its gradient to a better weight.

The gradient g says how the loss grows with the weight w, so a small step the
other way lowers the loss. Optimizers differ in how they choose that step.
Each is a formula on single numbers, and `step` applies it to every weight.
The default settings are PyTorch's, but for a momentum of 0.9.

>>> from purenn import Network
>>> net = Network.from_weights({"W1": [[3.0]], "B1": [1.0]})
>>> SGD(0.1).step(net, {"W1": [[8.0]], "B1": [4.0]})
>>> net.weights()
{'W1': Matrix([[2.2]]), 'B1': Vector([0.6])}
"""

from __future__ import annotations

from collections.abc import Mapping
from math import sqrt
from typing import Any

from purenn.errors import PurennError, require_range
from purenn.nn.network import Network


class Memory:
    """What an optimizer remembers about one weight. It all starts at zero.

    >>> Memory().mean
    0
    """

    steps: int = 0
    velocity: float = 0
    mean: float = 0
    square: float = 0


class Optimizer:
    """The base of all optimizers. To write your own, give `update`.

    Weight decay adds `weight_decay * w` to each gradient. That pulls the weights
    toward zero, and makes it harder to learn the data by heart.

    >>> class SignDescent(Optimizer):
    ...     def update(self, w, g, memory):
    ...         return w - self.learning_rate * ((g > 0) - (g < 0))
    >>> SignDescent(0.25).update(1.0, 80.0, Memory())
    0.75
    """

    def __init__(self, learning_rate: float = 0.001, weight_decay: float = 0) -> None:
        self.learning_rate = require_range("the learning rate", learning_rate)
        self.weight_decay = require_range("the weight decay", weight_decay)
        self._net: Network | None = None
        self.reset()

    def start_on(self, net: Network) -> None:
        """Forget all earlier steps, unless they were steps of this very network.

        >>> optimizer, net = Adam(), Network.random([1, 1])
        >>> optimizer.step(net, {"B1": [1.0]})
        >>> optimizer.start_on(Network.random([1, 1]))
        >>> optimizer.steps
        0
        """
        if not hasattr(self, "_net"):
            raise PurennError(
                f"{type(self).__name__}.__init__ must call super().__init__."
            )
        if net is not self._net:
            self.reset()
            self._net = net

    def reset(self) -> None:
        """Forget all earlier steps.

        >>> optimizer = Adam()
        >>> optimizer.reset()
        >>> optimizer.steps
        0
        """
        self.steps = 0
        self._memories: dict[str, list[Memory]] = {}

    def update(self, w: float, g: float, memory: Memory) -> float:
        """The new value of one weight.

        >>> SGD(0.5).update(w=3.0, g=2.0, memory=Memory())
        2.0
        """
        raise PurennError(f"{self!r} needs a method update(w, g, memory).")

    def step(self, net: Network, gradients: Mapping[str, Any]) -> None:
        """Update every weight that `gradients` names.

        >>> net = Network.from_weights({"W1": [[1.0]], "B1": [1.0]})
        >>> SGD(0.5, weight_decay=0.1).step(net, {"W1": [[0.0]]})
        >>> net.weights()
        {'W1': Matrix([[0.95]]), 'B1': Vector([1.0])}
        """
        self.start_on(net)
        self.steps += 1
        update, weights = self.update, net.weights()
        for name, gradient in net.check_weights(gradients, "the gradient of").items():
            old = weights[name]
            if self.weight_decay:
                gradient += self.weight_decay * old
            if name not in self._memories:
                self._memories[name] = [Memory() for _ in old.entries]
            triples = zip(old.entries, gradient.entries, self._memories[name])
            new = [update(w, g, memory) for w, g, memory in triples]
            if new[0] is None:
                raise PurennError(f"update of {self!r} must return the new weight.")
            net.put(name, old.unchecked(new, old.shape))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.learning_rate})"


class SGD(Optimizer):
    """Stochastic gradient descent: step against the gradient, in proportion to it.

    >>> SGD(0.1).update(w=1.0, g=5.0, memory=Memory())
    0.5
    """

    def update(self, w: float, g: float, memory: Memory) -> float:
        return w - self.learning_rate * g


class Momentum(Optimizer):
    """Roll like a ball: gather speed where the gradient keeps its direction.

    >>> optimizer, memory = Momentum(1.0), Memory()
    >>> [optimizer.update(0.0, 1.0, memory) for _ in range(3)]
    [-1.0, -1.9, -2.71]
    """

    def __init__(
        self,
        learning_rate: float = 0.001,
        momentum: float = 0.9,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(learning_rate, weight_decay)
        self.momentum = require_range("momentum", momentum, below=1)

    def update(self, w: float, g: float, memory: Memory) -> float:
        memory.velocity = self.momentum * memory.velocity + g
        return w - self.learning_rate * memory.velocity


class AdaGrad(Optimizer):
    """Take shorter steps for a weight, the more gradient it has had so far.

    >>> optimizer, memory = AdaGrad(1.0), Memory()
    >>> [round(optimizer.update(0.0, 5.0, memory), 3) for _ in range(4)]
    [-1.0, -0.707, -0.577, -0.5]
    """

    def __init__(
        self,
        learning_rate: float = 0.01,
        epsilon: float = 1e-10,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(learning_rate, weight_decay)
        self.epsilon = _positive(epsilon)

    def update(self, w: float, g: float, memory: Memory) -> float:
        memory.square += g * g
        return w - self.learning_rate * g / (sqrt(memory.square) + self.epsilon)


class RMSProp(Optimizer):
    """AdaGrad that forgets, so that its steps do not shrink to nothing.

    >>> optimizer, memory = RMSProp(1.0, alpha=0.75), Memory()
    >>> [round(optimizer.update(0.0, 5.0, memory), 3) for _ in range(30)][::29]
    [-2.0, -1.0]
    """

    def __init__(
        self,
        learning_rate: float = 0.01,
        alpha: float = 0.99,
        epsilon: float = 1e-8,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(learning_rate, weight_decay)
        self.alpha = require_range("alpha", alpha, below=1)
        self.epsilon = _positive(epsilon)

    def update(self, w: float, g: float, memory: Memory) -> float:
        memory.square = self.alpha * memory.square + (1 - self.alpha) * g * g
        return w - self.learning_rate * g / (sqrt(memory.square) + self.epsilon)


class Adam(Optimizer):
    """Step along the recent mean of g, divided by the recent size of g.

    Every weight then moves by about the learning rate, whether its gradient is
    huge or tiny. Both running means start at zero and so are too small at first,
    by the factor 1 - beta^steps, which is divided out.

    >>> net = Network.from_weights({"W1": [[1.0, 1.0]], "B1": [0.0, 0.0]})
    >>> Adam(0.1).step(net, {"W1": [[5000.0, 5.0]]})
    >>> net.weights()["W1"]
    Matrix([[0.9, 0.9]])
    """

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(learning_rate, weight_decay)
        self.beta1 = require_range("beta1", beta1, below=1)
        self.beta2 = require_range("beta2", beta2, below=1)
        self.epsilon = _positive(epsilon)

    def update(self, w: float, g: float, memory: Memory) -> float:
        memory.steps += 1
        memory.mean = self.beta1 * memory.mean + (1.0 - self.beta1) * g
        memory.square = self.beta2 * memory.square + (1.0 - self.beta2) * g * g
        mean = memory.mean / (1.0 - self.beta1**memory.steps)
        square = memory.square / (1.0 - self.beta2**memory.steps)
        return w - self.learning_rate * mean / (sqrt(square) + self.epsilon)


def _positive(epsilon: float) -> float:
    if require_range("epsilon", epsilon) == 0:
        raise PurennError("epsilon must be above 0: it keeps a step from being 0 / 0.")
    return epsilon


# The names that `fit` and the command line know them by.
OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "adagrad": AdaGrad,
    "rmsprop": RMSProp,
    "adam": Adam,
}
