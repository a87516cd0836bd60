"""The graph of a formula, and the walk back through it.

A network is a chain of layers. A formula is a graph of operations: a result may be
used twice, and an operation may have two inputs. Backpropagation stays the same. Each
node knows its inputs, and has a rule for each. The rule turns the node's gradient into
that input's share, and an input that is used twice adds up its shares.

Nothing here knows any operation. This is y = a * a, put together by hand:

>>> a = Node(3)
>>> y = Node(9, "*", inputs=(a, a), rules=(lambda d: d * 3, lambda d: d * 3))
>>> y.backward()
>>> a.grad
6
"""

from __future__ import annotations

from itertools import count
from operator import attrgetter
from typing import Any, Callable

from purenn.errors import ShapeError
from purenn.linalg import Array

Rule = Callable[[Any], Any]

_ages = count()


class Node:
    """A result, its `data`, and how it was made. An input may be a plain constant."""

    __slots__ = ("__weakref__", "age", "data", "grad", "inputs", "name", "op", "rules")

    def __init__(
        self,
        data: Any,
        op: Any = "",
        inputs: tuple[Any, ...] = (),
        rules: tuple[Rule, ...] = (),
    ) -> None:
        self.data, self.op, self.inputs, self.rules = data, op, inputs, rules
        self.grad: Any = 0
        self.name, self.age = "", next(_ages)

    def graph(self) -> list[Node]:
        """This node and all that it was made from, each after its inputs.

        A node is made after its inputs, so the order of making will do. The search
        keeps a list of its own, where recursion would fail on a long chain.
        """
        found, waiting = {self}, [self]
        while waiting:
            for source in waiting.pop().inputs:
                if isinstance(source, Node) and source not in found:
                    found.add(source)
                    waiting.append(source)
        return sorted(found, key=attrgetter("age"))

    def backward(self) -> None:
        """Set the `grad` of every node in the graph to d(this)/d(that node).

        The gradients are set afresh, so calling it twice is the same as once. PyTorch
        and micrograd add to the old gradients, which you must first set to zero there.
        """
        for node, gradient in self.gradients().items():
            node.grad = gradient

    def gradients(self, d: Any = None, skip: Node | None = None) -> dict[Node, Any]:
        """The gradient of each node but `skip`, if this one's is `d`, or else 1."""
        if d is None and getattr(self.data, "size", 1) != 1:
            raise ShapeError(
                f"a gradient needs one number, but this has shape {self.data.shape}.\n"
                "  Take a loss or a sum first, as in y.sum().backward()."
            )
        totals = {self: self.data**0 if d is None else d}  # 1, of the data's own kind.
        for node in reversed(self.graph()):  # All that use a node come before it.
            for source, rule in zip(node.inputs, node.rules):
                if isinstance(source, Node) and source is not skip:
                    if isinstance(share := rule(totals[node]), Array):
                        share = unbroadcast(share, source.data)
                    totals[source] = (
                        totals[source] + share if source in totals else share
                    )
        return totals


def unbroadcast(share: Array, data: Any) -> Any:
    """A broadcast uses an entry many times, so the shares of its copies add up.

    >>> from purenn import Matrix, Vector
    >>> unbroadcast(Matrix([[1, 2], [3, 4]]), Vector([0, 0]))
    Vector([4, 6])
    """
    if not isinstance(data, Array):
        return share.sum()
    if share.shape == data.shape:
        return share
    return share.sum(axis=0) if data.ndim == 1 else share.sum(axis=1, keepdims=True)
