"""Export as one Python file that needs only `math`, and so runs on MicroPython.

Its functions are copied from `exported.py`, and the model's tables follow them. The
user's names and labels enter it only as literals, written by `ascii`, so they cannot
become code.
"""

from __future__ import annotations

import re
import textwrap
import unicodedata
from typing import Any

from purenn.data.cells import EMPTY, NO_NUMBER
from purenn.data.features import Feature
from purenn.data.labels import lookup, match
from purenn.errors import PurennError
from purenn.fitting import exported
from purenn.fitting.schema import Schema
from purenn.nn.network import Network
from purenn.storage.network_files import describe_layers
from purenn.storage.replacing import SEAL

_OPENING = '''"""A trained neural network, exported by purenn. It needs only `math`.

predict(row) takes {}.

The {} lets purenn see whether you have edited this file.
"""

import math'''
_TAKES_ROW = """a dict with a value for each of the COLUMNS below: numbers as
numbers, dates as text like "2024-03-31", and None for an empty cell"""
_TAKES_PIXELS = "a flat list of an image's pixels, from 0 to 255"


def python_source(schema: Schema, network: Network) -> str:
    """The text of the file.

    >>> from purenn import fit
    >>> model = fit([{"size": 1, "is": "small"}, {"size": 9, "is": "large"}])
    >>> names = {}
    >>> exec(python_source(model.schema, model.network), names)
    >>> names["predict"]({"size": 8})
    'large'
    """
    target, layers = schema.target, describe_layers(network, exact=False)
    # These two change nothing in a prediction.
    layers = [each for each in layers if each["type"] not in ("identity", "dropout")]
    if not schema.used:
        needed = ["predict", "from_pixels"]
        tables = ["inputs = from_pixels", f"PIXELS = {schema.sizes[0]}"]
    else:
        needed = ["predict", "from_columns", *(f.kind for f in schema.used)]
        tables = ["inputs = from_columns", f"EMPTY = {sorted(EMPTY)!a}"]
        tables += [f"NO_NUMBER = {sorted(NO_NUMBER)!a}", "", "COLUMNS = ["]
        for feature in schema.used:
            tables += _entry(f"{feature.name!a}, {feature.kind}", _arguments(feature))
        tables.append("]")
    tables += ["", f"CLASSES = {list(target.labels)!a}"]
    if not target.labels:
        tables.append(f"MEAN, SCALE = {target.mean!r}, {target.scale!r}")
    tables += ["", "# A dense layer lists each unit's weights and bias.", "LAYERS = ["]
    for layer in layers:
        needed.append(kind := layer.pop("type"))
        if not hasattr(exported, kind):
            raise PurennError(
                f"a .py file cannot hold a layer of the type {kind}. A convolutional "
                "model can be exported as .safetensors."
            )
        arguments = list(layer.values())
        if kind == "dense":
            arguments = list(zip(map(list, zip(*layer["weights"])), layer["bias"]))
        tables += _entry(kind, arguments)
    pieces = [
        _OPENING.format(_TAKES_ROW if schema.used else _TAKES_PIXELS, SEAL),
        *_functions(needed),
        "\n".join([*tables, "]"]),
    ]
    return "\n\n\n".join(pieces) + "\n"


def _functions(needed: list[str]) -> list[str]:
    """The text of these functions in `exported.py`, and of all that they call."""
    from inspect import getsource  # Slow to load, and seldom needed.

    names, found = set(needed), []
    for text in getsource(exported).split("\n\n\n"):
        if (name := re.match(r"def (\w+)", text)) and name[1] in names:
            found.append(text)
            names.update(re.findall(r"(\w+)\(", text))  # Its helpers come further down.
    return found


def _entry(start: str, arguments: list[Any]) -> list[str]:
    """The lines of one item of a list: all on one, or one for each argument."""
    line = f"    ({start}, {arguments!a}),"
    if len(line) <= 88:
        return [line]
    inner = textwrap.indent("\n".join(f"{item!a}," for item in arguments), " " * 8)
    return [f"    ({start}, [", inner, "    ]),"]


def _arguments(feature: Feature) -> list[Any]:
    if feature.kind != "category":
        has_comma = [True] if feature.spelling == "," else []
        return [feature.mean, feature.scale, *has_comma]
    forms = [*lookup(feature.labels), *map(str, feature.labels)]
    # MicroPython knows no Unicode forms, and only the cases of a to z.
    foreign = [form for form in forms if not form.isascii()]
    forms += [*map(str.upper, foreign), *map(str.title, foreign)]
    forms += [unicodedata.normalize(kind, f) for f in forms for kind in ("NFC", "NFD")]
    numbers = {label: j for j, label in enumerate(feature.labels)}
    pairs = zip(forms, match(feature.labels, forms))
    return [feature.width, {f: numbers[c] for f, c in pairs if c in numbers}]
