"""The files that a command names: how to read them, and whether to write them."""

from __future__ import annotations

import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from typing import Any

from purenn.data.idx import idx_files
from purenn.data.layout import Known, parse
from purenn.data.reading import read_text, with_spellings
from purenn.data.table import Table
from purenn.errors import PurennError
from purenn.storage.replacing import check_writable


def table_at(path: str, args: Namespace, known: Known = None) -> Table:
    """Read a table with the command's options for reading."""
    header = {"yes": True, "no": False, None: None}[args.header]
    table = parse(*read_text(path, args.encoding), header, known)
    for note in table.notes:
        print(f"{table.source}: {note}", file=sys.stderr)
    return with_spellings(table, args.decimal, args.dates)


def check_outputs(
    outputs: dict[str, str | None], inputs: list[str | None], force: bool
) -> None:
    """Before any work is done, refuse to write what cannot or must not be written.

    >>> check_outputs({"model": __file__}, inputs=[__file__], force=True)
    Traceback (most recent call last):
    purenn.errors.DataError: ...paths.py is an input, and must not be overwritten.
    """
    sources: list[str | int] = []
    for path in filter(None, inputs):
        if os.path.isdir(path):
            sources += [file for file, _ in idx_files(path)]
        sources.append(0 if path == "-" else path)  # 0 is standard input.
    targets = {kind: path for kind, path in outputs.items() if path is not None}
    if len(set(map(os.path.realpath, targets.values()))) < len(targets):
        raise PurennError(
            f"two outputs would both be written to {min(targets.values())}."
        )
    for kind, path in targets.items():
        check_writable(path, sources, kind, force)


@contextmanager
def saved_first(model: Any, path: str | None, force: bool) -> Iterator[None]:
    """Save the model if there is a path, and then run the `with` block.

    If that file cannot be written, the model goes to another. The block still runs, so
    that the scores are printed, and the error is raised after it.
    """
    failure = None
    try:
        if path:
            model.save(path, force)
            print(f"Saved the model as {path}.", file=sys.stderr)
    except PurennError as error:
        failure = PurennError(f"{error}\n  {_rescue(model, str(path))}")
    try:
        yield
    finally:
        if failure:
            raise failure


def _rescue(model: Any, path: str) -> str:
    """Try beside the path, and then in the temporary folder. Say how that went."""
    for folder in [os.path.dirname(path), tempfile.gettempdir()]:
        other = beside(os.path.join(folder, os.path.basename(path)), "rescued")
        with suppress(PurennError):
            model.save(other)
            return f"The model is saved as {other} instead."
    return "It could not be saved anywhere else either."


def beside(path: str, word: str = "stopped") -> str:
    """The path if it is free, or else a free one like model.stopped.json.

    >>> beside(__file__)[-16:]
    'paths.stopped.py'
    """
    stem, ending = os.path.splitext(path)
    names = (f"{stem}.{word}{f'-{n}' * (n > 1)}{ending}" for n in count(1))
    return next(name for name in chain([path], names) if not os.path.lexists(name))
