"""`Value`: each operation beside its derivative.

An operation computes its result y from the data a and b of its inputs. It also leaves
one rule for each input. Given d = dL/dy, the rule returns that input's share of the
gradient. For y = a * b, the rules are d * b and d * a.

>>> a, b = Value(2.0), Value(-3.0)
>>> y = a * b + a
>>> y.backward()
>>> y.data, a.grad, b.grad
(-4.0, -2.0, 2.0)
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from purenn.autodiff import steps
from purenn.autodiff.graph import Node
from purenn.autodiff.methods import ValueMethods, as_data, power
from purenn.linalg import Array, functions
from purenn.linalg.functions import equal
from purenn.nn.layers import Layer
from purenn.nn.losses import Loss


def _same(d: Any) -> Any:
    return d


def _negated(d: Any) -> Any:
    return -d


class Value(ValueMethods):
    """A number, a `Vector` or a `Matrix` that records how it was made.

    Compute with it as with its `data`. Then call `backward` on the result, and each
    value's `grad` says how fast the result grows with it. `name` is for pictures and
    worksheets, and `label` is micrograd's word for it.

    >>> w = Value([1.0, -1.0], name="w")
    >>> y = ([3.0, 1.0] @ w).relu() ** 2
    >>> y.backward()
    >>> y.data, w.grad
    (4.0, Vector([12.0, 4.0]))
    """

    __slots__ = ()

    # ## Arithmetic

    def __add__(self: Any, other: Any) -> Value:
        a, b = as_data(self), as_data(other)
        return made(a + b, "+", (self, other), (_same, _same))

    def __sub__(self: Any, other: Any) -> Value:
        a, b = as_data(self), as_data(other)
        return made(a - b, "-", (self, other), (_same, _negated))

    def __neg__(self) -> Value:
        return made(-self.data, "neg", (self,), (_negated,))

    def __mul__(self: Any, other: Any) -> Value:
        a, b = as_data(self), as_data(other)
        return made(a * b, "*", (self, other), (lambda d: d * b, lambda d: d * a))

    def __truediv__(self: Any, other: Any) -> Value:
        y = as_data(self) / (b := as_data(other))
        return made(y, "/", (self, other), (lambda d: d / b, lambda d: -d * y / b))

    def __pow__(self: Any, other: Any) -> Value:
        y = power(a := as_data(self), b := as_data(other))
        # Adding `equal` keeps 0 ** -1 and log(0) out of terms that are 0 anyway.
        rules = (
            lambda d: d * b * power(a, b - 1 + equal(b, 0)),
            lambda d: d * y * functions.log(a + equal(a, 0)),
        )
        return made(y, "**", (self, other), rules)

    def __abs__(self) -> Value:
        a = self.data
        return made(abs(a), "abs", (self,), (lambda d: d * ((a > 0) - (a < 0)),))

    def __matmul__(self: Any, other: Any) -> Value:
        """For Y = A @ B, dA = dY @ B.T and dB = A.T @ dY, as in a dense layer."""
        a, b = as_data(self, array_for="@"), as_data(other, array_for="@")
        y = a @ b
        # A vector counts as one row on the left, and as one column on the right.
        left, right = a.reshape(-1, len(b)), b.reshape(len(b), -1)

        def grid(d: Any) -> Any:
            return Array.unchecked(_entries(d), (len(left), right.shape[1]))

        rules = (
            lambda d: (grid(d) @ right.T).reshape(a.shape),
            lambda d: (left.T @ grid(d)).reshape(b.shape),
        )
        return made(y, "@", (self, other), rules)

    # ## Functions of each entry

    def exp(self) -> Value:
        """e to the power of each entry."""
        y = functions.exp(self.data)
        return made(y, "exp", (self,), (lambda d: d * y,))

    def log(self) -> Value:
        """The natural logarithm of each entry."""
        a = self.data
        return made(functions.log(a), "log", (self,), (lambda d: d / a,))

    def sqrt(self) -> Value:
        """The square root of each entry."""
        y = functions.sqrt(self.data)
        return made(y, "sqrt", (self,), (lambda d: d * power(2 * y, -1),))

    def maximum(self, other: Any) -> Value:
        """The larger of each pair. It gets the gradient, or half of it in a tie."""
        a, b = self.data, as_data(other)
        rules = (
            lambda d: d * ((a > b) + (a >= b)) / 2,
            lambda d: d * ((a < b) + (a <= b)) / 2,
        )
        return made(functions.maximum(a, b), "maximum", (self, other), rules)

    # ## Reductions

    def sum(self, axis: int | None = None, keepdims: bool = False) -> Value:
        """The sum. Each entry that went into it gets its whole gradient."""
        a = as_data(self, array_for="sum")
        y = a.sum(axis, keepdims)
        return made(y, "sum", (self,), (lambda d: _spread(d, a, axis),))

    def mean(self, axis: int | None = None, keepdims: bool = False) -> Value:
        """The mean. Each of its n entries gets 1/n of the gradient."""
        a = as_data(self, array_for="mean")
        n = a.size // len(_entries(y := a.mean(axis, keepdims)))
        return made(y, "mean", (self,), (lambda d: _spread(d / n, a, axis),))

    def max(self, axis: int | None = None, keepdims: bool = False) -> Value:
        """The largest entry. It gets the gradient, and equal ones share it."""
        a = as_data(self, array_for="max")
        y = a.max(axis, keepdims)

        def rule(d: Any) -> Any:
            winners = equal(a, _spread(y, a, axis))
            return winners * _spread(d / winners.sum(axis, keepdims), a, axis)

        return made(y, "max", (self,), (rule,))

    # ## Moving entries about. Each gradient goes back the way that its entry came.

    @property
    def T(self) -> Value:
        """The transpose."""
        return made(as_data(self, array_for="T").T, "T", (self,), (lambda d: d.T,))

    def reshape(self, *shape: Any) -> Value:
        """The same entries in another shape."""
        a = as_data(self, array_for="reshape")
        return made(
            a.reshape(*shape), "reshape", (self,), (lambda d: d.reshape(a.shape),)
        )

    def __getitem__(self, index: Any) -> Value:
        a = as_data(self, array_for="indexing")

        def rule(d: Any) -> Any:
            places = Array.unchecked(range(a.size), a.shape)[index]
            total = [_entries(d)[0] * 0] * a.size
            for place, share in zip(_entries(places), _entries(d)):
                total[place] += share  # An entry may have been picked twice.
            return Array.unchecked(total, a.shape)

        return made(a[index], "pick", (self,), (rule,))

    @staticmethod
    def join(parts: Sequence[Any], axis: int = 0) -> Value:
        """Numbers and vectors as one vector, or matrices as one along this axis.

        >>> Value.join([Value(1), 2, Value([3, 4])]).data
        Vector([1, 2, 3, 4])
        """
        arrays = [as_data(part) for part in parts]
        y, rules, start = functions.concatenate(arrays, axis), [], 0
        for a in arrays:
            size = a.shape[axis] if isinstance(a, Array) else 1
            span = slice(start, start := start + size)
            index: Any = (slice(None), span) if y.ndim == 2 and axis % 2 else span
            index = index if isinstance(a, Array) else span.start
            rules.append(lambda d, index=index: d[index])
        return made(y, "join", tuple(parts), tuple(rules))

    # ## Layers and losses, which bring their own rules

    def through(self, layer: Layer, **weights: Any) -> Value:
        """Any layer as a step of the graph. `layer(v)` does this too.

        Its weights are constants, unless you give values for them by their letters.

        >>> from purenn import Dense
        >>> w = Value([[2.0]])
        >>> Value([5.0]).through(Dense([[0]], [1]), W=w).backward()
        >>> w.grad
        Matrix([[5.0]])
        """
        if steps.is_chain(layer) and not weights:
            return reduce(Value.through, layer.inner_layers(), self)
        y, rules = steps.layer_step(layer, self.data, weights)
        return made(y, layer, (self, *weights.values()), rules)

    def loss(self, t: Any, loss: str | Loss = "mse") -> Value:
        """The loss of these outputs, for the targets T.

        A cross-entropy works from the pre-activation. So call it on that, or on the
        result of its `sigmoid()` or `softmax()`, which the gradient then skips.

        >>> Value([1000.0, -1000.0]).softmax().loss(1, "cross_entropy").data
        2000.0
        """
        loss = steps.find_loss(loss)
        source = steps.before_activation(self, loss)
        value, rule = steps.loss_step(loss, source.data, t)
        return made(value, loss, (source,), (rule,))


def made(data: Any, op: Any, inputs: tuple[Any, ...], rules: tuple[Any, ...]) -> Value:
    """A new node of the graph. Its data needs no checking."""
    value = Value.__new__(Value)
    Node.__init__(value, data, op, inputs, rules)
    return value


def _entries(data: Any) -> Any:
    return data.entries if isinstance(data, Array) else (data,)


def _spread(reduced: Any, a: Array, axis: int | None) -> Any:
    """Repeat a reduction's result along the axis that it took away."""
    entries = _entries(reduced)
    if len(entries) > 1 and axis in (1, -1):
        entries = [entry for entry in entries for _ in range(a.shape[1])]
    return Array.unchecked(entries * (a.size // len(entries)), a.shape)
