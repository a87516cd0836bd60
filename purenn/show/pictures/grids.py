"""Pictures made of cells: a matrix, a confusion matrix, and small images."""

from __future__ import annotations

import base64
import math
import struct
import zlib
from collections.abc import Sequence

from purenn.errors import PurennError
from purenn.linalg import Matrix
from purenn.show.pictures.svg import GREY, INK, Picture, shade, shorten, text_width

MOST_CELLS = 20  # Along one side of a grid of numbers.
MOST_IMAGES = 32


def matrix_grid(m: Matrix) -> Picture:
    """A matrix's entries, shaded by their size.

    >>> matrix_grid(Matrix([[1, -2]]))
    <Picture: A matrix of shape (1, 2)>
    """
    if max(m.shape) > MOST_CELLS:
        raise PurennError(
            f"a picture holds {MOST_CELLS} rows and columns, not {m.shape}."
        )
    about = "Each entry is shaded by its size: blue if positive, orange if negative."
    picture = Picture(f"A matrix of shape {m.shape}", about, 0, 0)
    _grid(picture, m.map(float), [range(n) for n in m.shape], ["row", "column"])
    picture.note("Blue is positive and orange negative.")
    return picture


def confusion_grid(counts: Matrix, labels: Sequence[object]) -> Picture:
    """Which class was taken for which. Of many classes, the most mistaken are shown.

    >>> confusion_grid(Matrix([[5, 1], [0, 6]]), ["cat", "dog"]).description
    '11 of 12 answers are right: those on the diagonal.'
    """
    rows, sums = counts.rows(), counts.column_sums()
    right = sum(row[i] for i, row in enumerate(rows))
    about = f"{right:,} of {counts.sum():,} answers are right: those on the diagonal."
    picture = Picture("The network's answers for each class", about, 0, 0)
    wrong = [sum(row) + sums[i] - 2 * row[i] for i, row in enumerate(rows)]
    kept = sorted(sorted(range(len(rows)), key=lambda i: -wrong[i])[:MOST_CELLS])
    names = [labels[i] for i in kept]
    shown = counts.take_rows(kept).T.take_rows(kept).T
    _grid(picture, shown, [names, names], ["actual class", "the network's answer"])
    picture.note("Each cell counts rows. Darker is more.")
    if len(kept) < len(rows):
        picture.note(f"These are the {len(kept)} most mistaken of {len(rows)} classes.")
    return picture


def _grid(
    picture: Picture,
    m: Matrix,
    labels: Sequence[Sequence[object]],
    names: Sequence[str],
) -> None:
    down, across = ([shorten(label, 150) for label in side] for side in labels)
    texts = [f"{v:.3g}" if isinstance(v, float) else str(v) for v in m.entries]
    cell = max(44 if len(m) < 7 else 28, max(map(text_width, texts)) + 6)
    longest = max(map(text_width, across))
    is_turned = longest > cell - 4
    left, top = 44 + max(map(text_width, down)), 44 + max(0, 45 - cell * len(m) / 2)
    bottom, largest = top + cell * len(m), max(map(abs, m.entries)) or 1
    for k, (value, text) in enumerate(zip(m.entries, texts)):
        i, j = divmod(k, m.shape[1])
        x, y, depth = left + cell * j, top + cell * i, 0.6 * value / largest
        picture.add(
            "rect",
            x=x,
            y=y,
            width=cell,
            height=cell,
            fill=f"#{shade(depth).hex()}",
            stroke="#dddddd",
        )
        picture.text(
            x + cell / 2, y + cell / 2 + 4.5, text, fill=INK if value else "#767676"
        )
    for i, label in enumerate(down):
        picture.text(left - 6, top + cell * (i + 0.5) + 4.5, label, "end")
    for j, label in enumerate(across):
        x = left + cell * (j + 0.5)
        if is_turned:
            picture.text(x + 4.5, bottom + 6, label, "end", turn=90)
        else:
            picture.text(x, bottom + 17, label)
    below = bottom + (longest + 26 if is_turned else 38)
    picture.text(22, (top + bottom) / 2, names[0], turn=90, font_weight="bold")
    picture.text(left + cell * m.shape[1] / 2, below, names[1], font_weight="bold")
    picture.width = max(picture.width, left + cell * m.shape[1] + 30)
    picture.height = below + 16


def tiles(
    title: str, key: str, images: Sequence[tuple[str, Sequence[float]]], width: int
) -> Picture:
    """Small images with a caption each. Every one is shaded by its own largest value.

    >>> tiles("Two pixels", "Blue is more.", [("first", [0.0, 1.0])], width=2)
    <Picture: Two pixels>
    """
    shown = images[:MOST_IMAGES]
    picture = Picture(
        title,
        f"{len(shown)} images, each shaded by its own range.",
        8 * 74 + 14,
        48 + 88 * -(-len(shown) // 8),
    )
    for k, (caption, values) in enumerate(shown):
        x, y = 12 + 74 * (k % 8), 40 + 88 * (k // 8)
        tile(picture, x, y, values, width)
        picture.text(x + 32, y + 78, shorten(caption, 74), font_size=12)
    picture.note(key)
    if len(shown) < len(images):
        picture.note(f"These are the first {len(shown)} of {len(images):,}.")
    return picture


def square_images(rows: Matrix, captions: Sequence[object] | None) -> Picture:
    """Each row as a square image, with its caption or else its number."""
    if (side := math.isqrt(rows.shape[1])) ** 2 != rows.shape[1]:
        raise PurennError(f"a row of {rows.shape[1]} numbers is no square image.")
    names = list(map(str, range(len(rows)) if captions is None else captions))
    if len(names) != len(rows):
        raise PurennError(f"there are {len(rows)} images, but {len(names)} captions.")
    return tiles(
        "Images",
        "Blue is positive and orange negative.",
        list(zip(names, rows.rows())),
        side,
    )


def tile(
    picture: Picture,
    x: float,
    y: float,
    values: Sequence[float],
    width: int,
    side: float = 64,
) -> None:
    """Add one image, whose rows are `width` values long."""
    box = {"x": x, "y": y, "width": side, "height": side}
    largest = max(map(abs, values)) or 1
    stride = -(-max(width, len(values) // width) // (int(side) // 2))
    rows = [
        values[i : i + width : stride] for i in range(0, len(values), width * stride)
    ]
    data = _png([b"".join(shade(v / largest) for v in row) for row in rows])
    picture.add("image", "", href=data, style="image-rendering:pixelated", **box)
    picture.add("rect", "", fill="none", stroke=GREY, **box)


def _png(rows: list[bytes]) -> str:
    """Rows of red, green and blue bytes, as an image that needs no file."""

    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4)
            + content
            + struct.pack(">I", zlib.crc32(content))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    # Not compressed, so that every version of zlib writes the same bytes.
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 0)
    chunks = map(chunk, [b"IHDR" + header, b"IDAT" + pixels, b"IEND"])
    return (
        "data:image/png;base64,"
        + base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(chunks)).decode()
    )
