"""The model file: one readable JSON object. `docs/formats.md` describes it.

A file holds numbers and names only, so loading one runs no code. Every part of
it is checked on the way in.
"""

from __future__ import annotations

import json
import math
from typing import Any

from purenn.data.cells import DATE_ORDERS, fold, label_key
from purenn.data.features import Feature
from purenn.data.files import Path, read_json
from purenn.errors import DataError, PurennError, printable
from purenn.linalg import Matrix, Vector
from purenn.model.schema import Schema
from purenn.nn.activations import ACTIVATIONS, LeakyReLU
from purenn.nn.building import check_sizes
from purenn.nn.dropout import Dropout
from purenn.nn.layers import Dense
from purenn.nn.network import Network

FORMAT, VERSION = "purenn-model", 1

# Each type of layer, and the arguments that build it, which it keeps as attributes.
LAYERS: dict[str, tuple[Any, list[str]]] = {
    "dense": (Dense, ["weights", "bias"]),
    **{name: (kind, []) for name, kind in ACTIVATIONS.items()},
    "leaky_relu": (LeakyReLU, ["slope"]),
    "dropout": (Dropout, ["rate"]),
}
_SCALED = ["mean", "scale", "low", "high", "spelling", "unit"]
_FIELDS = {"number": _SCALED, "date": _SCALED, "category": ["labels"], "ignored": []}


def describe_layers(network: Network) -> list[dict[str, Any]]:
    """The layers as plain data. A layer that the format does not know is refused.

    >>> describe_layers(Network.from_weights({"W1": [[2]], "B1": [1]}, output="tanh"))
    [{'type': 'dense', 'weights': [[2.0]], 'bias': [1.0]}, {'type': 'tanh'}]
    """
    names = {kind: name for name, (kind, _) in LAYERS.items()}
    described = []
    for i, layer in enumerate(network.layers, 1):
        if type(layer) not in names:
            known = ", ".join(kind.__name__ for kind in names)
            raise PurennError(
                f"cannot save {layer!r}, item {i} of the network's layers: a file "
                f"holds no code, and knows only {known}."
            )
        entry: dict[str, Any] = {"type": names[type(layer)]}
        for argument in LAYERS[entry["type"]][1]:
            value = getattr(layer, argument)
            is_array = isinstance(value, (Matrix, Vector))
            entry[argument] = value.map(float).tolist() if is_array else float(value)
        described.append(entry)
    return described


def describe_schema(schema: Schema) -> dict[str, Any]:
    """The handling of the columns as plain data.

    >>> describe_schema(Schema([], Feature("y", "category", labels=(0, 1))))["target"]
    {'name': 'y', 'kind': 'category', 'note': '', 'labels': (0, 1)}
    """

    def describe(feature: Feature) -> dict[str, Any]:
        fields = ["name", "kind", "note", *_FIELDS[feature.kind]]
        return {field: getattr(feature, field) for field in fields}

    return {
        "columns": [describe(feature) for feature in schema.features],
        "image": schema.image,
        "target": describe(schema.target),
        "target_at": schema.target_at,
    }


def to_text(
    schema: Schema,
    network: Network,
    linear: Network | None,
    scores: dict[str, Any],
    summary: str,
) -> str:
    """The text of a model file. It is read back first, so it is known to open."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "summary": summary.split("\n"),
        "scores": scores,
        **describe_schema(schema),
        "layers": describe_layers(network),
        "linear": linear and describe_layers(linear),
    }
    text = _layout(document, "") + "\n"
    _from_document(json.loads(text), "this model")
    return text


def _layout(value: Any, margin: str) -> str:
    """JSON with a row of weights on one line, which `json.dumps` cannot do."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        items = [f"{_layout(k, '')}: {_layout(v, inner)}" for k, v in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], (list, dict, str)):
        items = [_layout(item, inner) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}{closing}"


def read(path: Path) -> dict[str, Any]:
    """The parts of the model in a file, under the names that `Model` gives them."""
    document = read_json(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError(f"{path} is not a purenn model. Make one with train --save.")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise DataError(
            f"{path} is from a newer purenn: its format version is {version}, and "
            f"this one reads up to {VERSION}. Upgrade purenn to open it."
        )
    return _from_document(document, path)


def _from_document(document: dict[str, Any], source: Path) -> dict[str, Any]:
    try:
        _require(_get(document, "version", int) == VERSION, "its version is unknown")
        schema = _schema(document)
        scores, lines = _get(document, "scores", dict), _get(document, "summary", list)
        _get(scores, "metric", str), _get(scores, "network", float)
        has_linear = _get(document, "linear", list, type(None)) is not None
        return {
            "schema": schema,
            "network": _network(_get(document, "layers", list), schema),
            "linear": _network(document["linear"], schema) if has_linear else None,
            "scores": scores,
            "summary": "\n".join(printable(str(line)) for line in lines),
        }
    except (PurennError, OverflowError) as error:
        raise DataError(f"{source} is damaged: {str(error).rstrip('.')}.") from None


def _schema(document: dict[str, Any]) -> Schema:
    schema = Schema(
        [_feature(entry) for entry in _get(document, "columns", list)],
        _feature(_get(document, "target", dict)),
        _get(document, "target_at", int),
        tuple(_get(document, "image", list)),
    )
    names = [fold(feature.name) for feature in [*schema.features, schema.target]]
    _require(len(set(names)) == len(names), "a column's name is repeated")
    is_target = schema.target.kind == "number" or schema.target.width > 1
    _require(is_target, "the target is neither a number nor two or more classes")
    _require(0 <= schema.target_at < len(names), '"target_at" is out of range')
    is_size = [type(n) is int and n > 0 for n in schema.image] == [True, True]
    _require(not schema.image or (is_size and not schema.features), '"image" is wrong')
    return schema


def _feature(entry: Any) -> Feature:
    name, kind, note = (_get(entry, key, str) for key in ("name", "kind", "note"))
    _require(kind in _FIELDS, f"{kind!r:.40} is no kind of column")
    if kind == "ignored":
        return Feature(name, kind, note)
    if kind == "category":
        labels = _get(entry, "labels", list)
        plain = all(isinstance(label, (str, int, float)) for label in labels)
        distinct = plain and 0 < len(labels) == len(set(map(label_key, labels)))
        _require(
            distinct, f"the labels of {name!r:.60} are not distinct texts or numbers"
        )
        return Feature(name, kind, note, labels=tuple(labels))
    mean, scale, low, high = (float(_get(entry, k, float, int)) for k in _SCALED[:4])
    spelling, unit = _get(entry, "spelling", str), _get(entry, "unit", str)
    sound = math.isfinite(mean + scale + low + high) and scale > 0
    _require(sound, f"the scaling of {name!r:.60} is not finite and positive")
    _require(spelling in ("", ".", ",", *DATE_ORDERS), "a spelling is unknown")
    return Feature(name, kind, note, mean, scale, low, high, spelling, unit)


def _network(entries: list[Any], schema: Schema) -> Network:
    layers = []
    check_sizes([1] * (len(entries) // 3 + 2))  # Up to three entries for each layer.
    for entry in entries:
        name = _get(entry, "type", str)
        _require(name in LAYERS, f"{name!r:.40} is no type of layer")
        kind, arguments = LAYERS[name]
        layers.append(kind(*(_get(entry, a, list, float, int) for a in arguments)))
    network = Network(layers)
    network.set_weights({name: w.map(float) for name, w in network.weights().items()})
    dense = [layer for layer in layers if isinstance(layer, Dense)]
    sizes = (dense[0].inputs, dense[-1].units) if dense else None
    _require(sizes == schema.sizes, "the network's sizes do not fit the columns")
    ends_well = type(layers[-1]) is ACTIVATIONS[schema.output]
    _require(
        ends_well or schema.task == "regression", f"the output is no {schema.output}"
    )
    return network


def _get(entry: Any, key: str, *types: type) -> Any:
    _require(isinstance(entry, dict) and key in entry, f'"{key}" is missing')
    _require(type(entry[key]) in types, f'"{key}" holds the wrong type of value')
    return entry[key]


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise DataError(problem)
