"""Reading a table from a file, from standard input or from the bundled sets."""

from __future__ import annotations

import os
import sys
from typing import Any

from purenn.data import bundled
from purenn.data.cells import DATE_ORDERS
from purenn.data.files import MAX_BYTES, Path, check_length, read_bytes
from purenn.data.layout import parse
from purenn.data.table import Table, as_table
from purenn.errors import DataError, look_up, quoted, suggestion

_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def read_table(
    source: Path,
    encoding: str = "utf-8",
    decimal: str | None = None,
    dates: str | None = None,
    header: bool | None = None,
) -> Table:
    """Read a CSV file or the like, "-" for standard input, or a bundled set.

    The other arguments settle what a file leaves open: the `decimal` mark
    ("point" or "comma"), the order in `dates` ("day-first", "month-first" or
    "year-first"), and whether the first row is a `header`.

    >>> penguins = read_table("penguins")
    >>> len(penguins), penguins.columns[:3]
    (344, ['island', 'bill_length_mm', 'bill_depth_mm'])
    """
    if not isinstance(source, (str, os.PathLike)):
        raise DataError(f"read_table takes the path of a file, not {source!r:.60}.")
    name = os.fspath(source)
    if name == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_BYTES + 1)
    elif name.lower() in bundled.NAMES and not os.path.isfile(name):
        data, encoding = bundled.csv_bytes(name.lower()), "utf-8"
    elif not os.path.exists(name):
        folder, base = os.path.split(name)
        nearby = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
        hint = suggestion(base, [*bundled.NAMES, *nearby])
        if not hint.startswith("Did"):
            hint = f"The bundled sets are {', '.join(bundled.NAMES)}."
        raise DataError(f"there is no file {name}. {hint}")
    else:
        data = read_bytes(name)
    if header not in (None, True, False):
        raise DataError(f"header must be True, False or None, not {header!r}.")
    table = from_bytes(data, name, encoding, header)
    if decimal:
        table.spellings["number"] = look_up("decimal mark", decimal, _MARKS)
    if dates:
        orders = dict(zip(DATE_ORDERS, DATE_ORDERS))
        table.spellings["date"] = look_up("date order", dates, orders)
    return table


def table_from(data: Any) -> Table:
    """A table from a path, a bundled name, or a list of rows or dicts.

    >>> len(table_from("iris")), len(table_from([{"a": 1}]))
    (150, 1)
    """
    return read_table(data) if isinstance(data, (str, os.PathLike)) else as_table(data)


def from_bytes(
    data: bytes, name: str, encoding: str = "utf-8", header: bool | None = None
) -> Table:
    r"""The table in the bytes of a file.

    >>> from_bytes(b"town,size\nK\xf6ln,3\n", "towns.csv")
    Traceback (most recent call last):
    purenn.errors.DataError: towns.csv, line 2: this is not utf-8 text. ...
    """
    check_length(name, len(data))
    if "ubyte" in name.lower() and data.startswith((b"\0\0\x08", b"\x1f\x8b")):
        raise DataError(
            f"{name} is an IDX file. Name its folder, which has the labels too."
        )
    not_text = DataError(
        f"{name} is a workbook or another binary file, not a table of text. "
        "Save it as CSV. (If it is UTF-16 text, pass --encoding utf-16.)"
    )
    # The first bytes of .xlsx and .ods, .xls, gzip, Parquet, PDF, PNG and JPEG.
    if data.startswith(
        (
            b"PK\3\4",
            b"\xd0\xcf\x11",
            b"\x1f\x8b",
            b"PAR1\x15",
            b"%PDF",
            b"\x89PNG",
            b"\xff\xd8",
        )
    ):
        raise not_text
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DataError(f"there is no encoding {quoted(encoding)}.") from None
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        raise DataError(
            f"{name}, line {line}: this is not {encoding} text. Save it as CSV UTF-8, "
            "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from None
    if "\0" in text:
        line = len((text[: text.index("\0")] + ".").splitlines())
        raise DataError(f"{not_text} Line {line} holds a NUL character.")
    return parse(text.lstrip("\ufeff"), name, header)
