"""The course's exercises in the browser, with the marker of `purenn check`.

`written` holds what the student has typed so far, in all chapters, by exercise.
"""

from __future__ import annotations

import textwrap
from typing import Any

from examples import Send, execute

from purenn.practice import marking
from purenn.practice.tasks import TASKS
from purenn.practice.template import stub, template


def check(name: str, written: dict[str, str]) -> dict[str, str]:
    """The mark of one exercise."""
    names, lent = _others(name, written)
    skipped: list[str] = []
    try:
        marking.load(written.get(name, ""), names, skipped=skipped)
    except marking.LoadError as error:
        return {"status": "wrong", "message": str(error)}
    others = [each for each in TASKS if each in written and each != name]
    marks = {each: marking.mark_one(each, names) for each in others}
    lent.clear()  # Only what this exercise calls is of interest.
    marks[name] = marking.mark_one(name, names)
    used = " and ".join(dict.fromkeys(lent))
    status, message = marking.with_cause(name, marks, names)
    if status == "right" and used:
        message = f"It used the book's {used}, which you have still to write."
    notes = [f"A statement failed, and was skipped: {error}" for error in skipped]
    return {"status": status, "message": "\n".join([message, *notes]).strip()}


def try_out(send: Send, name: str, written: dict[str, str]) -> str:
    """Run an exercise's code, so that the student can call and print things."""
    return execute(send, written.get(name, ""), _others(name, written)[0])


def practice_file(written: dict[str, str]) -> str:
    """The file that `purenn check` takes. Code that would stop it becomes a comment."""
    sound = dict(written)
    for name, code in written.items():
        try:
            compile(code, name, "exec")
        except (SyntaxError, ValueError):
            comment = textwrap.indent(code.rstrip(), "# ")
            sound[name] = f"# Your code has a syntax error:\n{comment}\n{stub(name)}"
    return template(written=sound)


def _others(name: str, written: dict[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The earlier exercises, and a list of the calls to those that are only lent."""
    names, lent = marking.load("import math"), []
    for other in list(TASKS)[: list(TASKS).index(name)]:
        if other not in written:
            names[other] = marking.stand_in(other, lent)
            continue
        try:
            marking.load(written[other], names, f" of {other}", skipped=[])
        except marking.LoadError:  # With a syntax error, it counts as wrong.
            names[other] = lambda *arguments: None
    return names, lent
