"""The files that a command names: how to read them, and whether to write them."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from purenn.data.files import check_writable
from purenn.data.reading import read_table
from purenn.data.table import Table
from purenn.errors import PurennError


def table_at(path: str, args: Namespace) -> Table:
    """Read a table with the command's options for reading."""
    header = {"yes": True, "no": False, None: None}[args.header]
    table = read_table(path, args.encoding, args.decimal, args.dates, header)
    for note in table.notes:
        print(f"{table.source}: {note}", file=sys.stderr)
    return table


def check_outputs(outputs: list[str | None], inputs: list[str | None]) -> None:
    """Before any work is done, refuse to write what cannot or must not be written.

    >>> check_outputs([__file__], inputs=[__file__])
    Traceback (most recent call last):
    purenn.errors.DataError: ...paths.py is an input, and must not be overwritten.
    """
    sources: list[str | int] = []
    for path in filter(None, inputs):
        if os.path.isdir(path):
            sources += [
                os.path.join(path, n) for n in os.listdir(path) if "ubyte" in n.lower()
            ]
        sources.append(0 if path == "-" else path)  # 0 is standard input.
    targets = [path for path in outputs if path is not None]
    if len({os.path.realpath(path) for path in targets}) < len(targets):
        raise PurennError(f"two outputs would both be written to {targets[0]}.")
    for path in targets:
        check_writable(path, sources)
