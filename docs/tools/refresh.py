"""Rewrite the command outputs that the docs show: python -m docs.tools.refresh

With --check, change nothing, and fail if anything is out of date. A `console`
block that starts with `$ purenn` is run, and its output is put under it.
"""

from __future__ import annotations

import contextlib
import io
import re
import shlex
import sys
from pathlib import Path

from purenn.cli import main

ROOT = Path(__file__).resolve().parents[2]
COMMAND = re.compile(r"(```console\n\$ (?:python -m )?purenn (.*)\n)(?s:.*?)(?=```)")


def output(match: re.Match[str]) -> str:
    """The command's line, and what it prints today."""
    text = io.StringIO()
    with contextlib.redirect_stdout(text), contextlib.suppress(SystemExit):
        if main(shlex.split(match[2])) != 0:
            raise RuntimeError(f"purenn {match[2]} failed")
    return match[1] + text.getvalue()


def fresh_files() -> dict[Path, str]:
    """What each generated file should hold."""
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    return {page: COMMAND.sub(output, page.read_text("utf-8")) for page in pages}


if __name__ == "__main__":
    stale = {
        path: text
        for path, text in fresh_files().items()
        if not path.exists() or path.read_text("utf-8") != text
    }
    names = ", ".join(str(path.relative_to(ROOT)) for path in stale)
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date: {names}. Run python -m docs.tools.refresh")
    for path, text in stale.items():
        path.write_bytes(text.encode())
    print(f"Rewrote {names}." if stale else "The docs are up to date.")
