"""Runs the course's examples in the browser, as Python's own prompt would."""

from __future__ import annotations

import ast
import contextlib
import io
import sys
import traceback
from typing import Any

from purenn import Picture, Worksheet

MOST_CHARACTERS = 50_000
names: dict[str, Any] = {"__name__": "__main__"}  # Shared by all blocks of a page.


def run(source: str) -> dict[str, Any]:
    """What the source prints, and the pictures it draws."""
    text, pictures = io.StringIO(), []

    def show(value: object) -> None:
        if isinstance(value, Picture):
            pictures.append({"svg": value.svg, "alt": value.description})
        elif value is not None:
            print(value if isinstance(value, Worksheet) else repr(value))

    sys.displayhook = show
    with contextlib.redirect_stdout(text), contextlib.redirect_stderr(text):
        for statement in _attempt(lambda: ast.parse(source, "<example>").body) or []:
            code = ast.Interactive([statement])
            _attempt(
                lambda code=code: exec(compile(code, "<example>", "single"), names)
            )
    sys.displayhook = sys.__displayhook__
    return {"text": text.getvalue()[:MOST_CHARACTERS], "pictures": pictures}


def _attempt(action: Any) -> Any:
    try:
        return action()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        for frame in [f for f in frames if f.filename == "<example>"][:1]:
            print(f"Line {frame.lineno}: ", end="")
        print(*traceback.format_exception_only(type(error), error), sep="", end="")
