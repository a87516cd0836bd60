"""What a column holds: numbers, dates or text.

A cell alone may have two readings, or none. The other cells of its column
decide. Where they cannot, the user is asked, and nothing is guessed.

>>> table = Table(["price"], [["1,234"], ["?"], ["2,5"]])
>>> kind_of(table, "price"), read_column(table, "price", "number")
('number', ([1.234, None, 2.5], Style(spelling=',', unit='', first_year=1969)))
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, Callable, NamedTuple, Optional

from purenn.data import cells
from purenn.data.cells import Cell, Reading
from purenn.data.remarks import Remark
from purenn.data.table import Table
from purenn.errors import DataError, quoted

Values = list[Optional[float]]

FEW = 12  # So many distinct numbers may well be codes, as months are.
LARGEST = 1e150  # Its square still fits in a float.


class Style(NamedTuple):
    """How a column is written: its decimal mark or date order, and its unit.

    >>> read_column(Table(["c"], [["2,5 kg"]]), "c", "number")[1]
    Style(spelling=',', unit='kg', first_year=1969)
    """

    spelling: str = ""
    unit: str = ""
    first_year: int = 1969  # A year of two digits is one of the hundred from here on.


def kind_of(table: Table, name: str) -> str:
    """Tell "number", "date" and "text" apart.

    A few odd cells do not make a column text. They are typos, which
    `read_column` will report.

    >>> kind_of(Table(["a"], [["1"], ["2"], ["3o"], ["4"]]), "a")
    'number'
    >>> kind_of(Table(["doors"], [["2"], ["4"], ["5+"]] * 3), "doors")
    'text'
    """
    # Of a long column, some thousand cells are enough to go by.
    some = [cell for cell in table[name] if cell != ""]
    some = Random(0).sample(some, 2000) if len(some) > 2000 else some
    counts = Counter(some)
    if _are_codes(counts):
        return "text"
    if _plain_numbers(some):
        return "number"
    for kind in ["date", "number"]:
        readings, unit = _readings(counts, kind)
        odd = [cell for cell, reading in readings.items() if not reading]
        good, bad = len(readings) - len(odd), len(odd)
        bad_rows = sum(counts[cell] for cell in odd)
        rows = sum(counts[cell] for cell in readings)
        if kind == "number" and odd and len(readings) > FEW and _are_amounts(readings):
            return kind  # Such as 850 and 1.2K. The user has to say what is meant.
        if good < (2 if unit else 1):
            continue  # Different numbers share a unit. "2. Season" alone has none.
        if 2 * bad_rows > rows and (good <= FEW or bad > 3):
            continue  # Mostly words.
        if bad > max(5, rows / 6):
            continue  # Many different words, as among ticket numbers.
        repeated = all(counts[c] >= 3 and not cells.is_fault(c) for c in odd)
        if odd and good <= FEW and repeated:
            continue  # A few codes, such as 1, 2 and "3+".
        return kind
    return "text"


def _are_codes(counts: Counter[Cell]) -> bool:
    """Do these numbers repeat, and is one written as a code: 007, or the grade 2-?"""
    if not 0 < len(counts) <= min(200, sum(counts.values()) / 2):
        return False
    texts = [str(cell) for cell in counts if not cells.is_gap(cell)]
    padded = "0[0-9]+" if len(texts) <= FEW else "0[0-9]{3,}"
    if all(re.fullmatch("[0-9][+-]?", text) for text in texts):
        return any(text[1:] for text in texts)
    return any(re.fullmatch(padded, text) for text in texts)


def _are_amounts(distinct: Iterable[Cell]) -> bool:
    """Are they all numbers, in no more than a few units?"""
    readings = [cells.read_number(cell) for cell in distinct]
    return all(r.values for r in readings) and len({r.unit for r in readings}) <= 4


def read_column(
    table: Table, name: str, kind: str, known: Style | None = None
) -> tuple[Values, Style]:
    """A column's numbers or dates, None where empty, and as much as shows of its style.

    When predicting, `known` is the style that the training file had.

    >>> table = Table(["day"], [["02/01/1970"]])
    >>> read_column(table, "day", "date", known=Style("month-first"))[0]
    [31.0]
    """
    column = table[name]
    plain = _plain_numbers(column) if kind == "number" else None
    if plain:
        first = next((cell for cell in column if "." in str(cell)), None)
        if first is None or "," not in cells.read_number(first).values:
            return plain, Style("" if first is None else ".")

    first_year = (known or Style()).first_year
    readings, unit = _readings(column, kind, known)
    told = table.spellings.get(kind)
    spellings = _likely_spellings(readings, told, known)
    for cell, values in readings.items():
        if not values or spellings[0] not in values:
            raise _misfit(table, name, kind, cell, readings, known)
        if not abs(values[spellings[0]]) < LARGEST:
            place = table.place(column.index(cell), name)
            raise DataError(f"{place}: {quoted(cell)} is too large to compute with.")

    for cell, values in readings.items():
        if len({values.get(spelling) for spelling in spellings}) > 1:
            choice = told or _hint(table, kind, cell, readings, known)
            if not all(choice in each for each in readings.values()):
                raise _ambiguous(table.place(column.index(cell), name), cell, spellings)
            spellings = [choice]
            break
    chosen = {cell: values[spellings[0]] for cell, values in readings.items()}
    if kind == "date" and known is None and chosen:
        first_year = _first_year(years := {_year(days) for days in chosen.values()})
        if not first_year <= min(years) <= max(years) < first_year + 100:
            chosen = {
                c: cells.read_date(c, first_year).values.get(spellings[0], days)
                for c, days in chosen.items()
            }
    style = Style(spellings[0] if len(spellings) == 1 else "", unit, first_year)
    return list(map(chosen.get, column)), style


def _year(days: float) -> int:
    return int(1970 + (days + 0.7) // 365.2425)


def _first_year(years: set[int]) -> int:
    """The hundred years around the shortest span of these, which ends by 2049.

    >>> _first_year({2040, 1970, 1991})  # 40, 70 and 91 are 1940 to 1991.
    1916
    """
    ends = sorted({year % 100 for year in years})
    gap, last = max(((b - a - 1) % 100, a) for a, b in zip(ends, ends[1:] + ends))
    return 1950 + (last - 50) % 100 - 99 + gap // 2


def _likely_spellings(
    readings: dict[Cell, dict[str, float]], told: str | None, known: Style | None
) -> list[str]:
    """The spellings that fit the most cells."""
    votes = Counter(spelling for values in readings.values() for spelling in values)

    def span(spelling: str) -> float:
        days = [values[spelling] for values in readings.values() if spelling in values]
        return max(days) - min(days)

    # Nearly any dd/mm/yy is also a yy/mm/dd. That rare order stays in the running
    # only if it was named, or if it brings the dates much closer together.
    rare, named = "year-first", [told, known and known.spelling]
    if rare in votes and len(votes) > 1 and rare not in named:
        usual = max(sorted(votes.keys() - {rare}), key=votes.__getitem__)
        if 2 * span(rare) >= span(usual):
            del votes[rare]
    # Mar-24 is a month of 2024, and no day of March, if the months follow evenly.
    if "day-first" not in votes and "month-day" not in named:
        days = [values.get("month-year", 0) for values in readings.values()]
        months = sorted({round(day / 30.437) for day in days})
        steps = {b - a for a, b in zip(months, months[1:])}
        if known or (len(steps) < 2 and max(steps, default=1) < 12):
            del votes["month-day"]
    return [spelling for spelling, n in votes.items() if n == max(votes.values())]


def shown_spellings(table: Table, kind: str) -> set[str]:
    """The spellings that some column of numbers, or of dates, clearly shows.

    >>> shown_spellings(Table(["a", "b"], [["7", "2,5"]]), "number")
    {','}
    """
    shown: set[str] = set()
    for name in table.columns:
        readings = _readings(table[name][:100], kind)[0].values()
        if all(readings):
            sure = (values.keys() - {"year-first"} for values in readings)
            shown.update(*(spellings for spellings in sure if len(spellings) == 1))
    return shown


def for_each(function: Callable[[Any], Any], column: Sequence[Any]) -> list[Any]:
    """Apply a function down a column. Where cells repeat, they share their result.

    >>> for_each(float, ["1", "2", "1"])
    [1.0, 2.0, 1.0]
    """
    if len(set(column[:1000])) > 300:
        return [function(cell) for cell in column]
    results = {cell: function(cell) for cell in set(column)}
    return [results[cell] for cell in column]


def _plain_numbers(column: list[Cell]) -> Values | None:
    """The quick way through a column that holds nothing but Python's own numbers."""
    try:
        values: Values = for_each(lambda c: None if c == "" else float(c), column)
    except ValueError:
        return None
    # `float` also takes "nan", "inf" and "1_000".
    is_sound = 0 < sum(map(abs, filter(None, values))) < LARGEST
    return values if is_sound and "_" not in "".join(map(str, column)) else None


def _read(cell: Cell, kind: str, known: Style | None = None) -> Reading:
    if kind == "date":
        return cells.read_date(cell, (known or Style()).first_year)
    return cells.read_number(cell)


def _readings(
    column: Iterable[Cell], kind: str, known: Style | None = None
) -> tuple[dict[Cell, dict[str, float]], str]:
    """Each filled cell's values, and the unit. A cell in another unit has no values."""
    filled = (cell for cell in dict.fromkeys(column) if not cells.is_gap(cell))
    found = {cell: _read(cell, kind, known) for cell in filled}
    counts = Counter(reading.unit for reading in found.values() if reading.values)
    units = [unit for unit, _ in counts.most_common()] or [""]
    unit = next(filter(cells.is_currency, units), units[0])
    is_sign = cells.is_currency(unit) or unit == "%"
    if known is not None and (known.unit or not is_sign):
        unit = known.unit  # What was learned in kg cannot be asked in lb.
    may_be_bare = cells.is_currency(unit) or (known is not None and units == [""])
    allowed = {unit, ""} if may_be_bare else {unit}
    return {
        cell: values if its_unit in allowed or cell == "0" else {}
        for cell, (values, its_unit) in found.items()
    }, unit


def _hint(
    table: Table, kind: str, cell: Cell, column: Iterable[Cell], known: Style | None
) -> str:
    """The spelling of a cell that its column leaves open, or "" if it is unsafe."""
    shown = shown_spellings(table, kind)
    if known is not None and len(shown) == 1:
        return shown.pop()
    # Between semicolons a comma is hardly ever for thousands, whatever training had.
    is_comma = table.separator == ";" and "," in str(cell)
    if known and known.spelling and not (is_comma and known.spelling == "."):
        return known.spelling
    if kind == "date":  # Points go with the day first.
        return "day-first" if re.match(r"\D*[0-9]+\.", str(cell)) else ""
    # 1.234 is what it seems, unless the file looks like one with decimal commas, or
    # the column has whole numbers such as 265 too.
    is_mixed = any(re.fullmatch(r"\D*[1-9][0-9]{2}\D*", str(other)) for other in column)
    is_unsafe = is_mixed or "," in shown or (table.separator == ";" and not shown)
    return "" if is_unsafe or "," in str(cell) else "."


def _misfit(
    table: Table,
    name: str,
    kind: str,
    cell: Cell,
    readings: dict[Cell, dict[str, float]],
    known: Style | None,
) -> DataError:
    column, row = table[name], table[name].index(cell)
    others = [other for other in column if other != cell and readings.get(other)]
    problem = f"is not a {kind}"
    if known is not None and known.unit:
        problem += f" in {quoted(known.unit)}"
    elif _read(cell, kind).values and others:  # It is in another unit or spelling.
        unlike = (c for c in others if readings[c].keys() - readings[cell].keys())
        problem += f" like {quoted(next(unlike, others[0]))}"
    if len(others) > 1:
        problem += f", as the other {len(others)} values are"
    fact = f"{table.place(row, name)}: {quoted(cell)} {problem}."
    if table.from_file and not any(cells.is_value(str(c)) for c in table.row(row)):
        way_out = "A table has one header row: delete any other title, names or units."
        return DataError(Remark("titles", fact, f"\n  {way_out}"))
    options = "" if known else ", or pass --category or --ignore for the column"
    return DataError(Remark("cell", fact, f"\n  Correct or empty the cell{options}."))


def _ambiguous(place: str, cell: Cell, spellings: list[str]) -> DataError:
    if "." in spellings:
        point, comma = cells.read_number(cell).values.values()
        topic, doubt = "decimal", f"could be {point:g} or {comma:g}"
        way_out = "Name the decimal mark with --decimal point or --decimal comma."
    else:
        topic, doubt = "dates", "could be more than one date"
        orders = " or ".join(f"--dates {spelling}" for spelling in spellings)
        way_out = f"Pass {orders}, or write dates like 2024-03-31."
    doubt += ", and the rest of the column does not settle it"
    fact = f"{place}: {quoted(cell)} is ambiguous. It {doubt}."
    return DataError(Remark(topic, fact, f"\n  {way_out}"))
