"""Has the student written this function: is there any code, and is it their own?

>>> import purenn
>>> borrowed_from(purenn.sigmoid, {}), borrowed_from(abs, {})
('purenn', '')
"""

from __future__ import annotations

import ast
import dis
import linecache
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from purenn.practice.tasks import TASKS

LIBRARIES = {"purenn": "purenn", "numpy": "NumPy", "scipy": "SciPy", "torch": "PyTorch",
             "sklearn": "scikit-learn", "micrograd": "micrograd"}  # fmt: skip
# These do no more than `math` does, wherever they come from.
_HARMLESS = {"exp", "log", "sqrt", "tanh", "e", "pi", "inf", "ndarray", "float64"}
_parsed = lru_cache(maxsize=2)(ast.parse)


def is_untouched(thing: Any) -> bool:
    """Does it hold nothing but `raise NotImplementedError`, `pass` or `...`?"""
    if isinstance(thing, type):
        methods = [m for m in vars(thing).values() if hasattr(m, "__code__")]
        return thing.__bases__ == (object,) and all(map(is_untouched, methods))
    if (code := getattr(thing, "__code__", None)) is None:
        return False
    tree = _parsed("".join(linecache.getlines(code.co_filename)))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
            return all(map(_is_idle, node.body))
    return False


def _is_idle(line: ast.stmt) -> bool:
    if isinstance(line, ast.Expr):  # A docstring, or three dots.
        return isinstance(line.value, ast.Constant)
    return ast.unparse(line).partition("(")[0] in (
        "pass",
        "return",
        "raise NotImplementedError",
    )


def borrowed_from(thing: Any, names: dict[str, Any]) -> str:
    """The library that does the work of this function or its helpers, if any."""
    waiting, seen = [thing], {*TASKS, *_HARMLESS}
    while waiting:
        thing = waiting.pop()
        for part in getattr(thing, "__mro__", [thing]):
            if library := _library(part):
                return library
        words = {word for code in _codes(thing) for word in code.co_names}
        for word in words:
            # A module may be imported at the top of the file, or inside the function.
            found = names.get(word, sys.modules.get(word))
            if isinstance(found, ModuleType):
                if _library(found) and _takes_from(found, word, thing):
                    return _library(found)
            elif found is not None and word not in seen:
                seen.add(word)
                waiting.append(found)
    return ""


def _takes_from(module: ModuleType, word: str, thing: Any) -> bool:
    """Is anything more than a harmless name taken from this module?"""
    for code in _codes(thing):
        steps = [
            step for step in dis.get_instructions(code) if step.opcode in dis.hasname
        ]
        for step, after in zip(steps, steps[1:]):
            is_taken = step.opname == "IMPORT_NAME" or after.argval in dir(module)
            if step.argval == word and is_taken and after.argval not in _HARMLESS:
                return True
    return False


def _library(thing: Any) -> str:
    home = (
        thing.__name__
        if isinstance(thing, ModuleType)
        else getattr(thing, "__module__", None)
    )
    return LIBRARIES.get(str(home or type(thing).__module__).partition(".")[0], "")


def _codes(thing: Any) -> Iterator[CodeType]:
    """The code of a function or of a class's methods, with that of inner functions."""
    for part in vars(thing).values() if isinstance(thing, type) else [thing]:
        if isinstance(code := getattr(part, "__code__", part), CodeType):
            yield code
            for constant in code.co_consts:
                yield from _codes(constant)
