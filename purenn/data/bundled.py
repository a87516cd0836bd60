"""The data sets that come with purenn, found by name.

Three are real, and `sets/CREDITS.md` says whose they are. Four are points in a
plane, made here, whose two classes no straight line can separate.

>>> NAMES
('iris', 'penguins', 'digits', 'xor', 'circles', 'moons', 'spirals')
"""

from __future__ import annotations

import math
from random import Random

from purenn.errors import look_up


# Each shape gives the point of class 0 or 1 that lies a share s along its curve.
def _xor(label: int, s: float) -> tuple[float, float]:
    x = int(s < 0.5)
    return x, x ^ label


def _circles(label: int, s: float) -> tuple[float, float]:
    radius = 0.5 if label else 1.0
    return radius * math.cos(math.tau * s), radius * math.sin(math.tau * s)


def _moons(label: int, s: float) -> tuple[float, float]:
    x, y = math.cos(math.pi * s), math.sin(math.pi * s)
    return (1 - x, 0.4 - y) if label else (x, y)


def _spirals(label: int, s: float) -> tuple[float, float]:
    radius, angle = 0.15 + 0.85 * s, 1.5 * math.tau * s + math.pi * label
    return radius * math.cos(angle), radius * math.sin(angle)


# Each shape's curve, and the standard deviation of the noise around it.
SHAPES = {
    "xor": (_xor, 0.12),
    "circles": (_circles, 0.08),
    "moons": (_moons, 0.12),
    "spirals": (_spirals, 0.03),
}
NAMES = ("iris", "penguins", "digits", *SHAPES)


def points(
    name: str, count: int = 500, noise: float | None = None, seed: int = 0
) -> list[tuple[float, float, int]]:
    """Rows of x, y and class for "xor", "circles", "moons" or "spirals".

    Args:
        name: Which of the four shapes to make.
        count: The number of points.
        noise: The standard deviation of their scatter. Each shape has its own default.
        seed: Fixes the random numbers. The same seed gives the same result.

    >>> points("xor", count=4, noise=0)
    [(1.0, 1.0, 0), (1.0, 0.0, 1), (0.0, 0.0, 0), (0.0, 1.0, 1)]
    """
    curve, usual_noise = look_up("shape", name, SHAPES)
    spread, random = usual_noise if noise is None else noise, Random(seed)
    rows = []
    for i in range(count):
        x, y = (random.gauss(at, spread) for at in curve(i % 2, i / count))
        # Four decimals hide the last digits, in which interpreters differ.
        rows.append((round(x, 4) + 0.0, round(y, 4) + 0.0, i % 2))
    return rows


def csv_bytes(name: str) -> bytes:
    """A bundled set as the contents of a CSV file.

    >>> csv_bytes("moons").splitlines()[0]
    b'x,y,class'
    """
    if name in SHAPES:
        lines = [f"{x:.4f},{y:.4f},{label}\n" for x, y, label in points(name)]
        return "".join(["x,y,class\n", *lines]).encode()
    from pkgutil import get_data  # Works from a zip file too.

    return get_data("purenn.data", f"sets/{name}.csv") or b""
