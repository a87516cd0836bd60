"""Windows: the small squares that convolution and pooling slide over an image.

An image is one row of numbers: channel by channel, and within a channel row by row. So
a window is a list of places in that row. They are worked out once, for all images.

>>> Windows((1, 3, 3), size=2, stride=1).places
[[0, 1, 3, 4], [1, 2, 4, 5], [3, 4, 6, 7], [4, 5, 7, 8]]
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import itemgetter

from purenn.errors import PurennError, ShapeError, require_count
from purenn.linalg import Matrix
from purenn.linalg.kernel import Numbers
from purenn.linalg.validation import is_list

MOST_PLACES = 5_000_000  # In all of one image's windows.
# A 1 and a 0 are put after the image, for the bias and for the padding. Their places:
ONE, OUTSIDE = -2, -1


class Windows:
    """Every window of one channel, in the order in which we read a page."""

    def __init__(
        self, shape: Sequence[int], size: int, stride: int, padding: int = 0
    ) -> None:
        if not is_list(shape) or len(shape) != 3:
            raise ShapeError(
                f"shape must be (channels, height, width), not {shape!r:.40}."
            )
        self.shape = channels, height, width = tuple(
            require_count("a size in shape", n) for n in shape
        )
        self.size, self.stride = (
            require_count("size", size),
            require_count("stride", stride),
        )
        if not hasattr(padding, "__index__") or not 0 <= padding < size:
            raise PurennError(f"padding must be from 0 to {size - 1}, not {padding!r}.")
        tops, lefts = (
            range(-padding, n + padding - size + 1, stride) for n in (height, width)
        )
        self.down, self.across = len(tops), len(lefts)
        if not 0 < self.down * self.across * size**2 * channels <= MOST_PLACES:
            problem = (
                f"are past the limit of {MOST_PLACES:,} values"
                if tops and lefts
                else "do not fit"
            )
            raise ShapeError(f"windows of {size}x{size} on {self.shape} {problem}.")
        self.places = [
            [
                i * width + j if 0 <= i < height and 0 <= j < width else OUTSIDE
                for i in range(top, top + size)
                for j in range(left, left + size)
            ]
            for top in tops
            for left in lefts
        ]

    def in_channel(self, window: list[int], channel: int) -> list[int]:
        """The same window's places in another channel."""
        start = channel * self.shape[1] * self.shape[2]
        return [OUTSIDE if place == OUTSIDE else start + place for place in window]

    def images(self, x: Matrix) -> list[Numbers]:
        """The rows of X, once it is clear that each is an image of this shape."""
        if x.shape[1] != math.prod(self.shape):
            raise ShapeError(
                f"an image of shape {self.shape} is a row of {math.prod(self.shape)} "
                f"numbers, but X has rows of {x.shape[1]}."
            )
        return x.rows()


class Cutter:
    """Cuts lists of places out of an image. `itemgetter` does that with no loop."""

    def __init__(self, places: list[list[int]]) -> None:
        self.places = places
        # Given a single place, it would return a number and not a tuple.
        slices = ([*p] if p[1:] else [slice(p[0], p[0] + 1)] for p in places)
        self._getters = [itemgetter(*each) for each in slices]

    def __call__(self, image: Numbers) -> list[Numbers]:
        return [get(image) for get in self._getters]
