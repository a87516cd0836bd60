"""Parameters: the arrays of all layers, by name.

Layers that hold arrays are numbered from 1, inner layers included, and each array
gets its letter and that number. Gradients are matched to weights by these names.

>>> from purenn import Network
>>> net = Network.from_weights({"W1": [[3.0]], "B1": [1.0]})
>>> net.params["W1"] -= 0.1 * net.gradients([2], [5])["W1"]
>>> net.params
{'W1': Matrix([[2.2]]), 'B1': Vector([1.0])}
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from purenn.errors import NotFoundError, PurennError, ShapeError, UnsupportedError
from purenn.linalg import as_array
from purenn.nn.record import Record


class Place(NamedTuple):
    """Where an array is kept: in which attribute of what, and under which letter."""

    owner: Any
    attribute: str
    letter: str


class Parameters(MutableMapping[str, Any]):
    """A live view: to assign an array here is to put it into its layer."""

    def __init__(self, places: dict[str, Place]) -> None:
        self.places = places

    def __getitem__(self, name: str) -> Any:
        if name not in self.places:
            raise NotFoundError(f"there is no {name} among {list(self.places)}.")
        owner, attribute, _ = self.places[name]
        return getattr(owner, attribute)

    def __setitem__(self, name: str, values: Any) -> None:
        self.put(name, self.check({name: values}, "the new")[name])

    def put(self, name: str, array: Any) -> None:
        """Assign with no checks, as an optimizer does at every step."""
        owner, attribute, _ = self.places[name]
        setattr(owner, attribute, array)

    @contextmanager
    def set_to(self, arrays: Mapping[str, Any]) -> Iterator[None]:
        """Use these arrays inside a `with` block, and the old ones again after it."""
        old = {name: self[name] for name in arrays}
        try:
            self.update(arrays)
            yield
        finally:
            self.update(old)

    def check(self, arrays: Mapping[str, Any], whose: str) -> dict[str, Any]:
        """Arrays by name, once it is clear that each has the shape of that weight."""
        if not hasattr(arrays, "items"):
            raise PurennError('give arrays by name, as in {"W1": ...}.')
        checked = {}
        for name, values in arrays.items():
            shape, array = self[name].shape, as_array(values, name)
            if array.shape != shape:
                raise ShapeError(
                    f"{name} has shape {shape}, but {whose} {name} "
                    f"has shape {array.shape}."
                )
            checked[name] = array
        return checked

    def gradients_in(self, record: Record) -> dict[str, Any]:
        """The gradients of a pass, by name. Those of a layer that ran twice add up."""
        runs: dict[int, list[Record]] = {}
        for part in record.walk():
            runs.setdefault(id(part.layer), []).append(part)
        gradients: dict[str, Any] = {}
        for name, (layer, _, letter) in self.places.items():
            # A layer is frozen by taking its letters out of `learns`.
            for part in runs.get(id(layer), ()) if letter in layer.learns else ():
                if (g := part.gradients.get(letter)) is None:
                    raise PurennError(
                        f"{name} of {layer!r} got no gradient.\n  A block must set "
                        "record.gradients for its own arrays, and call back(d_y) on "
                        "each of record.parts."
                    )
                gradients[name] = gradients[name] + g if name in gradients else g
        return gradients

    def take_updates(self, record: Record) -> None:
        """Store the new values that the layers of a training pass have noted."""
        for name, (layer, _, letter) in self.places.items():
            for part in record.walk():
                if part.layer is layer and letter in part.updates:
                    self[name] = part.updates[letter]

    def __delitem__(self, name: str) -> None:
        raise UnsupportedError(
            f"{name} cannot be removed. To freeze a layer, set its `learns` to {{}}."
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    def __repr__(self) -> str:
        return repr(dict(self))
