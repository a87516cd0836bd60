"""Export as one Python file that needs only `math`, and so runs on MicroPython.

The file is put together from the fixed pieces below. The user's names and labels
enter it only as literals, written by `ascii`, so they cannot become code.
"""

from __future__ import annotations

import textwrap
import unicodedata
from typing import Any

from purenn.data.cells import EMPTY, Cell, label_key
from purenn.data.features import Feature
from purenn.errors import PurennError
from purenn.model.network_files import describe_layers
from purenn.model.schema import Schema
from purenn.nn.network import Network

_OPENING = '''"""A trained neural network, exported by purenn. It needs only `math`.

predict(row) takes {}.
"""

import math
'''
_TAKES_ROW = """a dict with a value for each of the COLUMNS below: numbers as
numbers, dates as text like "2024-03-31", and None for an empty cell"""
_TAKES_PIXELS = "a flat list of an image's pixels, from 0 to 255"

_PREDICT = '''
def outputs(row):
    """The network's last layer: probabilities, or a standardized number."""
    x = inputs(row)
    for function, arguments in LAYERS:
        x = function(x, *arguments)
    return x


def predict(row):
    y = outputs(row)
    return {}
'''
_ANSWERS = {
    "identity": "y[0] * SCALE + MEAN",
    "sigmoid": "CLASSES[1] if y[0] > 0.5 else CLASSES[0]",
    "softmax": "CLASSES[y.index(max(y))]",
}

_FUNCTIONS = {
    "pixels": """
def inputs(pixels):
    if len(pixels) != PIXELS:
        raise ValueError("an image must have %d pixels" % PIXELS)
    return [level / 255 for level in pixels]
""",
    "columns": """
def inputs(row):
    cells = {tidy(name): value for name, value in row.items()}
    x = []
    for name, function, arguments in COLUMNS:
        if tidy(name) not in cells:
            raise ValueError("the row lacks the column " + name)
        x += function(cells[tidy(name)], *arguments)
    return x


def tidy(value):
    if type(value) is float:
        value = "%.15g" % (value + 0.0)
    text = "" if value is None else " ".join(str(value).lower().split())
    return "" if text in EMPTY else text
""",
    "number": """
def number(value, mean, scale):
    return [(float(value) - mean) / scale if tidy(value) else 0.0]
""",
    "category": """
def category(value, *labels):
    return [float(tidy(value) in map(tidy, spellings)) for spellings in labels]
""",
    "date": '''
def date(value, mean, scale):
    """Days since 1970, from text like 2024-03-31 or 2024-03-31T18:30+02:00."""
    text = tidy(value).rstrip("z")
    if not text:
        return [0.0]
    if text[4:5] != "-":
        raise ValueError("write dates like 2024-03-31, not " + text)
    year, month, day = [int(part) for part in (text[:10] + "-1").split("-")[:3]]
    if month < 3:  # Start the year in March, so that a leap day comes last.
        year, month = year - 1, month + 12
    days = 365 * year + year // 4 - year // 100 + year // 400
    days += (153 * (month - 3) + 2) // 5 + day - 719469
    time_and_zone = text[11:].replace("+", "-").split("-")
    for sign, clock in zip([1, -1 if "+" in text else 1], time_and_zone):
        clock = clock.replace(":", "").strip()
        for part, length in zip([clock[:2], clock[2:4], clock[4:]], [24, 1440, 86400]):
            days += sign * float(part or 0) / length
    return number(days, mean, scale)
''',
    "dense": """
def dense(x, *units):
    return [sum(a * w for a, w in zip(x, weights)) + bias for weights, bias in units]
""",
    "identity": """
def identity(x):
    return x
""",
    "relu": """
def relu(x):
    return [max(a, 0.0) for a in x]
""",
    "leaky_relu": """
def leaky_relu(x, slope):
    return [a if a > 0 else slope * a for a in x]
""",
    "dropout": """
def dropout(x, rate):
    return x  # It drops values only in training.
""",
    "step": """
def step(x):
    return [float(a > 0) for a in x]
""",
    "tanh": """
def tanh(x):
    return [math.tanh(a) for a in x]
""",
    "sigmoid": """
def sigmoid(x):
    return [math.exp(min(a, 0)) / (1 + math.exp(-abs(a))) for a in x]
""",
    "softmax": """
def softmax(x):
    powers = [math.exp(a - max(x)) for a in x]
    return [power / sum(powers) for power in powers]
""",
}


def python_source(schema: Schema, network: Network) -> str:
    """The text of the file.

    >>> from purenn import fit
    >>> model = fit([{"size": 1, "is": "small"}, {"size": 9, "is": "large"}])
    >>> exported = {}
    >>> exec(python_source(model.schema, model.network), exported)
    >>> exported["predict"]({"size": 8})
    'large'
    """
    layers, target = describe_layers(network), schema.target
    if schema.image:
        needed, tables = ["pixels"], [f"PIXELS = {schema.sizes[0]}"]
    else:
        needed = ["columns", *(feature.kind for feature in schema.used)]
        if "date" in needed:
            needed.append("number")
        tables = [f"EMPTY = {sorted(EMPTY)}", "", "COLUMNS = ["]
        for feature in schema.used:
            tables += _entry(f"{feature.name!a}, {feature.kind}", _arguments(feature))
        tables.append("]")
    tables.append("")
    if target.labels:
        tables.append(f"CLASSES = {list(target.labels)!a}")
    else:
        tables.append(f"MEAN, SCALE = {target.mean!r}, {target.scale!r}")
    tables += ["", "# A dense layer lists each unit's weights and bias.", "LAYERS = ["]
    for layer in layers:
        needed.append(kind := layer.pop("type"))
        if kind not in _FUNCTIONS:
            raise PurennError(f"a .py file cannot hold a layer of the type {kind}.")
        if kind == "dense":
            tables += _entry(
                kind, list(zip(map(list, zip(*layer["weights"])), layer["bias"]))
            )
        else:
            tables += _entry(kind, list(layer.values()))
    pieces = [
        _OPENING.format(_TAKES_PIXELS if schema.image else _TAKES_ROW),
        _PREDICT.format(_ANSWERS[schema.output]),
        *(_FUNCTIONS[name] for name in dict.fromkeys(needed)),
        "\n" + "\n".join([*tables, "]"]) + "\n",
    ]
    return "\n".join(pieces)


def _entry(start: str, arguments: list[Any]) -> list[str]:
    """The lines of one item of a list: all on one, or one for each argument."""
    line = f"    ({start}, {arguments!a}),"
    if len(line) <= 88:
        return [line]
    inner = textwrap.indent("\n".join(f"{item!a}," for item in arguments), " " * 8)
    return [f"    ({start}, [", inner, "    ]),"]


def _arguments(feature: Feature) -> list[Any]:
    if feature.kind == "category":
        return [_spellings(label) for label in feature.labels]
    return [feature.mean, feature.scale]


def _spellings(label: Cell) -> list[str]:
    """The forms a label may come in. MicroPython folds only the letters a to z."""
    text = str(label)
    if text.isascii():
        return [text] if text.lower() == label_key(label) else [text, label_key(label)]
    cased = {text, text.lower(), text.upper(), text.title(), label_key(label)}
    composed = {unicodedata.normalize("NFC", form) for form in cased}
    return sorted(cased | composed | {unicodedata.normalize("NFD", c) for c in cased})
