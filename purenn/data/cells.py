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
NO_NUMBER = EMPTY | {"none", "missing", "-", "--", "–", "—", ".", "..", ":", "\\n"}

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

EPOCH = datetime.date(1970, 1, 1)
DATE_ORDERS = ("day-first", "month-first", "year-first", "month-year", "month-day")
_MONTHS = (
    "january february march april may june july august september october november "
    "december"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_CLOCK = re.compile(
    r"([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]+)?))?"
    r" ?([ap]m)? ?(?:z|utc|gmt)?(?:([+-])([0-9]{2}):?([0-9]{2})?)?"
)
_TIME = re.compile(rf"(?:t|,? | at ){_CLOCK.pattern}$")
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
    """The loosest form of a label. An empty cell has the key "".

    >>> label_key("Yes "), label_key("2.50"), label_key("07"), label_key("N/A")
    ('yes', '2.5', '7', '')
    """
    text = fold(cell)
    if _SHORT_NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')) + 0.0:.15g}"
    return "" if text in EMPTY else text


def label_forms(cell: Cell) -> tuple[str, str, str]:
    """What a label is matched by, in turn: as written, in any case, and by its key.

    >>> label_forms(" Na"), label_forms("1.0"), label_forms("3.10")
    (('Na', 'na', ''), ('1', '1', '1'), ('3.10', '3.10', '3.1'))
    """
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    key = label_key(text)
    text = key if re.fullmatch(r"-?(0|[1-9][0-9]*)[.,]0+", text) else text
    return text, text.casefold(), key


def is_gap(cell: Cell) -> bool:
    """Does this cell, in a column of numbers or dates, say that there is no value?

    >>> is_gap("?"), is_gap("-"), is_gap("0")
    (True, True, False)
    """
    return fold(cell) in NO_NUMBER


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


def read_date(cell: Cell, first_year: int = 1969) -> Reading:
    """A date as days since 1970, in each order that it can be read in.

    A year of two digits is one of the hundred from `first_year` on. A time alone is
    a share of a day.

    >>> read_date("02/01/1970").values
    {'day-first': 1.0, 'month-first': 31.0}
    >>> read_date("Jan 2, 1970 6:00 PM").values["day-first"]
    1.75
    """
    if clock := _CLOCK.fullmatch(fold(cell)):
        return Reading(dict.fromkeys(DATE_ORDERS, _share_of_day(clock)))
    text, time = _split_time(_WEEKDAY.sub("", fold(cell)[:80]))
    if quarter := re.fullmatch(r"([0-9]{4})[- ]?q([1-4])", text):
        text = f"{quarter[1]}-{3 * int(quarter[2]) - 2}"  # Its first month.
    text = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", text)
    match = _DATE.fullmatch(re.sub(r"^([0-9]+)([a-z]{3})([0-9]+)$", r"\1 \2 \3", text))
    if not match:
        return Reading({})
    a, separator, b, c = match.groups()
    if not re.search("[a-z]", match[0]) and not _IN_FIGURES.fullmatch(match[0]):
        return Reading({})
    if c is None and a.isalpha() and separator == "-" and len(b) == 2:  # Mar-24.
        orders = {"month-year": (b, a, "1"), "month-day": ("2000", a, b)}
    elif c is None:  # A month: 2024-03 or 03/2024. But 2024.03 is a number.
        year, month = (a, b) if len(a) == 4 and a.isdigit() else (b, a)
        is_month = len(year) == 4 and separator not in ".,"
        orders = dict.fromkeys(DATE_ORDERS, (year, month, "1")) if is_month else {}
    elif len(a) == 4 and a.isdigit():
        orders = dict.fromkeys(DATE_ORDERS, (a, b, c))
    elif a.isalpha() or b.isalpha():
        orders = dict.fromkeys(DATE_ORDERS, (c, a, b) if a.isalpha() else (c, b, a))
    else:
        orders = {"day-first": (c, b, a), "month-first": (c, a, b)}
        if len(a + b + c) == 6 and len(c) == 2:
            orders["year-first"] = a, b, c
    days = {order: _days(*order, first_year) for order in set(orders.values())}
    found = ((spelling, days[order]) for spelling, order in orders.items())
    return Reading({spelling: d + time for spelling, d in found if d is not None})


def _split_time(text: str) -> tuple[str, float]:
    """The date's text, and the time after it as a share of a day."""
    match = _TIME.search(text)
    if not match or int(match[1]) > 24:
        return text, 0.0
    return text[: match.start()], _share_of_day(match)


def _share_of_day(time: re.Match[str]) -> float:
    hour, minute, second, half, sign, zone_hours, zone_minutes = time.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    ahead = int(sign + "1") * (int(zone_hours or 0) * 60 + int(zone_minutes or 0))
    minutes = hours * 60 + int(minute) - ahead  # In UTC.
    return (minutes * 60 + float(second.replace(",", ".") or 0)) / 86_400


def _days(year: str, month: str, day: str, first_year: int) -> int | None:
    """Days since 1970, or None if there is no such day."""
    for number, name in enumerate(_MONTHS.split(), 1):
        if len(month) >= 3 and name.startswith(month):
            month = str(number)
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    try:
        full = first_year + (int(year) - first_year) % 100 if year[2:] == "" else year
        return (datetime.date(int(full), int(month), int(day)) - EPOCH).days
    except ValueError:
        return None
