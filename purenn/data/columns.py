"""What a column holds: numbers, dates or text.

A cell alone may have two readings, or none. The other cells of its column
decide. Where they cannot, the user is asked, and nothing is guessed.

>>> table = Table(["price"], [["1,234"], ["?"], ["2,5"]])
>>> kind_of(table, "price"), read_column(table, "price", "number")
('number', ([1.234, None, 2.5], ','))
"""

from __future__ import annotations

from collections import Counter
from typing import Optional

from purenn.data import cells
from purenn.data.cells import Cell, Reading
from purenn.data.table import Table
from purenn.errors import DataError, quoted

Values = list[Optional[float]]

FEW = 12  # So many distinct numbers may well be codes, as months are.
LARGEST = 1e150  # Its square still fits in a float.
_READERS = {"number": cells.read_number, "date": cells.read_date}


def kind_of(table: Table, name: str) -> str:
    """Tell "number", "date" and "text" apart.

    A few odd cells do not make a column text. They are typos, which
    `read_column` will report.

    >>> kind_of(Table(["a"], [["1"], ["2"], ["3o"], ["4"]]), "a")
    'number'
    >>> kind_of(Table(["doors"], [["2"], ["4"], ["5+"]] * 3), "doors")
    'text'
    """
    if _plain_numbers(table[name]):
        return "number"
    counts = Counter(table[name])
    for kind in ["date", "number"]:
        # Long columns are judged by some thousand of their distinct cells.
        some = list(counts)[:: len(counts) // 1000 + 1]
        readings = _readings(some, kind)
        odd = [cell for cell, reading in readings.items() if not reading]
        good, bad = len(readings) - len(odd), len(odd)
        bad_rows = sum(counts[cell] for cell in odd)
        rows = sum(counts[cell] for cell in readings)
        if not good or (2 * bad_rows > rows and (good <= FEW or bad > 3)):
            continue  # Mostly words.
        if bad > max(3, rows / 10):
            continue  # Many different words, as among ticket numbers.
        repeated = all(counts[c] >= 3 and not cells.is_fault(c) for c in odd)
        if odd and good <= FEW and repeated:
            continue  # A few codes, such as 1, 2 and "3+".
        return kind
    return "text"


def read_column(
    table: Table, name: str, kind: str, known: str | None = None
) -> tuple[Values, str]:
    """A column's numbers or dates, None where empty, and their spelling if it shows.

    When predicting, `known` is the spelling that the training file had.

    >>> table = Table(["day"], [["02/01/1970"]])
    >>> read_column(table, "day", "date", known="month-first")
    ([31.0], 'month-first')
    """
    column = table[name]
    plain = _plain_numbers(column) if kind == "number" else None
    if plain:
        pointed = (cell for cell in plain if "." in str(cell))
        first = next(pointed, None)
        if first is None or "," not in cells.read_number(first).values:
            return list(map(plain.get, column)), "" if first is None else "."

    readings = _readings(list(dict.fromkeys(column)), kind)
    votes = Counter(spelling for values in readings.values() for spelling in values)
    spellings = [s for s, count in votes.items() if count == max(votes.values())]
    for cell, values in readings.items():
        if not values or spellings[0] not in values:
            raise _misfit(table, name, kind, cell, readings)
        if not abs(values[spellings[0]]) < LARGEST:
            place = table.place(column.index(cell), name)
            raise DataError(f"{place}: {quoted(cell)} is too large to compute with.")

    for cell, values in readings.items():
        if len({values.get(spelling) for spelling in spellings}) > 1:
            choice = table.spellings.get(kind) or _hint(table, kind, cell, known)
            if not all(choice in each for each in readings.values()):
                raise _ambiguous(table.place(column.index(cell), name), kind, cell)
            spellings = [choice]
            break
    chosen = {cell: values[spellings[0]] for cell, values in readings.items()}
    return [chosen.get(c) for c in column], spellings[0] if len(spellings) == 1 else ""


def shown_spellings(table: Table, kind: str) -> set[str]:
    """The spellings that some column of numbers, or of dates, clearly shows.

    >>> shown_spellings(Table(["a", "b"], [["7", "2,5"]]), "number")
    {','}
    """
    shown: set[str] = set()
    for name in table.columns:
        readings = _readings(list(dict.fromkeys(table[name][:100])), kind).values()
        if all(readings):
            shown.update(*(values for values in readings if len(values) == 1))
    return shown


def _plain_numbers(column: list[Cell]) -> dict[Cell, float] | None:
    """The quick way through a column that holds nothing but Python's own numbers."""
    try:
        values = {cell: float(cell) for cell in dict.fromkeys(column) if cell != ""}
    except ValueError:
        return None
    # `float` also takes "nan", "inf" and "1_000".
    sound = sum(map(abs, values.values())) < LARGEST
    return values if sound and "_" not in "".join(map(str, values)) else None


def _readings(distinct: list[Cell], kind: str) -> dict[Cell, dict[str, float]]:
    """Each filled cell's values. A cell in another unit than the rest has none."""
    found: dict[Cell, Reading] = {
        cell: _READERS[kind](cell) for cell in distinct if not cells.is_gap(cell)
    }
    units = Counter(reading.unit for reading in found.values() if reading.values)
    money = [unit for unit, _ in units.most_common() if cells.is_currency(unit)]
    allowed = {"", money[0]} if money else {unit for unit, _ in units.most_common(1)}
    return {
        cell: values if unit in allowed or cell == "0" else {}
        for cell, (values, unit) in found.items()
    }


def _hint(table: Table, kind: str, cell: Cell, known: str | None) -> str:
    """The spelling of a cell that its column leaves open, or "" if it is unsafe."""
    shown = shown_spellings(table, kind)
    if known is not None and len(shown) == 1:
        return shown.pop()
    if known:
        return known
    # 1.234 is what it seems, unless the file looks like one with decimal commas.
    continental = "," in shown or (table.separator == ";" and not shown)
    return "." if kind == "number" and "," not in str(cell) and not continental else ""


def _misfit(
    table: Table,
    name: str,
    kind: str,
    cell: Cell,
    readings: dict[Cell, dict[str, float]],
) -> DataError:
    column = table[name]
    others = sum(1 for other in column if other != cell and readings.get(other))
    problem = f"is not a {kind}"
    if _READERS[kind](cell).values:  # Sound alone, but in another unit or spelling.
        example = next(
            c for c in readings if readings[c].keys() - readings[cell].keys()
        )
        problem += f" like {quoted(example)}"
    rest = f", as the other {others} values are" if others > 1 else ""
    return DataError(
        f"{table.place(column.index(cell), name)}: {quoted(cell)} {problem}{rest}.\n"
        "  Mend or empty the cell, or train with --category or --ignore for the column."
    )


def _ambiguous(place: str, kind: str, cell: Cell) -> DataError:
    if kind == "number":
        point, comma = cells.read_number(cell).values.values()
        doubt = f"could be {point:g} or {comma:g}"
        way_out = "Name the decimal mark with --decimal point or --decimal comma."
    else:
        doubt = "could be more than one date"
        orders = " or ".join(f"--dates {s}" for s in cells.read_date(cell).values)
        way_out = f"Pass {orders}, or write dates like 2024-03-31."
    return DataError(
        f"{place}: {quoted(cell)} is ambiguous. It {doubt}, and the rest of the "
        f"column does not settle it.\n  {way_out}"
    )
