"""Whole files in and out, with errors in the user's terms."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, Union

from purenn.errors import DataError

Path = Union[str, "os.PathLike[str]"]

MAX_BYTES = 200 * 2**20
MAX_JSON_BYTES = 96 * 2**20  # Enough for the largest network and its linear model.

# How each kind of file that purenn writes begins.
_OPENINGS = {
    "model": rb'\s*\{\s*"format": ?"purenn-model"',
    "network": rb'\s*\{\s*"format": ?"purenn-network"',
    "page": rb"<!doctype html>.{,200}\"default-src 'none'; style-src 'unsafe-inline';",
    ".py file": rb'"""A trained neural network, exported by purenn',
    ".safetensors file": rb'.{8}\{.*"__metadata__": \{"format": "pt", "layers": "\[',
}


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The contents of a file that is within the size limit.

    >>> read_bytes("nowhere.csv")
    Traceback (most recent call last):
    purenn.errors.DataError: cannot read nowhere.csv: No such file or directory.
    """
    try:
        with open(os.fspath(path), "rb") as file:
            check_length(path, os.fstat(file.fileno()).st_size, limit)
            # A pipe has no size beforehand, so it is cut off just past the limit.
            data = file.read() if os.path.isfile(path) else file.read(limit + 1)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}.") from None
    check_length(path, len(data), limit)
    return data


def check_length(name: Path, length: int, limit: int = MAX_BYTES) -> None:
    """Refuse more bytes than pure Python could make use of.

    >>> check_length("huge.csv", 2**30)
    Traceback (most recent call last):
    purenn.errors.DataError: huge.csv is larger than the limit of 200 MiB.
    """
    if length > limit:
        raise DataError(f"{name} is larger than the limit of {limit >> 20} MiB.")


def read_json(path: Path) -> Any:
    """The value in a JSON file.

    >>> read_json(__file__)
    Traceback (most recent call last):
    purenn.errors.DataError: ...files.py is damaged, or is not JSON: ...
    """
    data = read_bytes(path, MAX_JSON_BYTES)
    try:
        return json.loads(data)
    except RecursionError:
        raise DataError(f"{path} is nested too deeply to be read.") from None
    except ValueError as error:
        raise DataError(f"{path} is damaged, or is not JSON: {error}.") from None


def write_text(path: Path, text: str) -> None:
    """`write_bytes`, as UTF-8 with the same line ends on every system."""
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file whole or not at all: beside it first, and then in its place.

    >>> write_bytes("no/such/folder/model.json", b"")
    Traceback (most recent call last):
    purenn.errors.DataError: cannot write no/such/folder/model.json: No such file ...
    """
    with _draft(path) as (draft, target):
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)


def check_writable(
    path: Path, inputs: Iterable[Path | int], kind: str, force: bool = False
) -> None:
    """Refuse a path that cannot be written, or where something would be lost.

    An input is never replaced. Unless you `force` it, any other file is replaced only
    if purenn wrote it as the same `kind` of file.

    >>> check_writable(__file__, [], kind="model")
    Traceback (most recent call last):
    purenn.errors.DataError: ...files.py exists, and is not a model that purenn wrote.
      Choose another name, or pass --force (force=True in Python) to replace it.
    """
    for source in inputs:
        with contextlib.suppress(OSError):  # What is not there cannot be lost.
            if os.path.samestat(os.stat(path), os.stat(source)):
                raise DataError(f"{path} is an input, and must not be overwritten.")
    with _draft(path):
        if (
            os.path.exists(path)
            and os.path.getsize(path)
            and not (force or is_kind(path, kind))
        ):
            raise DataError(
                f"{path} exists, and is not a {kind} that purenn wrote.\n  Choose "
                "another name, or pass --force (force=True in Python) to replace it."
            )


def is_kind(path: Path, kind: str) -> bool:
    """Does this file begin as purenn's own files of this kind do?"""
    with open(path, "rb") as file:
        return bool(re.match(_OPENINGS[kind], file.read(200_000), re.DOTALL))


@contextlib.contextmanager
def _draft(path: Path) -> Iterator[tuple[str, str]]:
    """A new, empty file beside the target. It is removed unless it has been moved."""
    target = os.path.realpath(path)  # A link stays a link.
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    is_folder = os.fspath(path).endswith(("/", os.sep))
    if is_folder or (os.path.exists(target) and not os.path.isfile(target)):
        raise DataError(f"cannot write {path}: it is a folder or a device, not a file.")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise DataError(f"cannot write {path}: it is read-only.")
    try:
        open(draft, "xb").close()
        yield draft, target
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
