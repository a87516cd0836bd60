"""The calls that each exercise is tried on, from the smallest up.

The first is the example in the student's file. Awkward ones come last, and say what
they test: when all before it are right, a wrong answer there has that cause.

>>> cases_of("dot")[0].text("dot")
'dot([2, 1], [3, 5])'
"""

from __future__ import annotations

import math
from functools import cache
from random import Random
from typing import Any, Callable, NamedTuple

from purenn import Matrix, determinant

OVERFLOW = "math.exp overflows above about 709, and gives 0 far below 0."
PIVOT = "There is no pivoting. This system needs a swap of rows, or a pivot is 0."
TWICE = "A value that is used twice must add up its shares. Did you write = for +=?"
ORDER = "A value passes its gradient on too early, or twice. Go in topological order."


class Formula(str):
    """The text of a function. It can be called, and is shown as it would be typed."""

    __slots__ = ()

    def __call__(self, *arguments: Any) -> Any:
        return eval(self, {"math": math})(*arguments)

    def __repr__(self) -> str:
        return str(self)


class Case(NamedTuple):
    """The arguments of a call, and what a failure here means."""

    arguments: tuple[Any, ...]
    trap: str = ""

    def text(self, name: str) -> str:
        """The call, ready to paste."""
        if name == "Value":
            steps, a, b = self.arguments
            start = f"a, b = Value({a}), Value({b})"
            return f"{start}; {steps}; y.backward(); [y.data, a.grad, b.grad]"
        return f"{name}({', '.join(map(repr, self.arguments))})"

    def run(self, name: str, function: Any, arguments: tuple[Any, ...]) -> Any:
        """Make the call, on a copy of the arguments."""
        if name != "Value":
            return function(*arguments)
        statements, _, result = self.text(name).rpartition("; ")
        exec(statements, names := {"Value": function})
        return eval(result, names)


@cache
def cases_of(name: str) -> list[Case]:
    """The same cases on every run. The example is tried in its turn too."""
    random = Random(name)

    def v(n: int) -> list[Any]:
        return [random.choice([-3, -2, -1, -0.5, 0.5, 1, 2, 3, 4]) for _ in range(n)]

    def m(rows: int, columns: int) -> list[list[Any]]:
        return [v(columns) for _ in range(rows)]

    def layers(*sizes: int) -> list[Any]:
        return [(m(a, b), v(b)) for a, b in zip(sizes, sizes[1:])]

    def system(n: int) -> tuple[Any, Any]:
        """Equations that need no swap, so that only the last cases test for those."""
        while True:
            a = Matrix(rows := m(n, n))
            if all(abs(determinant(a[:k, :k])) > 0.9 for k in range(1, n + 1)):
                return rows, v(n)

    def chances(rows: int, n: int) -> tuple[Any, Any]:
        each = [
            random.sample([0.1, 0.3, 0.6] if n == 3 else [0.2, 0.8], n)
            for _ in range(rows)
        ]
        return each, [random.randrange(n) for _ in each]

    grids = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (4, 5)]
    boxes = [
        (1, 1, 1),
        (1, 2, 1),
        (1, 1, 2),
        (2, 1, 1),
        (2, 2, 2),
        (2, 3, 2),
        (3, 2, 4),
        (3, 3, 3),
    ]
    nets = [
        (1, 1, 1),
        (1, 1, 1, 1),
        (2, 2, 1),
        (1, 2, 2, 2),
        (2, 2, 3, 2, 2),
        (3, 3, 2, 4, 1),
    ]
    make: dict[str, Callable[[], list[Any]]] = {
        "dot": lambda: [([2, 1], [3, 5]), *((v(n), v(n)) for n in [1, 2, 3, 4, 7])],
        "perceptron": lambda: [
            ([1, 1], [1, 1], -1.5),
            *((v(n), v(n), v(1)[0]) for n in [1, 1, 2, 2, 2, 3, 3, 3]),
            ([1], [1], -2),
            ([0], [1], 0.5),
            Case(([1], [2], -2), "A sum of exactly 0 must give 0."),
        ],
        "transpose": lambda: [([[1, 2, 3], [4, 5, 6]],), *((m(*g),) for g in grids)],
        "matmul": lambda: [
            ([[1, 2]], [[3, 4], [5, 6]]),
            *((m(a, b), m(b, c)) for a, b, c in boxes),
        ],
        "add_bias": lambda: [
            ([[1, 2], [3, 4]], [10, 20]),
            *((m(a, b), v(b)) for a, b in grids),
        ],
        "sigmoid": lambda: [
            *((a,) for a in [0, 1, -1, 2.5, -4, 8, -8]),
            *(
                Case((a,), f"{OVERFLOW} Choose the form whose exponent is not above 0.")
                for a in [1000, -1000]
            ),
        ],
        "dense_forward": lambda: [
            ([[1, 2]], [[3], [4]], [10]),
            *((m(a, b), m(b, c), v(c)) for a, b, c in boxes),
        ],
        "forward": lambda: [
            ([[0]], [([[1]], [0]), ([[4]], [1])]),
            *((m(rows, sizes[0]), layers(*sizes)) for rows, *sizes in nets),
        ],
        "softmax": lambda: [
            ([0, 1],),
            *((v(n),) for n in [1, 2, 3, 5]),
            *(
                Case((a,), f"{OVERFLOW} Subtract the largest score first.")
                for a in [[1000, 999], [-1000, -1001], [0, 1000, -1000], [0, 0, 1000]]
            ),
        ],
        "mse": lambda: [([[1, 2]], [[1, 4]]), *((m(*g), m(*g)) for g in grids)],
        "cross_entropy": lambda: [
            ([[0.25, 0.75]], [1]),
            *(chances(*g) for g in [(1, 2), (2, 2), (2, 3), (5, 3)]),
            Case(
                ([[0.0, 1.0]], [1]),
                "Take the log only of the right class: another may be 0.",
            ),
        ],
        "solve": lambda: [
            ([[2, 1], [4, 5]], [5, 19]),
            *map(system, [1, 2, 2, 3, 4]),
            Case(([[0, 1], [2, 0]], [3, 4]), PIVOT),
            Case(([[0, 1], [-2, 1]], [3, 1]), f"{PIVOT} Compare entries by their abs."),
            Case(([[1, 1, 1], [1, 1, 2], [1, 2, 1]], [6, 9, 8]), PIVOT),
            Case(([[0, 0, 1], [0, 1, 0], [1, 0, 0]], [1, 2, 3]), PIVOT),
            Case(
                ([[1e-20, 1], [1, 1]], [1, 2]),
                "A tiny pivot loses digits. Swap up the largest.",
            ),
        ],
        "least_squares": lambda: [
            ([[1], [2], [3]], [5, 7, 9]),
            ([[0], [1]], [1, 3]),
            *(
                ([[*v(n), i] for i in range(rows)], v(rows))
                for rows, n in [(3, 0), (5, 1), (7, 2)]
            ),
        ],
        "relu": lambda: [(a,) for a in [-2, 3, 0, 0.5, -0.5, 1000]],
        "numerical_gradient": lambda: [
            (Formula("lambda x: x[0] ** 2"), [3.0]),
            (Formula("lambda x: x[0] * x[1]"), [2.0, -3.0]),
            (Formula("lambda x: 9 * (x[0] - x[1]) ** 2"), [1.0, 1.0]),
            (Formula("lambda x: x[0] ** 3 + x[1] * x[2] ** 2"), [-1.0, 0.0, 0.5]),
        ],
        "dense_backward": lambda: [
            ([[1, 2]], [[3], [4]], [[10]]),
            *((m(a, b), m(b, c), m(a, c)) for a, b, c in boxes),
        ],
        "sigmoid_backward": lambda: [([[0]], [[8]]), *((m(*g), m(*g)) for g in grids)],
        "backpropagate": lambda: [
            ([[2]], [[5]], [([[3]], [1])]),
            *(
                (m(rows, sizes[0]), m(rows, sizes[-1]), layers(*sizes))
                for rows, *sizes in nets
            ),
        ],
        "sgd_step": lambda: [
            ([1, 2], [10, -10], 0.1),
            *((v(n), v(n), 0.5 / n) for n in [1, 2, 5]),
        ],
        "adam_step": lambda: [
            ([1], [5], [0], [0], 1, 0.1),
            *((v(n), v(n), v(n), [a * a for a in v(n)], 2 * n, 0.5) for n in [1, 2, 3]),
            Case(
                ([1], [0], [0], [0], 1, 0.1),
                "Without the 1e-8, a gradient of 0 gives 0 / 0.",
            ),
            Case(
                ([0], [0.0001], [0], [0], 1, 0.0001),
                "The 1e-8 belongs outside the square root.",
            ),
        ],
        "standardize": lambda: [
            ([1, 3],),
            ([0, 4],),
            *(([*v(n), 5],) for n in [2, 3, 6]),
        ],
        "fold": lambda: [
            ([10, 11, 12, 13], 1, 2),
            *(
                (list(range(10, 10 + n)), k, folds)
                for n, k, folds in [(2, 0, 2), (3, 1, 2), (7, 2, 3)]
            ),
            Case(
                ([5, 5, 6, 5], 0, 3), "Go by a row's position: two rows may be equal."
            ),
        ],
        "Value": lambda: [
            *((steps, 2.0, -3.0) for steps in ["y = a * b", "y = a + b"]),
            ("y = (a * b).tanh()", 0.5, -1.5),
            ("y = a.tanh() * (b + Value(4.0))", 0.5, -1.5),
            *(
                Case((f"y = {f}", 0.5, -1.5), TWICE)
                for f in ["a + a + b", "a * a + b", "a.tanh() * b + a.tanh()"]
            ),
            Case(("c = a * b; y = c * c + c", 2.0, -3.0), ORDER),
            Case(("c = a + b; d = c.tanh(); y = (c + d * c) * d", 0.5, -1.5), ORDER),
        ],
        "convolve": lambda: [
            ([[1, 2, 3], [4, 5, 6]], [[1, 0], [0, -1]]),
            *(
                (m(a, b), m(k, k))
                for a, b, k in [
                    (1, 1, 1),
                    (2, 2, 2),
                    (3, 3, 2),
                    (2, 3, 2),
                    (4, 3, 2),
                    (4, 5, 3),
                ]
            ),
        ],
        "attention": lambda: [
            ([[0], [0]], [[1], [2]], [[2], [4]]),
            *(
                (m(n, k), m(n, k), m(n, j))
                for n, k, j in [
                    (1, 1, 1),
                    (2, 1, 1),
                    (2, 2, 2),
                    (3, 2, 1),
                    (3, 3, 3),
                    (4, 2, 3),
                ]
            ),
        ],
    }
    return [case if isinstance(case, Case) else Case(case) for case in make[name]()]
