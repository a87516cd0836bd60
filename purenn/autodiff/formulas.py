"""Functions, layers and losses that are given by their formula alone.

Each wraps its numbers in a `Value`, runs the formula once, and walks back through the
graph that this leaves.

>>> grad(lambda x: x**3)(2.0)
12.0
"""

from __future__ import annotations

from typing import Any, Callable

from purenn.autodiff.steps import current_record
from purenn.autodiff.value import Value
from purenn.errors import PurennError, ShapeError, UnsupportedError, missing_method
from purenn.linalg import Array, Matrix, as_array
from purenn.nn.composite import Block
from purenn.nn.losses import Loss
from purenn.nn.record import Record
from purenn.nn.validation import weights_of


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
        y = f(x := Value(x), *arguments, **keywords)
        found = (y if isinstance(y, Value) else Value(y)).gradients()
        if any(node.age < x.age for node in found):
            raise _nested()
        return found.get(x, 0 * x.data)

    return derivative


def _nested() -> PurennError:
    return UnsupportedError(
        "grad gives plain numbers, so no gradient could reach a Value from outside "
        "it.\n  For a second derivative, write numerical_gradient(grad(f), x). For a "
        "formula with\n  other values in it, call backward on its result."
    )


def _result(y: Any, owner: object) -> Value:
    if not isinstance(y, Value):
        raise UnsupportedError(
            f"formula of {type(owner).__name__} must return a Value, or no gradient "
            "gets through. Do not take .data in it."
        )
    return y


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
        if (
            len(given) != len(arrays) + len(named)
            or given.keys() - self.learns.values()
        ):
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
        record.input = Value(x)
        values = {name: Value(array) for name, array in arrays.items()}
        record.weights = dict(zip(learns, values.values()))
        token = current_record.set(record)
        vars(self).update(
            values
        )  # So `self.gain` in the formula gets its gradient too.
        try:
            y = self.formula(record.input, *values.values())
        finally:
            vars(self).update(arrays)
            current_record.reset(token)
        record.output = _result(y, self)
        if not isinstance(record.output.data, Matrix):
            raise ShapeError(
                f"formula of {self!r} must give a row for each sample, not shape "
                f"{record.output.shape}. For a sum, pass keepdims=True."
            )
        return record.output.data

    def record_backward(self, d_y: Matrix, record: Record) -> Matrix | None:
        is_needed = record.needs_d_x or record.parts
        found = record.output.gradients(d_y, skip=None if is_needed else record.input)

        inner = {
            id(getattr(p.layer, a))
            for p in record.parts
            for a in p.layer.learns.values()
        }
        for node in found:
            if node.age < record.input.age or inner & set(map(id, node.inputs)):
                raise UnsupportedError(
                    f"formula of {self!r} uses weights that would get no gradient.\n  "
                    "Name each array in `learns`, and use an inner layer only by "
                    "calling it."
                )

        def gradient(value: Value) -> Any:
            return found[value] if value in found else 0 * value.data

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
        if isinstance(loss := _result(self.formula(Value(y), t), self).data, Array):
            raise ShapeError(
                f"a loss is one number, not shape {loss.shape}: take a mean."
            )
        return loss

    def gradient(self, y: Matrix, t: Matrix) -> Matrix:
        return grad(self.formula)(y, t)
