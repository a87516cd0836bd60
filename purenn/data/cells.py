"""What one cell means. No other file decides that.

A cell can have two meanings. "1,234" is a thousand or about one, and
"03/04/2024" is in March or in April. So a cell is given all of its readings,
each under the name of its spelling, and its column settles which is meant.

>>> read_number("1,234").values
{'.': 1234.0, ',': 1.234}
>>> read_number("1.234,5 €")
Reading(values={',': 1234.5}, unit='€')
"""

from __future__ import annotations

import datetime
import re
import unicodedata
from typing import NamedTuple, Union

# A file's cells are all text. Rows given from Python may hold numbers.
Cell = Union[str, float]

EMPTY = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "?"}
# These stand for "no value" among numbers, but are fair labels among words.
_NO_NUMBER = EMPTY | {"none", "missing", "-", "--", "–", "—", ".", "..", "\\n"}

# A number that a float holds exactly, and whose comma cannot mean thousands.
_SHORT_NUMBER = re.compile(
    r"[+-]?[0-9]{1,15}(\.[0-9]{1,20}|,(?![0-9]{3}$)[0-9]{1,20})?(e[+-][0-9]{1,2})?"
)
_CURRENCY = "$¢£¥₩₪₫€₱₴₹₺₽฿"
_MONEY = rf"[a-z]{{0,2}}[{_CURRENCY}]|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|kr|rs"
_AMOUNT = re.compile(
    rf"""(?P<sign>[+-]?)\ ?(?P<currency>{_MONEY})?\ ?(?P<sign2>[+-]?)
    (?P<digits>[.,]?[0-9](?:[0-9.,'’\ ]*[0-9])?[.,]?(?:e[+-]?[0-9]+)?)
    \ ?(?P<unit>(?:[%°{_CURRENCY}]|[^\W\d_])[^\d\s-]{{0,7}}[23]?)?(?P<sign3>-?)""",
    re.VERBOSE,
)
_DIGITS = {
    mark: re.compile(
        rf"[0-9]*(?:[{mark}][0-9]*)?(?:e[+-]?[0-9]+)?"  # No thousands separators,
        rf"|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{2}})*"  # or lakhs and thousands.
        rf"(?:[{other}'’ ][0-9]{{3}})+(?:[{mark}][0-9]*)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}

_MONTHS = (
    "january february march april may june july august september october november "
    "december"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_TIME = re.compile(
    r"(?:t|,? | at )([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]+)?))?"
    r" ?([ap]m)? ?(?:z|utc|gmt)?(?:([+-])([0-9]{2}):?([0-9]{2})?)?$"
)
# With no month's name to go by, only these forms count: 1,001.01 is no date.
_IN_FIGURES = re.compile(r"[0-9]+([-/]|\. ?)[0-9]{1,2}\1[0-9]+|[0-9]+[-/][0-9]+")
_DATE = re.compile(r"(\w{1,9})([-/., ]{1,2})(\w{1,9})(?:[-/., ]{1,2}([0-9]{1,4}))?")


class Reading(NamedTuple):
    """The values a cell could have, by spelling, and the unit written beside it.

    >>> read_number("12 %"), read_number("twelve")
    (Reading(values={'.': 12.0, ',': 12.0}, unit='%'), Reading(values={}, unit=''))
    """

    values: dict[str, float]
    unit: str = ""


def fold(cell: object) -> str:
    """Text without what does not count: letter case, spacing and Unicode form.

    >>> fold(" Cafe\\u0301  AU lait ") == fold("café au lait")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())


def label_key(cell: Cell) -> str:
    """What a category or class is matched by. An empty cell has the key "".

    >>> label_key("Yes "), label_key("1.0"), label_key(1), label_key("N/A")
    ('yes', '1', '1', '')
    """
    text = fold(cell)
    if _SHORT_NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')) + 0.0:.15g}"
    return "" if text in EMPTY else text


def is_gap(cell: Cell) -> bool:
    """Does this cell, in a column of numbers or dates, say that there is no value?

    >>> is_gap("?"), is_gap("-"), is_gap("0")
    (True, True, False)
    """
    return fold(cell) in _NO_NUMBER


def sort_of(cell: str) -> str | None:
    """What sort of value this is: "date", a number's unit, or None for a word.

    >>> sort_of("1,5"), sort_of("400 nm"), sort_of("3 May 2024"), sort_of("size")
    ('', 'nm', 'date', None)
    """
    if cell.replace(".", "", 1).isdecimal():  # The usual case, decided quickly.
        return ""
    if read_date(cell).values:
        return "date"
    values, unit = read_number(cell)
    return ("" if is_currency(unit) else unit) if values else None


def is_value(cell: str) -> bool:
    """Is this a number or a date, in any spelling?

    >>> is_value("1,5"), is_value("size")
    (True, False)
    """
    return sort_of(cell) is not None


def is_fault(cell: Cell) -> bool:
    """Is this what a program writes when its arithmetic fails?

    >>> is_fault("-inf"), is_fault("#DIV/0!"), is_fault("3+")
    (True, True, False)
    """
    return bool(re.fullmatch(r"[+-]?(inf|infinity|∞)|#.+[!?]", fold(cell)))


def read_number(cell: Cell) -> Reading:
    """A number's value with a decimal point, and with a decimal comma.

    A percent or currency sign is the number's unit, so 12% is 12. Brackets and
    a minus sign at the end are how accountants write negative numbers.

    >>> read_number("($1,200.50)")
    Reading(values={'.': -1200.5}, unit='$')
    """
    if not isinstance(cell, str):
        return Reading({".": cell + 0.0})
    text = fold(cell).replace("−", "-").replace("–", "-")
    if text.endswith(")"):
        text = text[:-1].replace("(", "-", 1) if "(" in text else ""
    match = _AMOUNT.fullmatch(text) if len(text) < 400 else None
    if not match:
        return Reading({})
    sign = match["sign"] + match["sign2"] + match["sign3"]
    values = {
        mark: float(sign + re.sub(rf"[^0-9e{mark}+-]", "", digits).replace(",", "."))
        for mark, pattern in _DIGITS.items()
        if len(sign) < 2 and pattern.fullmatch(digits := match["digits"])
    }
    return Reading(values, (match["currency"] or "") + (match["unit"] or ""))


def is_currency(unit: str) -> bool:
    """Is this unit money? People often leave its sign off some of the cells.

    >>> is_currency("€"), is_currency("%")
    (True, False)
    """
    return bool(re.fullmatch(_MONEY, unit))


def read_date(cell: Cell) -> Reading:
    """A date as days since 1970, read day first, month first and year first.

    >>> read_date("02/01/1970").values
    {'day-first': 1.0, 'month-first': 31.0}
    >>> read_date("Jan 2, 1970 6:00 PM").values["day-first"]
    1.75
    """
    text, time = _split_time(_WEEKDAY.sub("", fold(cell)[:80]))
    text = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", text)
    match = _DATE.fullmatch(re.sub(r"^([0-9]+)([a-z]{3})([0-9]+)$", r"\1 \2 \3", text))
    if not match:
        return Reading({})
    a, separator, b, c = match.groups()
    if not re.search("[a-z]", match[0]) and not _IN_FIGURES.fullmatch(match[0]):
        return Reading({})
    if c is None:  # A month: 2024-03, Mar-24 or 03/2024. But 2024.03 is a number.
        year, month = (a, b) if len(a) == 4 and a.isdigit() else (b, a)
        is_month = len(year) == 4 or (month.isalpha() and separator == "-")
        sure = (year, month, "1") if is_month and separator not in ".," else None
    elif len(a) == 4 and a.isdigit():
        sure = a, b, c
    elif a.isalpha():
        sure = c, a, b
    elif b.isalpha() or "." in separator:  # Points go with the day first.
        sure = c, b, a
    else:
        orders = {"day-first": (c, b, a), "month-first": (c, a, b)}
        if len(a + b + c) == 6 and len(c) == 2:
            orders["year-first"] = a, b, c
        return _dates(orders, time)
    return _dates(dict.fromkeys(DATE_ORDERS, sure) if sure else {}, time)


DATE_ORDERS = ("day-first", "month-first", "year-first")


def _split_time(text: str) -> tuple[str, float]:
    """The date's text, and the time after it as a share of a day, in UTC."""
    match = _TIME.search(text)
    if not match or int(match[1]) > 24:
        return text, 0.0
    hour, minute, second, half, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    ahead = int(sign + "1") * (int(zone_hours or 0) * 60 + int(zone_minutes or 0))
    minutes = hours * 60 + int(minute) - ahead
    seconds = minutes * 60 + float(second.replace(",", ".") or 0)
    return text[: match.start()], seconds / 86_400


def _dates(orders: dict[str, tuple[str, str, str]], time: float) -> Reading:
    values = {}
    for spelling, (year, month, day) in orders.items():
        for number, name in enumerate(_MONTHS.split(), 1):
            if len(month) >= 3 and name.startswith(month):
                month = str(number)
        if len(year) == 2:  # As in POSIX: 69 is 1969, and 68 is 2068.
            year = ("19" if year >= "69" else "20") + year
        try:
            date = datetime.date(int(year), int(month), int(day))
        except ValueError:
            continue  # There is no such day, so this is not the spelling.
        if len(year) == 4 and len(month) < 3 and len(day) < 3:
            values[spelling] = (date - datetime.date(1970, 1, 1)).days + time
    return Reading(values)
