'''The file that a student fills in.

>>> print(stub("relu"))
def relu(a):
    """The ReLU of one number.
<BLANKLINE>
        a if a is above 0, and otherwise 0
<BLANKLINE>
    relu(-2) gives 0
    """
    raise NotImplementedError
'''

from __future__ import annotations

import inspect
import textwrap
from typing import Any

from purenn.practice.cases import cases_of
from purenn.practice.tasks import TASKS

OPENING = '''"""My own neural network, on plain lists.

Replace each `raise NotImplementedError` with your own code. A function may use the
ones above it, and should leave its arguments as they are. To have your work marked:

    purenn check {name}
"""

import math
'''


def template(name: str = "my_network.py", written: dict[str, str] | None = None) -> str:
    """The text of a file of this name, with any answers that are already `written`."""
    code = {exercise: stub(exercise) for exercise in TASKS} | (written or {})
    parts = [
        f"# Read the chapter course/{task.chapter}.\n{code[exercise].rstrip()}\n"
        for exercise, task in TASKS.items()
    ]
    is_plain = name.replace(".", "_").replace("-", "_").isidentifier()
    return "\n\n".join([OPENING.format(name=name if is_plain else "FILE"), *parts])


def stub(name: str) -> str:
    """One exercise: its formula and an example, with the body left to write."""
    answer, example = TASKS[name].answer, cases_of(name)[0]
    idea, _, formula = inspect.cleandoc(answer.__doc__).partition("\n\n")
    call, result = (
        example.text(name),
        shown(example.run(name, answer, example.arguments), 4),
    )
    gap = " " if len(call + result) < 70 else "\n"
    formula = textwrap.indent(formula, "    " * (name != "Value"))
    text = textwrap.indent(
        f'"""{idea}\n\n{formula}\n\n{call}{gap}gives {result}\n"""', "    "
    )
    if name == "Value":
        methods = [
            "__init__(self, data)",
            "__add__(self, other)",
            "__mul__(self, other)",
        ]
        methods += ["tanh(self)", "backward(self)"]
        bodies = (
            f"    def {method}:\n        raise NotImplementedError"
            for method in methods
        )
        return "\n\n".join([f"class Value:\n{text}", *bodies])
    arguments = ", ".join(inspect.signature(answer).parameters)
    return f"def {name}({arguments}):\n{text}\n    raise NotImplementedError"


def shown(value: Any, digits: int = 8) -> str:
    """A result as it would be typed, with its floats cut to so many digits."""
    if isinstance(value, (list, tuple)):
        inner = ", ".join(shown(item, digits) for item in value)
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    return repr(float(f"{value:.{digits}g}") + 0.0 if type(value) is float else value)
