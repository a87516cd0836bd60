"""The other methods of `Value`. None of them has a derivative of its own.

They follow from the operations in `value`, look at the data, or refuse what would
lose the gradient without a word:

>>> import math
>>> from purenn import Value
>>> math.exp(Value(1.0))
Traceback (most recent call last):
purenn.errors.UnsupportedError: a Value cannot become a plain number, ...
"""

from __future__ import annotations

import math
from typing import Any, NoReturn

from purenn.autodiff.graph import Node
from purenn.errors import DataError, ShapeError, TooLargeError, UnsupportedError
from purenn.linalg import Array
from purenn.linalg.validation import operand
from purenn.nn.activations import LeakyReLU, ReLU, Sigmoid, Softmax, Step, Tanh

_RELU, _SIGMOID, _TANH = ReLU(), Sigmoid(), Tanh()


def as_data(x: Any, array_for: str = "") -> Any:
    """A value's data, or a constant as a number or an array."""
    if isinstance(x, Node):
        x = x.data
    elif type(x) is not float and type(x) is not int and not isinstance(x, Array):
        if (found := operand(x, "a Value's data")) is None:
            raise DataError(f"{x!r:.40} is not a number or an array.")
        x = Array.unchecked(*found)
    if array_for and not isinstance(x, Array):
        raise ShapeError(f"{array_for} needs a vector or a matrix, not the number {x}.")
    return x


def power(a: Any, b: Any) -> Any:
    """a ** b, or an error where Python would go on with a complex number."""
    try:
        y = a**b
    except ZeroDivisionError:
        raise DataError("a root or a negative power has no slope at 0.") from None
    except OverflowError:
        raise TooLargeError(f"{a} ** {b} is too large for a float.") from None
    if isinstance(y, complex):
        raise DataError(f"{a} ** {b} is not a real number.")
    return y


class ValueMethods(Node):
    """All that `Value` can do beyond its operations."""

    __slots__ = ()
    # These tell arrays, also those of NumPy and pandas, to leave `array + value` to us.
    __array_ufunc__ = None
    __pandas_priority__ = 6000

    def __init__(self, data: Any, name: str = "", label: str = "") -> None:
        if isinstance(data, Node):
            raise UnsupportedError(
                "this is a Value already. To cut it off its graph, write Value(v.data)."
            )
        if type(data) is float and not math.isfinite(data):
            raise DataError(f"a Value cannot hold {data}.")
        super().__init__(as_data(data))
        if not isinstance(name, str):
            raise DataError(f"a Value's name must be text, not {name!r:.40}.")
        self.name = name or label

    def __setstate__(self, state: Any) -> None:
        """A copy is a node of its own, and is as young as the copying."""
        slots = state[1]
        Node.__init__(self, slots["data"], slots["op"], slots["inputs"], slots["rules"])
        self.name, self.grad = slots["name"], slots["grad"]

    @property
    def label(self) -> str:
        return self.name

    @label.setter
    def label(self, name: str) -> None:
        self.name = name

    # ## Activations

    def relu(self: Any) -> Any:
        """max(a, 0), entry by entry."""
        return self.through(_RELU)

    def leaky_relu(self: Any, slope: float = 0.01) -> Any:
        """A ReLU with this `slope` below zero."""
        return self.through(LeakyReLU(slope))

    def tanh(self: Any) -> Any:
        """The hyperbolic tangent of each entry."""
        return self.through(_TANH)

    def sigmoid(self: Any) -> Any:
        """1 / (1 + e^-a), entry by entry."""
        return self.through(_SIGMOID)

    def softmax(self: Any) -> Any:
        """Probabilities from a vector, or from each row."""
        return self.through(Softmax())

    def step(self: Any) -> Any:
        """1 above zero and otherwise 0."""
        return self.through(Step())

    # ## What follows from other operations

    def minimum(self: Any, other: Any) -> Any:
        """The smaller of each pair."""
        b: Any = other if isinstance(other, Node) else as_data(other)
        return -(-self).maximum(-b)

    def min(self: Any, axis: int | None = None, keepdims: bool = False) -> Any:
        """The smallest entry."""
        return -(-self).max(axis, keepdims)

    def __radd__(self: Any, other: Any) -> Any:
        return type(self).__add__(other, self)

    def __rsub__(self: Any, other: Any) -> Any:
        return type(self).__sub__(other, self)

    def __rmul__(self: Any, other: Any) -> Any:
        return type(self).__mul__(other, self)

    def __rtruediv__(self: Any, other: Any) -> Any:
        return type(self).__truediv__(other, self)

    def __rpow__(self: Any, other: Any) -> Any:
        return type(self).__pow__(other, self)

    def __rmatmul__(self: Any, other: Any) -> Any:
        return type(self).__matmul__(other, self)

    # ## Looking at the data. A comparison has no slope, so its result is plain.

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the data, which is () for a number."""
        return getattr(self.data, "shape", ())

    def __len__(self) -> int:
        return len(as_data(self, array_for="len"))

    def __bool__(self) -> bool:
        return bool(self.data)

    def __lt__(self, other: Any) -> Any:
        return self.data < as_data(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= as_data(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > as_data(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= as_data(other)

    def __eq__(self, other: Any) -> Any:
        return self.data == (other.data if isinstance(other, Node) else other)

    __hash__ = Node.__hash__

    def __float__(self) -> NoReturn:
        raise UnsupportedError(
            "a Value cannot become a plain number, since its gradient would be lost.\n"
            "  Write v.exp() for math.exp(v), and Value.join([a, b]) for a vector of "
            "values.\n  To print or compare it, write v.data."
        )

    __int__ = __float__

    def __round__(self, digits: int | None = None) -> NoReturn:
        self.__float__()

    def __pos__(self) -> Any:
        return self

    def __format__(self, form: str) -> str:
        return format(self.data, form) if form else repr(self)

    def __repr__(self) -> str:
        return f"Value(data={self.data!r}, grad={self.grad!r})"
