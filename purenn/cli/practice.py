"""`purenn practice` and `purenn check`."""

from __future__ import annotations

import csv
import json
import os
import sys
import textwrap
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from purenn.errors import DataError, printable
from purenn.practice.processes import Report, mark_file
from purenn.practice.tasks import TASKS
from purenn.practice.template import template
from purenn.show.text import as_cell

_WORDS = {"right": "right", "wrong": "WRONG", "todo": "to do"}
_SIGNS = {"right": "+", "wrong": "x", "todo": "."}


def practice(args: Namespace) -> None:
    """Write the exercises to a new file."""
    try:
        with open(args.file, "x", encoding="utf-8") as file:
            file.write(template(os.path.basename(args.file)))
    except FileExistsError:
        raise DataError(
            f"{args.file} exists, and may hold your work. Choose another name."
        ) from None
    print(f"Wrote {len(TASKS)} exercises to {args.file}. Fill in the first, and run:")
    print(f"  purenn check {args.file}")


def check(args: Namespace) -> int:
    """Mark the files. The exit status is 1 if any function is wrong."""
    paths = [path for given in args.files for path in _files(given)]
    is_alone = paths == args.files[:1] and not (args.json or args.csv)
    if not is_alone:
        print(
            "This runs each file with your rights. It is no sandbox.", file=sys.stderr
        )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(pool.map(mark_file, paths, [is_alone] * len(paths)))
    if args.json:
        print(json.dumps(list(map(_as_json, paths, reports)), indent=2))
    elif args.csv:
        rows = [["file", "right", *TASKS, "error"]]
        for path, (marks, _, error, skipped) in zip(paths, reports):
            statuses = [each.status for each in marks.values()]
            rows.append(
                [
                    path,
                    str(statuses.count("right")),
                    *statuses,
                    " ".join([error, *skipped]).strip(),
                ]
            )
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            map(as_cell, r) for r in rows
        )
    else:
        text = (
            _for_student(paths[0], reports[0]) if is_alone else _table(paths, reports)
        )
        print(*map(printable, text.split("\n")), sep="\n")
    return int(
        any(each.status == "wrong" for r in reports for each in r.marks.values())
    )


def _files(path: str) -> list[str]:
    """The file, or the Python files in a folder and in the folders inside it."""
    if os.path.isfile(path):
        return [path]
    if not os.path.isdir(path):
        raise DataError(
            f"there is no file {path}. purenn practice writes one to fill in."
        )
    found = []
    for folder, inner, names in os.walk(path):
        is_python_itself = "pyvenv.cfg" in names
        inner[:] = (
            [] if is_python_itself else sorted(n for n in inner if n[0] not in "._")
        )
        found += [
            os.path.join(folder, n)
            for n in sorted(names)
            if n.lower().endswith(".py") and n[0] != "."
        ]
    if not found:
        raise DataError(f"{path} is a folder with no .py files in it.")
    return found


def _as_json(path: str, report: Report) -> dict[str, object]:
    return {
        "file": path,
        "results": {name: each.status for name, each in report.marks.items()},
        "messages": {
            name: each.message for name, each in report.marks.items() if each.message
        },
        **({"error": report.error} if report.error else {}),
        **({"skipped": report.skipped} if report.skipped else {}),
    }


def _for_student(path: str, report: Report) -> str:
    if report.error:
        return f"{path} does not load, so nothing could be marked:\n{report.error}"
    lines = [f"A statement failed, and was skipped: {e}\n" for e in report.skipped]
    for name, (status, message) in report.marks.items():
        lines.append(f"{_WORDS[status]}  {name}")
        lines += [textwrap.indent(message, " " * 9)] * bool(message)
    n = Counter(each.status for each in report.marks.values())
    lines += ["", "Milestones", *(f"  {line}" for line in report.milestones), ""]
    lines.append(f"{n['right']} right, {n['wrong']} wrong and {n['todo']} to do.")
    for name, (status, _) in report.marks.items():
        if status != "right":
            verb = "correct" if status == "wrong" else "write"
            lines.append(
                f"Next, {verb} {name}. Its chapter is course/{TASKS[name].chapter}."
            )
            break
    return "\n".join(lines)


def _table(paths: list[str], reports: list[Report]) -> str:
    """A row for each file, with a column for each exercise."""
    names = [printable(path) for path in paths]
    width = max(map(len, names))
    numbers = [f"{k:2}" for k in range(1, len(TASKS) + 1)]
    lines = [f"{'':{width}}  {' '.join(n[i] for n in numbers)}" for i in (0, 1)]
    lines[1] += "  right"
    for name, (marks, *_) in zip(names, reports):
        signs = [_SIGNS[each.status] for each in marks.values()]
        lines.append(f"{name:{width}}  {' '.join(signs)}  {signs.count('+'):5}")
    key = ", ".join(f"{k}\0{name}" for k, name in enumerate(TASKS, 1))
    key = textwrap.fill(
        f"+ is right, x is wrong and . is to do. The exercises are {key}.", 80
    )
    errors = [
        f"{name} does not load: {r.error}" for name, r in zip(names, reports) if r.error
    ]
    return "\n".join([*lines, "", key.replace("\0", " "), *errors])
