"""The code of an exported `.py` file, with a tiny model at its end as an example.

`to_python` copies the functions that a model needs from here, and writes that model's
own tables after them. It reads this file once from the top, so a function must stand
below all that call it. The result has to run on MicroPython, so this file imports only
`math`. It cannot even import `typing`, and so some types stand in quotes.

>>> predict({"size": 8})
'large'
"""

import math


def predict(row: object) -> object:
    """A label or a number. A row in which every cell is empty gets None."""
    if isinstance(row, dict) and row and all(v in (None, "") for v in row.values()):
        return None
    y = outputs(row)
    if not CLASSES:
        return y[0] * SCALE + MEAN
    if len(y) == 1:  # It is the probability of the second class.
        return CLASSES[1] if y[0] > 0.5 else CLASSES[0]
    return CLASSES[y.index(max(y))]


def outputs(row: object) -> list[float]:
    """The network's last layer: probabilities, or a standardized number."""
    x = inputs(row)
    for function, arguments in LAYERS:
        x = function(x, *arguments)
    return x


def from_pixels(pixels: object) -> list[float]:
    levels = list(pixels)  # type: ignore[call-overload]
    if len(levels) != PIXELS:
        raise ValueError("an image must have " + str(PIXELS) + " pixels")
    return [level / 255 for level in levels]


def from_columns(row: object) -> list[float]:
    pairs = row.items()  # type: ignore[attr-defined]
    cells = {tidy(name).lower(): value for name, value in pairs}
    x = []
    for name, function, arguments in COLUMNS:
        if tidy(name).lower() not in cells:
            raise ValueError("the row lacks the column " + name)
        try:
            x += function(cells[tidy(name).lower()], *arguments)
        except ValueError as error:
            raise ValueError(name + ": " + str(error))  # noqa: B904 MicroPython warns.
    return x


def category(value: object, width: int, places: dict[str, int]) -> list[float]:
    """One-hot. A label is looked for as written, in lower case, and as a number."""
    text = tidy(value)
    key = "" if text.lower() in EMPTY else text.lower()
    if is_short_number(key):
        whole, _, decimals = key.replace(",", ".").partition(".")
        is_whole = decimals and not decimals.strip("0") and str(int(whole)) == whole
        amount = float(key.replace(",", ".")) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
        key = "%.15g" % amount  # noqa: UP031 (Not every board has f-strings.)
        if is_whole:  # 7.0 is the label 7.
            text = key
    for form in (text, text.lower(), key):
        if form in places:
            return [float(j == places[form]) for j in range(width)]
    return [0.0] * width


def is_short_number(text: str) -> bool:
    """Is it a number that a float holds exactly, with no comma for thousands?"""
    digits, e, power = text.partition("e")
    whole, mark, decimals = digits.replace(",", ".").partition(".")
    if whole[:1] in ("+", "-"):
        whole = whole[1:]
    return (
        0 < len(whole) < 16
        and len(mark) <= len(decimals) < 21
        and not shape(whole + decimals).strip("0")
        and shape(e + power) in ("", "e+0", "e-0", "e+00", "e-00")
        and not shape(text).endswith(",000")
    )


def date(value: object, mean: float, scale: float) -> list[float]:
    """Days since 1970, from text like 2024-03-31, 2024-03-31T18:30+02:00 or 18:30."""
    text = tidy(value).lower()
    if text in NO_NUMBER:
        return [0.0]
    try:
        if shape(text).startswith("00:"):
            days = seconds_since_midnight(text, last_hour=99) / 86400
        elif shape(text) == "0000-00":
            days = days_since_1970(text + "-01")
        elif text[10:11] in ("t", " "):
            days = days_since_1970(text[:10])
            days += seconds_since_midnight(text[11:], last_hour=24) / 86400
        else:
            days = days_since_1970(text)
        return number(days, mean, scale)
    except ValueError:
        advice = "write a date that exists, like 2024-03-31 or 2024-03-31T18:30, not "
    raise ValueError(advice + text)


def number(
    value: "float | str | None", mean: float, scale: float, decimal_comma: bool = False
) -> list[float]:
    """The number, standardized. An empty cell counts as the mean."""
    text = tidy(value).lower()
    if value is None or text in NO_NUMBER:
        return [0.0]
    # Where decimals follow a comma, the text 1.500 may well mean 1500.
    is_unclear = decimal_comma and type(value) is str and shape(text).endswith(".000")
    if is_unclear or "_" in text or not abs(float(value)) < 1e150:
        raise ValueError("this is not a plain number: " + text)
    return [(float(value) - mean) / scale]


def days_since_1970(text: str) -> float:
    if shape(text) != "0000-00-00":
        raise ValueError(text)
    year, month, day = map(int, text.split("-"))
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    lengths = [31, 29 if is_leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if not (year and 1 <= month <= 12 and 1 <= day <= lengths[month - 1]):
        raise ValueError(text)
    past = year - 1
    leap_days = past // 4 - past // 100 + past // 400
    days = 365 * past + leap_days + sum(lengths[: month - 1]) + day
    return days - 719163  # Counted so, 1970-01-01 is day 719163.


def seconds_since_midnight(text: str, last_hour: int) -> float:
    """From text like 18:30, 18:30:05.5, 18:30z or 18:30+02:00, in universal time."""
    sign = "-" if "-" in text else "+"
    clock, has_zone, zone = text.replace("z", "+00", 1).partition(sign)
    whole, point, decimals = shape(clock).partition(".")
    if point:
        is_clock = whole == "00:00:00" and decimals != "" and not decimals.strip("0")
    else:
        is_clock = whole in ("00:00", "00:00:00")
    if not is_clock or (has_zone and shape(zone) not in ("00", "0000", "00:00")):
        raise ValueError(text)
    hours, minutes, seconds = int(clock[:2]), int(clock[3:5]), float(clock[6:] or 0)
    if hours > last_hour or minutes > 59 or seconds >= 60:
        raise ValueError(text)
    zone = zone.replace(":", "") + "0000"
    minutes_ahead = int(sign + zone[:2]) * 60 + int(sign + zone[2:4])
    return (hours * 60 + minutes - minutes_ahead) * 60 + seconds


def tidy(value: object) -> str:
    """The value as text, with single spaces between its words and none around them."""
    return "" if value is None else " ".join(str(value).split())


def shape(text: str) -> str:
    """The text with a 0 for each digit, so that 18:30 has the shape 00:00."""
    return "".join("0" if "0" <= c <= "9" else c for c in text)


def dense(x: list[float], *units: tuple[list[float], float]) -> list[float]:
    return [sum(a * w for a, w in zip(x, weights)) + bias for weights, bias in units]


def relu(x: list[float]) -> list[float]:
    return [max(a, 0.0) for a in x]


def leaky_relu(x: list[float], slope: float) -> list[float]:
    return [a if a > 0 else slope * a for a in x]


def step(x: list[float]) -> list[float]:
    return [float(a > 0) for a in x]


def tanh(x: list[float]) -> list[float]:
    return [math.tanh(a) for a in x]


def sigmoid(x: list[float]) -> list[float]:
    return [math.exp(min(a, 0)) / (1 + math.exp(-abs(a))) for a in x]


def softmax(x: list[float]) -> list[float]:
    powers = [math.exp(a - max(x)) for a in x]
    return [power / sum(powers) for power in powers]


# The example. An export has the tables of its own model here.
inputs = from_columns
PIXELS = 0
EMPTY = ["", "?"]
NO_NUMBER = ["", "?", "-"]
COLUMNS = [("size", number, (5.0, 4.0))]
CLASSES = ["small", "large"]
MEAN, SCALE = 0.0, 1.0
LAYERS = [(dense, [([1.0], 0.5)])]
