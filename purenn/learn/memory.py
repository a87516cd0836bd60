"""What an optimizer remembers from one step to the next, and when it forgets.

>>> from purenn import Adam, Network
>>> optimizer, net = Adam(), Network.random([1, 1])
>>> optimizer.step(net, {"B1": [1.0]})
>>> optimizer.steps
1
>>> optimizer.start_on(Network.random([1, 1]))  # Another network: it starts afresh.
>>> optimizer.steps
0
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

from purenn.errors import PurennError
from purenn.linalg import Array
from purenn.linalg.validation import of_one_kind
from purenn.nn.parameters import Parameters


class Steppable(Protocol):
    """What an optimizer asks of a network, or of any other model."""

    steps: int

    @property
    def params(self) -> Parameters: ...


class Memory:
    """What an optimizer remembers about one weight. It all starts at zero.

    >>> from purenn import Momentum
    >>> memory = Memory()
    >>> Momentum(0.5).update(w=1.0, g=3.0, memory=memory), memory.velocity
    (-0.5, 3.0)
    """

    __slots__ = ("__dict__", "mean", "square", "steps", "velocity")  # These are quick.

    def __init__(self) -> None:
        self.steps = 0
        self.velocity: float = 0
        self.mean: float = 0
        self.square: float = 0


class Remembering:
    """The part of `Optimizer` that keeps a `Memory` for each weight of one network."""

    def __init__(self) -> None:
        self._net: Steppable | None = None
        self.reset()

    def start_on(self, net: Steppable) -> None:
        """Forget all earlier steps, unless they were steps of this very network."""
        if not hasattr(self, "_net"):
            raise PurennError(
                f"{type(self).__name__}.__init__ must call super().__init__."
            )
        if net is not self._net:
            self.reset()
            self._net = net

    def reset(self) -> None:
        """Forget all earlier steps."""
        self.steps = 0
        self._memories: dict[str, list[Memory]] = {}

    def count_step(
        self, net: Steppable, gradients: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Begin a step, and return its gradients once they are checked."""
        if not hasattr(net, "params"):
            raise PurennError("step takes a Network, or Variables([w, b]) for values.")
        self.start_on(net)
        checked = net.params.check(gradients, "the gradient of")
        self.steps += 1
        net.steps += 1
        return checked

    def memories(self, name: str, array: Array) -> list[Memory]:
        """A memory for each entry of this array."""
        if name not in self._memories:
            self._memories[name] = [Memory() for _ in array.entries]
        return self._memories[name]

    def as_weights(self, new: list[float], old: Array) -> Array:
        """The results of `update` as an array. One of your own may mix ints in."""
        if not type(self).__module__.startswith("purenn."):
            name = f"what update of {self!r} returns"
            return old.unchecked(of_one_kind(tuple(new), old.shape, name), old.shape)
        return old.unchecked(new, old.shape)
