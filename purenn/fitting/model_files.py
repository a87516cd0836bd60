"""The model file: one readable JSON object. `docs/formats.md` describes it."""

from __future__ import annotations

import json
import math
from typing import Any

from purenn.data.cells import DATE_ORDERS, fold, label_forms
from purenn.data.features import Feature
from purenn.data.files import Path
from purenn.errors import printable
from purenn.fitting.schema import Schema
from purenn.nn.functions import ACTIVATIONS
from purenn.nn.network import Network
from purenn.storage.documents import MODEL, VERSION, get, reading, require, to_json
from purenn.storage.network_files import (
    build_network,
    check_fits_floats,
    describe_layers,
)

_SCALED = ["mean", "scale", "low", "high", "spelling", "unit"]
_FIELDS = {
    "number": _SCALED,
    "date": [*_SCALED, "first_year"],
    "category": ["labels"],
    "ignored": [],
}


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
        "has_header": schema.has_header,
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
        "format": MODEL,
        "version": VERSION,
        "summary": summary.split("\n"),
        "scores": scores,
        **describe_schema(schema),
        "layers": describe_layers(network),
        "linear": linear and describe_layers(linear),
    }
    text = to_json(document)
    from_document(json.loads(text), "this model")
    return text


def from_document(document: dict[str, Any], source: Path) -> dict[str, Any]:
    """The parts of the model in a file, under the names that `Model` gives them."""
    with reading(source):
        schema = _schema(document)
        scores, lines = get(document, "scores", dict), get(document, "summary", list)
        get(scores, "metric", str), get(scores, "network", float)
        has_linear = get(document, "linear", list, type(None)) is not None
        return {
            "schema": schema,
            "network": _network(document, "layers", schema),
            "linear": _network(document, "linear", schema) if has_linear else None,
            "scores": scores,
            "summary": "\n".join(printable(str(line)) for line in lines),
        }


def _schema(document: dict[str, Any]) -> Schema:
    features = [_feature(entry) for entry in get(document, "columns", list)]
    target = _feature(get(document, "target", dict))
    at, image = get(document, "target_at", int), tuple(get(document, "image", list))
    names = [fold(feature.name) for feature in [*features, target]]
    # A version 1 file lacks "has_header". With no header, the names are 1, 2 and so on.
    own = set(names) - {"target"}
    is_numbered = own == {str(j + 1) for j in range(len(own))}
    has_header = bool(document.get("has_header", not is_numbered))
    schema = Schema(features, target, at, image, has_header)
    require(len(set(names)) == len(names), "a column's name is repeated")
    is_target = target.kind == "number" or target.width > 1
    require(is_target, "the target is neither a number nor two or more classes")
    require(0 <= at < len(names), '"target_at" is out of range')
    if image:
        is_size = [type(n) is int and n > 0 for n in image] == [True, True]
        is_right = is_size and len(schema.used) in (0, math.prod(image))
        require(is_right, '"image" is wrong')
    return schema


def _feature(entry: Any) -> Feature:
    name, kind, note = (get(entry, key, str) for key in ("name", "kind", "note"))
    require(kind in _FIELDS, f"{kind!r:.40} is no kind of column")
    if kind == "ignored":
        return Feature(name, kind, note)
    if kind == "category":
        labels = get(entry, "labels", list)
        plain = all(isinstance(label, (str, int, float)) for label in labels)
        distinct = plain and 0 < len(labels) == len(set(map(label_forms, labels)))
        fault = f"the labels of {name!r:.60} are not distinct texts or numbers"
        require(distinct, fault)
        return Feature(name, kind, note, labels=tuple(labels))
    mean, scale, low, high = (float(get(entry, k, float, int)) for k in _SCALED[:4])
    spelling, unit = get(entry, "spelling", str), get(entry, "unit", str)
    sound = math.isfinite(mean + scale + low + high) and scale > 0
    require(sound, f"the scaling of {name!r:.60} is not finite and positive")
    require(spelling in ("", ".", ",", *DATE_ORDERS), "a spelling is unknown")
    first_year = get({"first_year": 1969, **entry}, "first_year", int)
    require(1 <= first_year <= 9900, '"first_year" is out of range')
    return Feature(name, kind, note, mean, scale, low, high, spelling, unit, first_year)


def _network(document: dict[str, Any], key: str, schema: Schema) -> Network:
    network = build_network(document, key)
    check_fits_floats(network)
    sizes = network.input_width(), network.output_width(None)
    require(sizes == schema.sizes, "the network's sizes do not fit the columns")
    if schema.target.labels:
        ends_well = type(network.layers[-1]) is ACTIVATIONS[schema.output]
        require(ends_well, f"the output is no {schema.output}")
    return network
