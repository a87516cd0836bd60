"""Marking a file in a process of its own, so that nothing in it can stop the marker.

The worker writes a line before and after each step. If it dies or hangs, the last line
says in which function, and a new worker goes on without that one. This guards against
accidents. It is no sandbox: the file runs with all of the user's rights.
"""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import tokenize
from collections.abc import Sequence
from typing import Any, NamedTuple

from purenn.practice import marking
from purenn.practice.marking import LoadError, Mark
from purenn.practice.milestones import milestones
from purenn.practice.tasks import TASKS

SECONDS = {"load": 20.0, "function": 5.0, "milestones": 120.0}
MOST_BYTES = 2**20
_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); import purenn; del sys.path[0]; "
    "from purenn.practice.processes import work; work(*sys.argv[2:])"
)


class Report(NamedTuple):
    """The marks of one file. If it would not load, `error` says why.

    `skipped` has the errors of the statements outside any function that failed.
    """

    marks: dict[str, Mark]
    milestones: list[str]
    error: str = ""
    skipped: Sequence[str] = ()


def mark_file(path: str, with_milestones: bool = False) -> Report:
    """Mark the file at this path."""
    lost: dict[str, Mark] = {}
    while True:
        events, why = _run(os.path.abspath(path), lost, with_milestones)
        found = dict(events)
        step = found.get("step", "load")
        if "error" in found or (step == "load" and "marks" not in found):
            error = found.get("error", f"it {why}.")
            return Report(dict.fromkeys(TASKS, Mark("wrong")), [], error)
        if step in TASKS and step not in lost:
            lost[step] = Mark("wrong", f"It {why}.")
            continue
        marks = {name: Mark(*pair) for name, pair in found["marks"].items()}
        reached = [value for kind, value in events if kind == "milestone"]
        reached += [f"The next one {why}."] * (step == "milestones")
        return Report(marks, reached, skipped=found["skipped"])


def _run(
    path: str, lost: dict[str, Mark], with_milestones: bool
) -> tuple[list[Any], str]:
    """The events of one worker, and what ended it."""
    with tempfile.TemporaryDirectory() as folder:
        log, quiet = os.path.join(folder, "log"), subprocess.DEVNULL
        words = [_HOME, path, log, json.dumps(lost), "yes" * with_milestones]
        with open(log, "w+", encoding="ascii") as file, subprocess.Popen(
            [sys.executable, "-B", "-c", _START, *words],
            stdin=quiet, stdout=quiet, stderr=quiet, cwd=folder,
        ) as worker:  # fmt: skip
            text, since, step = "", time.monotonic(), "load"
            try:
                while time.monotonic() < since + SECONDS.get(step, SECONDS["function"]):
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        worker.wait(0.05)
                    has_ended = worker.poll() is not None
                    if new := file.read():
                        text, since = text + new, time.monotonic()
                    events = list(map(json.loads, text.split("\n")[:-1]))
                    step = dict(events).get("step", "load")
                    if has_ended:
                        return events, "ended Python"
                return events, "ran out of time"
            finally:
                worker.kill()


def work(path: str, log: str, lost: str, with_milestones: str) -> None:
    """The worker. `lost` has the marks of the functions that ended earlier ones."""

    def tell(kind: str, value: Any) -> None:
        with open(log, "a", encoding="ascii") as file:
            file.write(json.dumps([kind, value]) + "\n")

    try:
        if os.path.getsize(path) > MOST_BYTES:
            raise LoadError(f"it is past the limit of {MOST_BYTES >> 20} MiB.")
        with tokenize.open(path) as file:
            source = file.read()
        sys.path.append(os.path.dirname(path))  # It may import a file beside it.
        failures: list[str] = []
        names = marking.load(source, skipped=failures)
    except (SyntaxError, UnicodeError):
        return tell("error", "it is not UTF-8 text. Save it again, as UTF-8.")
    except (OSError, ValueError) as error:
        return tell("error", str(error))
    tell("skipped", failures[:3])
    marks = {name: Mark(*pair) for name, pair in json.loads(lost).items()}
    skipped = set(marks)
    for name in [name for name in TASKS if name not in marks]:
        tell("step", name)
        marks[name] = marking.mark_one(name, names)
    marks = {name: marks[name] for name in TASKS}
    for name in [name for name in TASKS if name not in skipped]:
        tell("step", name)
        marks[name] = marking.with_cause(name, marks, names)
    tell("marks", marks)
    tell("step", "milestones")
    for line in milestones(marks, names) if with_milestones else []:
        tell("milestone", line)
    tell("step", "done")
    os._exit(0)  # A thread that the student's code has started must not hold us up.
