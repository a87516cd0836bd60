"""Functions, layers, losses and models that are given by their formula alone.

Each wraps its numbers in a `Value`, runs the formula once, and walks back through the
graph that this leaves.

>>> grad(lambda x: x**3)(2.0)
12.0
"""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, Callable

from purenn.autodiff.methods import as_data
from purenn.autodiff.steps import current_record
from purenn.autodiff.value import Value
from purenn.errors import PurennError, ShapeError, UnsupportedError, missing_method
from purenn.linalg import Array, Matrix, as_array
from purenn.nn.composite import Block
from purenn.nn.losses import Loss
from purenn.nn.parameters import Parameters, Place
from purenn.nn.record import Record
from purenn.nn.validation import weights_of

_variables: ContextVar[tuple[Value, ...]] = ContextVar("variables", default=())


def grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """The derivative of `f` in its first argument, which is a number or an array.

    `f` must return one number. Any further arguments are passed on to it.

    >>> from purenn import exp
    >>> grad(lambda v, k: (k * exp(v)).sum())([0.0, 0.0], 3)
    Vector([3.0, 3.0])
    """

    def derivative(x: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(x, Value):
            raise _nested()
        outer, x = _variables.get(), Value(x)
        token = _variables.set((*outer, x))
        try:
            y = f(x, *arguments, **keywords)
        finally:
            _variables.reset(token)
        *others, gradient = _gradients(y, [*outer, x])
        if any(other is not None for other in others):
            raise _nested()
        return 0 * x.data if gradient is None else gradient

    return derivative


def _nested() -> PurennError:
    return UnsupportedError(
        "grad gives plain numbers, so it cannot be differentiated again.\n"
        "  For a second derivative, write numerical_gradient(grad(f), x)."
    )


def _gradients(y: Any, values: Iterable[Value]) -> list[Any]:
    """dy/dv for each value, or None if y was not made from it. No `grad` is changed."""
    y = y if isinstance(y, Value) else Value(y)
    if getattr(y.data, "size", 1) != 1:
        raise ShapeError(
            f"a gradient needs one number, but the result has shape {y.shape}.\n"
            "  Take a loss or a sum first."
        )
    found = y.gradients(y.data**0)
    return [found[v.age][1] if v.age in found else None for v in values]


class AutoLayer(Block):
    """A layer with no backward rule to write. Give its `formula`.

    The formula is handed the input and then each array in `learns`, all as values. It
    may call other layers that this one holds. Unless you write `__init__`, the
    arguments are the first values of those arrays.

    >>> from purenn import Network
    >>> class Gain(AutoLayer):
    ...     learns = {"G": "gain"}
    ...     def formula(self, x, gain):
    ...         return x * gain
    >>> Network([Gain([2.0])]).gradients([3.0], [5.0])
    {'G1': Vector([6.0])}
    """

    def __init__(self, *arrays: Any, **named: Any) -> None:
        given = dict(zip(self.learns.values(), arrays)) | named
        if len(given) != len(arrays) + len(named):
            raise PurennError(
                f"{self!r} takes the arrays {list(self.learns.values())}."
            )
        vars(self).update({name: as_array(a, name) for name, a in given.items()})

    def formula(self, *values: Any) -> Any:
        """The output, from the input x and the weights."""
        raise missing_method(self, "formula(x, ...)")

    def record_forward(self, x: Matrix, record: Record) -> Matrix:
        learns = weights_of(self)
        arrays = {name: getattr(self, name) for name in learns.values()}
        values = {name: Value(array) for name, array in arrays.items()}
        record.input, record.weights = Value(x), dict(zip(learns, values.values()))
        token = current_record.set(record)
        vars(self).update(
            values
        )  # So `self.gain` in the formula gets its gradient too.
        try:
            y = self.formula(record.input, *values.values())
        finally:
            vars(self).update(arrays)
            current_record.reset(token)
        record.output = y if isinstance(y, Value) else Value(y)
        if not isinstance(record.output.data, Matrix):
            raise ShapeError(
                f"formula of {self!r} must give a row for each sample, not shape "
                f"{record.output.shape}. For a sum, pass keepdims=True."
            )
        return record.output.data

    def record_backward(self, d_y: Matrix, record: Record) -> Matrix | None:
        is_needed = record.needs_d_x or record.parts
        found = record.output.gradients(d_y, skip=None if is_needed else record.input)

        def gradient(value: Value) -> Any:
            return found[value.age][1] if value.age in found else 0 * value.data

        record.gradients = {letter: gradient(w) for letter, w in record.weights.items()}
        return gradient(record.input) if is_needed else None


class AutoLoss(Loss):
    """A loss with no gradient to write. Give its `formula`, as a method or argument.

    >>> AutoLoss(lambda y, t: abs(y - t).mean()).gradient(Matrix([[3, 1]]), [[2, 2]])
    Matrix([[0.5, -0.5]])
    """

    def __init__(self, formula: Callable[[Any, Any], Any] | None = None) -> None:
        if formula is not None:
            vars(self)["formula"] = formula

    def formula(self, y: Any, t: Any, /) -> Any:
        """The loss, from the outputs Y as a value and the targets T."""
        raise missing_method(self, "formula(y, t)")

    def value(self, y: Matrix, t: Matrix) -> float:
        if isinstance(loss := as_data(self.formula(Value(y), t)), Array):
            raise ShapeError(
                f"a loss is one number, not shape {loss.shape}: take a mean."
            )
        return loss

    def gradient(self, y: Matrix, t: Matrix) -> Matrix:
        return grad(self.formula)(y, t)


class Variables:
    """Some `values` that an optimizer can step, as it steps the weights of a network.

    >>> from purenn import SGD
    >>> w = Value(0.0)
    >>> model, optimizer = Variables([w]), SGD(0.25)
    >>> for _ in range(2):
    ...     optimizer.step(model, model.gradients((w - 4) ** 2))
    >>> w.data
    3.0
    """

    def __init__(self, values: Iterable[Value]) -> None:
        self.values = list({id(value): value for value in values}.values())
        for i, value in enumerate(self.values, 1):
            if not isinstance(value, Value) or value.inputs:
                raise PurennError(
                    f"item {i} must be a Value of its own, not {value!r:.40}. A step "
                    "cannot change the result of an operation: write Value(v.data)."
                )
        places = (Place(_AsArray(value), "array", "V") for value in self.values)
        self.params = Parameters({f"V{i}": place for i, place in enumerate(places, 1)})
        self.steps = 0

    def gradients(self, loss: Value) -> dict[str, Any]:
        """The gradient of this loss for each value that it was made from."""
        pairs = zip(self.params, _gradients(loss, self.values))
        found = {name: _as_array(g) for name, g in pairs if g is not None}
        if not found:
            raise PurennError("this loss was made from none of the model's values.")
        return found


class _AsArray:
    """An optimizer works on arrays, so a number looks to it like a vector of one."""

    def __init__(self, value: Value) -> None:
        self.value = value

    @property
    def array(self) -> Array:
        return _as_array(self.value.data)

    @array.setter
    def array(self, new: Array) -> None:
        self.value.data = new if self.value.shape else new[0]


def _as_array(data: Any) -> Array:
    return data if isinstance(data, Array) else Array.unchecked([data], (1,))
