r"""Images in the IDX format, as MNIST and Fashion-MNIST come.

A file is two zero bytes, a byte for the type of its values, one for its number
of dimensions, each dimension's size as four bytes, and then the values.

>>> import io
>>> _parse(io.BytesIO(b"\0\0\x08\x01" b"\0\0\0\x03" b"\7\2\1"), "labels", 11)
[7, 2, 1]
"""

from __future__ import annotations

import glob
import gzip
import io
import math
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from purenn.data.files import MAX_BYTES, Path
from purenn.errors import DataError
from purenn.linalg import Matrix

_FILE_NAME = re.compile(
    r"(.*?)(train|t10k|test)[-_](images|labels)[-._]idx[13][-._]ubyte(\.gz)?"
)


class Images:
    """Grey pictures of one size. A pixel stays one byte until its batch is needed.

    `images[i]` is a picture's pixels, 0 to 255, row after row. `take_rows` gives
    a network its inputs, scaled from 0 to 1: they are divided by `brightest`.

    Args:
        pixels: The bytes of all pictures, row after row.
        height: The number of rows of pixels in a picture.
        width: The number of pixels in a row.
        brightest: The pixel that becomes an input of 1.

    >>> images = Images(bytes([0, 51, 102, 255] * 3), height=2, width=2)
    >>> len(images), images[0], images.take_rows([0])
    (3, [0, 51, 102, 255], Matrix([[0.0, 0.2, 0.4, 1.0]]))
    """

    def __init__(
        self, pixels: bytes | bytearray, height: int, width: int, brightest: float = 255
    ) -> None:
        self.pixels, self.size, self.brightest = pixels, height * width, brightest
        if min(height, width) < 1 or not pixels or len(pixels) % self.size:
            raise DataError(f"{len(pixels)} pixels make no {height}x{width} images.")
        self.shape = (len(pixels) // self.size, height, width)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: int) -> list[int]:
        return list(self.only([index]).pixels)

    def __iter__(self) -> Iterator[list[int]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return "<{} images of {}x{} pixels>".format(*self.shape)

    def only(self, indices: Sequence[int]) -> Images:
        """Just these pictures.

        Args:
            indices: The positions of the pictures, from 0.

        >>> Images(bytes([1, 2, 3]), 1, 1).only([2, 0])[0]
        [3]
        """
        starts, picked = range(0, len(self.pixels), self.size), bytearray()
        for i in indices:
            picked += self.pixels[starts[i] : starts[i] + self.size]
        return Images(picked, self.shape[1], self.shape[2], self.brightest)

    def take_rows(self, indices: Sequence[int]) -> Matrix:
        """These pictures as the rows of a matrix.

        Args:
            indices: The positions of the pictures, from 0.

        >>> Images(bytes([0, 255]), 1, 1).take_rows([1])
        Matrix([[1.0]])
        """
        scaled = [level / self.brightest for level in range(256)]
        entries = [scaled[level] for level in self.only(indices).pixels]
        return Matrix.unchecked(entries, (len(indices), self.size))


def read_idx(path: Path) -> Any:
    """An IDX file, plain or gzipped: `Images`, or a list of whole-number labels.

    Args:
        path: The file's path.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "labels-idx1-ubyte")
    ...     _ = path.write_bytes(bytes([0, 0, 8, 1, 0, 0, 0, 3, 7, 2, 1]))
    ...     read_idx(path)
    [7, 2, 1]
    """
    try:
        with open(os.fspath(path), "rb") as file:
            length = os.fstat(file.fileno()).st_size
            if file.peek(2)[:2] != b"\x1f\x8b":
                return _parse(file, path, length)
            with gzip.GzipFile(fileobj=file) as unpacked:
                return _parse(unpacked, path, 1032 * length)  # Gzip's best ratio.
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise DataError(f"{path} is damaged or cut short: {error}.") from None
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}.") from None


def _parse(file: io.BufferedIOBase, path: Path, most: int) -> Any:
    magic = file.read(4)
    if magic not in (b"\0\0\x08\x01", b"\0\0\x08\x03"):
        raise DataError(f"{path} is not an IDX file of byte labels or grey images.")
    shape = [int.from_bytes(file.read(4), "big") for _ in range(magic[3])]
    count = math.prod(shape)
    claim = f"{path}: its header promises {' x '.join(map(str, shape))} values"
    if count > MAX_BYTES:
        raise DataError(f"{claim}. The limit is {MAX_BYTES >> 20} MiB unpacked.")
    # In pieces, so that a false header reserves no memory.
    values = bytearray()
    while len(values) <= count <= most and (piece := file.read(2**20)):
        values += piece
    if len(values) != count or not count:
        held = "more" if len(values) > count else "fewer" if count else "no data"
        raise DataError(f"{claim}, but it holds {held}.")
    return list(values) if len(shape) == 1 else Images(values, shape[1], shape[2])


def idx_files(folder: Path) -> Iterator[tuple[str, re.Match[str]]]:
    """The IDX files up to two folders down, as torchvision has them in MNIST/raw."""
    for depth in (1, 2, 3):
        pattern = os.path.join(glob.escape(os.fspath(folder)), *"*" * depth)
        for path in sorted(glob.glob(pattern)):  # Plain comes before .gz.
            match = _FILE_NAME.fullmatch(os.path.basename(path).lower())
            if match and os.path.isfile(path):
                yield path, match


def read_folder(folder: Path) -> list[tuple[Images, list[int]]]:
    """The images and labels in a folder: the train pair, the test pair or both.

    >>> read_folder(os.path.dirname(__file__))
    Traceback (most recent call last):
    purenn.errors.DataError: ... is a folder with no images in it. ...
    """
    sets: dict[str, dict[str, str]] = {}
    for path, match in idx_files(folder):
        # Kaggle puts each file into a folder of its own name.
        home = re.sub(r"[^/\\]*ubyte[^/\\]*$", "", os.path.dirname(path) or ".")
        name = os.path.join(os.path.normpath(home), match[1])
        part = "train" if match[2] == "train" else "test"
        sets.setdefault(name, {}).setdefault(f"{part}-{match[3]}", path)
    top = os.path.join(os.path.normpath(folder), "")
    here = [paths for name, paths in sets.items() if len(sets) == 1 or name == top]
    if sets and not here:
        raise DataError(
            f"{folder} holds several sets of images: "
            f"{', '.join(f'{n}*' for n in sets)}.\n  Name a folder that holds only one."
        )
    paths = here[0] if here else {}
    pairs = []
    for part in ["train", "test"]:
        names = [f"{part}-images", f"{part}-labels"]
        missing = [name for name in names if name not in paths]
        if len(missing) == 1:
            raise DataError(f"{folder} has only half of a pair: it lacks {missing[0]}.")
        if not missing:
            images, labels = (read_idx(paths[name]) for name in names)
            is_pair = isinstance(images, Images) and isinstance(labels, list)
            if not is_pair or len(images) != len(labels):
                raise DataError(
                    f"{folder}: {names[1]} must hold one label for each of the images "
                    f"in {names[0]}, but they hold {len(labels)} and {len(images)}."
                )
            pairs.append((images, labels))
    if not pairs:
        raise DataError(
            f"{folder} is a folder with no images in it. It needs files named like "
            "train-images-idx3-ubyte and train-labels-idx1-ubyte, plain or .gz."
        )
    return pairs
