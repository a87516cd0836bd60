"""The reference pages for the API and the command line, made from the code."""

from __future__ import annotations

import argparse
import inspect
import re
from collections.abc import Iterator
from itertools import takewhile

import purenn
from purenn.cli.arguments import parser

NOTICE = "<!-- Made from the code by python -m docs.tools.refresh. -->\n\n"
TOPICS = {
    "linalg": "Linear algebra",
    "nn": "Networks",
    "learn": "Learning",
    "autodiff": "Automatic differentiation",
    "blocks": "Layers for images and text",
    "checks": "Checks",
    "data": "Data",
    "model": "Models",
    "show": "Worksheets and pictures",
    "practice": "Practice",
    "errors": "Errors",
}
INNER = {
    "unchecked",
    "count_step",
    "memories",
    "start_on",
    "of_pass",
    "as_weights",
    "graph",
}


def markdown(docstring: str) -> str:
    """A docstring as Markdown: its doctests fenced, and its prose kept literal."""
    blocks = []
    for block in inspect.cleandoc(docstring).split("\n\n"):
        if block.startswith(">>>"):
            block = f"```pycon\n{block}\n```"
        elif block.startswith("    "):
            block = f"```text\n{inspect.cleandoc(chr(10) + block)}\n```"
        else:
            block = re.sub(r"(`[^`]*`)|[*<\[]", lambda m: m[1] or f"\\{m[0]}", block)
        blocks.append(block)
    return "\n\n".join(blocks)


def signature(name: str, thing: object) -> str:
    function = getattr(thing, "__func__", thing)
    is_error = inspect.isclass(thing) and issubclass(thing, BaseException)
    if not callable(function) or is_error:
        return name
    shown = [
        {p.VAR_KEYWORD: "**"}.get(p.kind, "")
        + p.name
        + (
            ""
            if p.default is p.empty
            else f"={'...' if callable(p.default) else repr(p.default)}"
        )
        for p in inspect.signature(function).parameters.values()
        if p.name not in ("self", "cls")
    ]
    return f"{name}({', '.join(shown)})"


def members(thing: object) -> Iterator[str]:
    """A line for each documented method, those of bases with no entry included."""
    if inspect.isclass(thing):
        bases = takewhile(lambda c: c.__name__ not in purenn.__all__, thing.__mro__[1:])
        owners = [thing, *(c for c in bases if c.__module__.startswith("purenn"))]
        for name, member in (item for owner in owners for item in vars(owner).items()):
            function = getattr(member, "fget", getattr(member, "__func__", member))
            is_inner = name.startswith(("_", "check_")) or name in INNER
            if not is_inner and inspect.isfunction(function) and function.__doc__:
                summary = markdown(function.__doc__).split("\n")[0]
                yield f"- `.{signature(name, member)}`: {summary}"


def api_page() -> str:
    parts = [NOTICE + "# Python API", "Everything here is imported from `purenn`."]
    for folder, topic in TOPICS.items():
        parts.append(f"## {topic}")
        for name in purenn.__all__:
            thing = getattr(purenn, name)
            if thing.__module__.split(".")[1] == folder:
                parts += [f"### {name}", f"`{signature(name, thing)}`"]
                parts += [markdown(thing.__doc__), "\n".join(members(thing))]
    return "\n\n".join(filter(None, parts)) + "\n"


def cli_page() -> str:
    parts = [
        NOTICE + "# Command line",
        "Run `purenn` once it is installed, or `python -m purenn` in a clone.\n"
        "Results go to standard output, and progress and notes to standard error.\n"
        "The exit status is 2 for bad input and 130 after Ctrl-C.",
    ]
    [commands] = [
        a for a in parser()._actions if isinstance(a, argparse._SubParsersAction)
    ]
    for name, command in commands.choices.items():
        rows = ["| argument | meaning |", "|---|---|"]
        for action in command._actions[1:]:
            value = action.metavar or "\\|".join(action.choices or [])
            usage = " ".join([*action.option_strings, value]).strip()
            rows.append(f"| `{usage}` | {action.help} |")
        about = command.description[0].upper() + command.description[1:]
        parts += [f"## purenn {name}", f"{about}.", "\n".join(rows)]
    parts += [
        "## JSON results",
        "`purenn train --json` prints one object. Both scores are of the same rows.",
        "```console\n$ purenn train iris --json\n```",
    ]
    return "\n\n".join(parts) + "\n"
