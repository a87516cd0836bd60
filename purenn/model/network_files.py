"""Layers as plain data, and the file of a lone network. See `docs/formats.md`.

A file holds numbers and names only, so loading one runs no code. Every part of
it is checked on the way in.

>>> describe_layers(Network.from_weights({"W1": [[2]], "B1": [1]}, output="tanh"))
[{'type': 'dense', 'weights': [[2.0]], 'bias': [1.0]}, {'type': 'tanh'}]
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from purenn.blocks.attention import Attention
from purenn.blocks.convolution import Conv2D
from purenn.blocks.embedding import Embedding, Positions
from purenn.blocks.normalization import BatchNorm, LayerNorm
from purenn.blocks.pooling import MaxPool
from purenn.blocks.residual import Residual
from purenn.data.files import Path, check_writable, read_json, write_text
from purenn.errors import DataError, PurennError
from purenn.linalg import Array, as_array
from purenn.nn.composite import Sequential
from purenn.nn.dropout import Dropout
from purenn.nn.functions import ACTIVATIONS
from purenn.nn.layers import Dense, Layer
from purenn.nn.network import Network
from purenn.nn.validation import MAX_LAYERS

VERSION = 2
NETWORK, MODEL = "purenn-network", "purenn-model"

LAYERS: dict[str, type[Layer]] = {
    "dense": Dense,
    **ACTIVATIONS,
    "dropout": Dropout,
    "sequential": Sequential,
    "residual": Residual,
    "conv2d": Conv2D,
    "max_pool": MaxPool,
    "batch_norm": BatchNorm,
    "layer_norm": LayerNorm,
    "embedding": Embedding,
    "positions": Positions,
    "attention": Attention,
}


def save_network(network: Network, path: Path, force: bool) -> None:
    """Write the file. It is read back first, so it is known to open."""
    check_writable(path, (), "network", force)
    text = to_json(
        {"format": NETWORK, "version": VERSION, "layers": describe_layers(network)}
    )
    with reading("this network"):
        build_network(json.loads(text)["layers"])
    write_text(path, text)


def load_network(path: Path) -> Network:
    """The network in a file that `save_network` wrote."""
    document = read_document(path, NETWORK)
    with reading(path):
        return build_network(get(document, "layers", list))


def describe_layers(network: Sequential) -> list[dict[str, Any]]:
    """Each layer's type, settings and arrays. A layer of your own is refused."""
    return [_describe(layer) for layer in network.layers]


def _describe(value: Any) -> Any:
    if isinstance(value, Layer):
        names = {kind: name for name, kind in LAYERS.items()} | {Network: "sequential"}
        if type(value) not in names:
            raise PurennError(
                f"cannot save {value!r}: a file holds no code, and knows only purenn's "
                "own layers."
            )
        keys = [*value.settings, *_other_arrays(value)]
        return {"type": names[type(value)]} | {
            k: _describe(getattr(value, k)) for k in keys
        }
    if isinstance(value, Array):
        return value.map(float).tolist()
    if isinstance(value, tuple):
        return list(map(_describe, value))
    return float(value) if isinstance(value, Fraction) else value


def _other_arrays(layer: Layer) -> list[str]:
    """The arrays that a layer makes for itself, and so does not take as settings."""
    held = [*type(layer).learns.values(), *layer.keeps.values()]
    return [name for name in held if name not in layer.settings]


def build_network(entries: list[Any]) -> Network:
    """The network that `describe_layers` described."""
    network = Network(_build_layers(entries))
    network.set_weights({name: w.map(float) for name, w in network.state().items()})
    return network


def _build_layers(entries: list[Any], depth: int = 0) -> list[Layer]:
    # A dense layer may come with an activation and dropout.
    require(len(entries) <= 3 * MAX_LAYERS and depth < 20, "it has too many layers")
    return [_build(entry, depth) for entry in entries]


def _build(entry: Any, depth: int) -> Layer:
    name = get(entry, "type", str)
    require(name in LAYERS, f"{name!r:.40} is no type of layer")
    arguments = []
    for key in LAYERS[name].settings:
        value = get(entry, key, list, dict, float, int)
        if key == "layers":
            value = _build_layers(get(entry, key, list), depth + 1)
        elif isinstance(value, dict):
            [value] = _build_layers([value], depth + 1)
        arguments.append(value)
    layer = LAYERS[name](*arguments)
    for key in _other_arrays(layer):
        array = as_array(get(entry, key, list), key)
        require(
            array.shape == getattr(layer, key).shape, f'"{key}" has the wrong shape'
        )
        setattr(layer, key, array)
    return layer


def read_document(path: Path, wanted: str) -> dict[str, Any]:
    """The JSON object in a file, if it is of the wanted format and a known version."""
    document = read_json(path)
    found = document.get("format") if isinstance(document, dict) else None
    if found != wanted:
        what, way_out = {
            MODEL: ("model", "Make one with train --save."),
            NETWORK: ("network", "Make one with net.save(path)."),
        }[wanted]
        if found in (MODEL, NETWORK):
            opener = "load(path)" if found == MODEL else "Network.load(path)"
            way_out = f"It is a {found.partition('-')[2]}: open it with {opener}."
        raise DataError(f"{path} is not a purenn {what}. {way_out}")
    with reading(path):
        version = get(document, "version", int)
        require(version >= 1, "its version is unknown")
    if version > VERSION:
        raise DataError(
            f"{path} is from a newer purenn: its format version is {version}, and "
            f"this one reads up to {VERSION}. Upgrade purenn to open it."
        )
    return document


def to_json(document: dict[str, Any]) -> str:
    """JSON with a row of weights on one line, which `json.dumps` cannot do."""
    return _layout(document, "") + "\n"


def _layout(value: Any, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        items = [f"{_layout(k, '')}: {_layout(v, inner)}" for k, v in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], (list, dict, str)):
        items = [_layout(item, inner) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}{closing}"


@contextmanager
def reading(source: Path) -> Iterator[None]:
    """Report any fault found inside the `with` block as damage to this file."""
    try:
        yield
    except (PurennError, OverflowError) as error:
        raise DataError(f"{source} is damaged: {str(error).rstrip('.')}.") from None


def get(entry: Any, key: str, *types: type) -> Any:
    """The value under a key, which must be there and be of one of these types."""
    require(isinstance(entry, dict) and key in entry, f'"{key}" is missing')
    require(type(entry[key]) in types, f'"{key}" holds the wrong type of value')
    return entry[key]


def require(condition: bool, problem: str) -> None:
    """Refuse a file in which this does not hold."""
    if not condition:
        raise DataError(problem)
