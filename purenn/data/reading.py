"""Reading a table from a file, from standard input or from the bundled sets."""

from __future__ import annotations

import codecs
import os
import re
import sys
from typing import Any

from purenn.data import bundled
from purenn.data.cells import DATE_ORDERS
from purenn.data.files import MAX_BYTES, Path, check_length, read_bytes
from purenn.data.layout import Known, parse
from purenn.data.remarks import Remark
from purenn.data.table import Table, as_table
from purenn.errors import DataError, look_up, quoted, suggestion

_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_WHERE_MNIST_IS = (
    "purenn downloads nothing.\n  MNIST and Fashion-MNIST are each four files, named "
    "like train-images-idx3-ubyte.gz.\n  Get them from Kaggle, or with torchvision's "
    "datasets.MNIST(folder, download=True),\n  and then name their folder."
)
# How files begin that are not tables of text. The first are .xlsx and .ods, .xls, gzip,
# Parquet, PDF, PNG and JPEG.
_FORMATS = {
    "a workbook or another binary file": (
        rb"PK\x03\x04|\xd0\xcf\x11|\x1f\x8b|PAR1\x15|%PDF|\x89PNG|\xff\xd8"
    ),
    "JSON": rb'\s*(\[\s*[\[{]|\{\s*")',
    "ARFF": rb"(?i)(\s|%.*\n)*@relation\s",
    "XML or HTML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
}


def read_table(
    source: Path,
    encoding: str = "utf-8",
    decimal: str | None = None,
    dates: str | None = None,
    header: bool | None = None,
) -> Table:
    """Read a CSV file or the like, "-" for standard input, or a bundled set.

    Args:
        source: A path, "-" for standard input, or the name of a bundled set.
        encoding: The file's encoding, such as "cp1252".
        decimal: "point" or "comma", if the file leaves the decimal mark open.
        dates: "day-first", "month-first" or "year-first", if the file leaves that open.
        header: Whether the first row holds the names, if the file leaves that open.

    >>> penguins = read_table("penguins")
    >>> len(penguins), penguins.columns[:3]
    (344, ['island', 'bill_length_mm', 'bill_depth_mm'])
    """
    return with_spellings(parse(*read_text(source, encoding), header), decimal, dates)


def read_text(source: Path, encoding: str = "utf-8") -> tuple[str, str]:
    """The text of a table, and what to call the table in a message."""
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
        if "mnist" in base.lower() and not base.lower().endswith(".csv"):
            hint = _WHERE_MNIST_IS
        elif not hint.startswith("Did"):
            hint = f"The bundled sets are {', '.join(bundled.NAMES)}."
        raise DataError(f"there is no file {name}. {hint}")
    else:
        data = read_bytes(name)
    return decoded(data, name, encoding), name


def with_spellings(table: Table, decimal: str | None, dates: str | None) -> Table:
    """The table, with the user's word on the cells that have two readings."""
    if decimal:
        table.spellings["number"] = look_up("decimal mark", decimal, _MARKS)
    if dates:
        orders = dict(zip(DATE_ORDERS, DATE_ORDERS))
        table.spellings["date"] = look_up("date order", dates, orders)
    return table


def table_from(data: Any, known: Known = None) -> Table:
    """A table from a path, a bundled name, or a list of rows or dicts.

    >>> len(table_from("iris")), len(table_from([{"a": 1}]))
    (150, 1)
    """
    is_path = isinstance(data, (str, os.PathLike))
    return parse(*read_text(data), known=known) if is_path else as_table(data)


def decoded(data: bytes, name: str, encoding: str, form: str = "CSV") -> str:
    r"""The text in a file's bytes. If there is none, advise saving it in this `form`.

    >>> decoded(b"town,size\nK\xf6ln,3\n", "towns.csv", "utf-8")
    Traceback (most recent call last):
    purenn.errors.DataError: towns.csv, line 2: this is not utf-8 text.
      Save it as CSV again, or name its encoding with --encoding. ...
    """
    check_length(name, len(data))
    if "ubyte" in name.lower() and data.startswith((b"\0\0\x08", b"\x1f\x8b")):
        raise DataError(
            f"{name} is an IDX file. Name its folder, which has the labels too."
        )
    data = data.removeprefix(codecs.BOM_UTF8)
    for kind, start in _FORMATS.items():
        if re.match(start, data[:100_000]):
            raise DataError(f"{name} is {kind}, not plain text. Save it as {form}.")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DataError(f"there is no encoding {quoted(encoding)}.") from None
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        fact = f"{name}, line {line}: this is not {encoding} text."
    else:
        if "\0" not in text:
            return text.replace("\ufeff", "")
        line = len((text[: text.index("\0")] + ".").splitlines())
        fact = f"{name}, line {line} holds a NUL character, so it is not plain text."
    usual = ["utf-8", "cp1252", "gbk", "cp932", "utf-16"]
    others = [each for each in usual if each != codecs.lookup(encoding).name]
    way_out = (
        f"\n  Save it as {form} again, or name its encoding with --encoding. The "
        f"usual ones are\n  {', '.join(others)}."
    )
    raise DataError(Remark("encoding", fact, way_out))
