"""Axes: a labelled frame on a picture, and the scales that put data into it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from purenn.show.pictures.svg import GREY, INK, Picture, shorten


class Scale(NamedTuple):
    """An axis's label and range.

    >>> scale = Scale.over("size", [0.2, 9.1])
    >>> scale.ticks()
    [(0.0, '0'), (5.0, '5')]
    """

    label: str
    low: float
    high: float

    @classmethod
    def over(cls, label: str, values: Iterable[float], margin: float = 0.08) -> Scale:
        """The scale that holds these values with a margin, even if they are all one."""
        finite = [float(value) for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        is_flat = high - low <= 1e-12 * max(abs(low), abs(high))
        room = (abs(low) / 10 or 1) if is_flat else (high - low) * margin
        return cls(label, low - room, high + room)

    def share(self, value: float) -> float:
        """How far along the axis a value is, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)

    def steps(self, count: int) -> list[float]:
        """The middles of so many equal parts of the axis."""
        return [
            self.low + (self.high - self.low) * (i + 0.5) / count for i in range(count)
        ]

    def ticks(self, most: int = 5) -> list[tuple[float, str]]:
        """Round values on the axis, 1, 2 or 5 times a power of ten apart."""
        rough = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(m * power for m in (1, 2, 5, 10, 20) if m * power >= rough)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        values = [k * step for k in range(first, last + 1)]
        digits = (
            max([len(f"{abs(k):d}") for k in (first, last)]) + 1
        )  # Enough to differ.
        return [(value, _tick_text(value, digits)) for value in values]


def _tick_text(value: float, digits: int) -> str:
    forms = [
        f"{value:.15g}",
        f"{value:.{digits}g}".replace("e+0", "e").replace("e-0", "e-"),
    ]
    return forms[0] if len(forms[0]) <= 6 else min(forms, key=len)


class Axes:
    """A frame with ticks and labels. Its methods take the data's own units.

    >>> axes = Axes(Picture("", "", 300, 300), Scale("x", 0, 1), Scale("y", 0, 1))
    >>> axes.at(0, 0), axes.at(1, 1)
    ((72.0, 280.0), (292.0, 44.0))
    """

    STRIDE = 305  # From one panel to the next, when two stand side by side.

    def __init__(
        self,
        picture: Picture,
        x: Scale,
        y: Scale,
        heading: str = "",
        panel: int = 0,
        width: float = 220,
    ) -> None:
        self.picture, self.x, self.y = picture, x, y
        self.left, self.top = 72 + panel * self.STRIDE, 60 if heading else 44
        self.width, self.height = width, 280 - self.top
        left, right, bottom = self.left, self.left + width, 280
        if heading:
            picture.text(left + width / 2, 51, heading, font_weight="bold")
        longest = max((len(text) for _, text in x.ticks()), default=0)
        for value, text in x.ticks(3 if longest * 50 > width else 6):
            across = self.at(value, y.low)[0]
            picture.line([(across, bottom), (across, bottom + 4)], GREY)
            picture.text(across, bottom + 17, text, font_size=12)
        for value, text in y.ticks(6):
            up = self.at(x.low, value)[1]
            picture.line([(left - 4, up), (left, up)], GREY)
            picture.text(
                left - 6, up + 4, text, "end", font_size=min(12, 76 // len(text))
            )
        picture.add(
            "rect",
            x=left,
            y=self.top,
            width=width,
            height=self.height,
            fill="none",
            stroke=GREY,
        )
        picture.text((left + right) / 2, bottom + 35, shorten(x.label, width + 30))
        picture.text(left - 53, (self.top + bottom) / 2, shorten(y.label, 240), turn=90)

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the data is in the picture."""
        return self.left + self.width * self.x.share(
            x
        ), 280 - self.height * self.y.share(y)

    def curve(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        colour: str = INK,
        dashed: bool = False,
    ) -> None:
        """Draw a line through the points that lie within the frame."""
        inside = [
            self.at(x, y)
            for x, y in zip(xs, ys)
            if 0 <= self.x.share(x) <= 1 and 0 <= self.y.share(y) <= 1
        ]
        if len(inside) == 1:
            self.picture.add(
                "circle", cx=inside[0][0], cy=inside[0][1], r=4, fill=colour
            )
        self.picture.line(inside, colour, 2.2, dashed)

    def scatter(self, points: Sequence[Sequence[float]], groups: Sequence[int]) -> None:
        """Draw each point with its group's marker."""
        for (x, y), group in zip(points, groups):
            self.picture.marker(*self.at(x, y), group, 7 if len(points) < 10 else 3.4)
        if len(points) < 10:  # Among so few, a hidden point would be missed.
            for (x, y), count in Counter(self.at(*point) for point in points).items():
                if count > 1:
                    self.picture.text(x + 10, y - 6, f"×{count}", "start")
