"""Progress on standard error: a bar on a terminal, and a rare line elsewhere."""

from __future__ import annotations

import sys
import time


class ProgressLine:
    """Shows how far a long run has come. A short run shows nothing.

    >>> with ProgressLine() as progress:
    ...     progress("network", 0.5, 3)
    """

    def __init__(self, unit: str = "epoch") -> None:
        self._unit = unit
        self._on_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (1 if self._on_terminal else 10)
        self._who, self._start, self._width = "", 0.0, 0

    def __call__(self, who: str, done: float, epochs: int) -> None:
        now = time.monotonic()
        if who != self._who:
            self._who, self._start = who, now
        if now < max(self._due, self._start + 0.2):
            return
        self._due = now + (0.2 if self._on_terminal else 15)
        # Training stops by itself, often long before the last epoch it may take.
        left = (now - self._start) * (epochs - done) / done
        wait = f"{left / 60:.0f} min" if left > 100 else f"{left:.0f} s"
        text = f"{who}: {self._unit} {round(done, 1):g} of at most {epochs}, "
        text += f"at most {wait} left"
        if self._on_terminal:
            line = f"[{'#' * round(16 * done / epochs):16}] {text}"
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            print(text, file=sys.stderr, flush=True)

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            print("\r" + " " * (self._width + 2) + "\r", end="", file=sys.stderr)
