"""A fit in words: the task, the columns, the scores and the verdict.

>>> from purenn import fit
>>> outcome = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).outcome
>>> verdict(outcome)
'The hidden layer helped: the network fits these rows better than the linear model.'
"""

from __future__ import annotations

import textwrap

from purenn.data.cells import label_key
from purenn.data.features import Feature
from purenn.errors import printable, quoted
from purenn.model.evaluation import Outcome
from purenn.model.schema import Schema
from purenn.nn.network import Network

FEW_TEST_ROWS = 50  # With fewer, only a gap of ten points or more can show.
HANDLING = {
    "number": "number, standardized",
    "date": "date, standardized",
    "category": "category, one-hot",
    "ignored": "left out",
}


def summarize(outcome: Outcome, network: Network) -> str:
    """The whole summary, as `print(model)` shows it."""
    problem = outcome.problem
    sections = [
        _wrap(" ".join([task(outcome), *problem.notes])),
        "Columns\n" + _columns(problem.schema),
        _wrap(tested_on(outcome)) + "\n" + aligned(scores(outcome, network)),
        _confusion(outcome),
        _wrap(verdict(outcome)),
        *(_wrap(f"Finding, {finding}", indent=2) for finding in outcome.findings),
    ]
    return "\n\n".join(filter(None, sections))


def task(outcome: Outcome) -> str:
    """What was learned, from how many rows."""
    target, rows = outcome.problem.schema.target, outcome.problem.rows
    if not target.labels:
        return (
            f"Regression: predict the number {quoted(target.name)}, from {rows:,} rows."
        )
    labels = _some([printable(str(label)) for label in target.labels], 12)
    return (
        f"Classification: predict {quoted(target.name)}, from {rows:,} rows. "
        f"It has {len(target.labels)} classes: {labels}."
    )


def tested_on(outcome: Outcome) -> str:
    """Which rows the scores are about."""
    count = len(outcome.problem.test_y)
    return {
        "held-out": f"Scores on {count:,} held-out rows",
        "test": f"Scores on {count:,} test rows",
        "training": "The table is too small to hold rows out, so the scores and the "
        f"verdict are about fitting these {count} rows, not about new ones.",
    }[outcome.problem.tested_on]


def scores(outcome: Outcome, network: Network) -> list[list[str]]:
    """The table of scores, with its heading."""
    target = outcome.problem.schema.target
    dense = [affine[0] for layer in network.layers if (affine := layer.affine())]
    sizes = "-".join(map(str, [len(dense[0]), *(w.shape[1] for w in dense)]))
    guess = outcome.answers["guess"][0]
    label = next(
        (quoted(c) for c in target.labels if label_key(c) == guess), "the mean"
    )
    epochs = len(outcome.history.loss)
    names = {
        "guess": f"always {label}",
        "linear": "linear model",
        "network": f"network {sizes}, {epochs:,} epoch{'s' * (epochs != 1)}",
    }
    rows = [["", "accuracy"] if target.labels else ["", "R2", "typical error"]]
    for who, name in names.items():
        if who in outcome.answers:
            rows.append([name, f"{round(outcome.score(who), 3) + 0.0:.3f}"])
            if not target.labels:
                rows[-1].append(_amount(outcome.error(who), target.scale))
    return rows


def verdict(outcome: Outcome) -> str:
    """The conclusion, in plain words."""
    winner, count = outcome.verdict(), len(outcome.problem.test_y)
    if "linear" not in outcome.answers:
        return (
            "Training was stopped early, so there is no linear model to compare with."
        )
    if outcome.problem.tested_on == "training":
        return {
            "network": "The hidden layer helped: the network fits these rows better "
            "than the linear model.",
            "linear": "The linear model fits these rows better than this network.",
            "unclear": "Unclear: with so few rows, any closer fit may be no more than "
            "learning them by heart.",
        }[winner]
    if winner == "network":
        return "The hidden layer helped: the network's lead is more than luck explains."
    if winner == "linear":
        return (
            "The hidden layer did not help: the linear model's lead is more than luck "
            "explains. Another network, or more rows, might still do better."
        )
    if outcome.score("network") <= outcome.score("guess") >= outcome.score("linear"):
        return "Unclear: neither model does better than a guess."
    if count < FEW_TEST_ROWS:
        return f"Unclear: {count} rows are too few to tell if the hidden layer helped."
    return (
        "Unclear: the two scores are no further apart than luck explains. "
        "Another network, or more rows, might still do better."
    )


def detail(feature: Feature) -> str:
    """What there is to say about a column beyond its kind.

    >>> detail(Feature("age", "number", note="3 empty"))
    '3 empty'
    """
    labels = f"{len(set(feature.labels) - {''})} labels" if feature.labels else ""
    return ", ".join(filter(None, [labels, feature.note]))


def aligned(rows: list[list[str]]) -> str:
    """A small table: names on the left, figures on the right.

    >>> print(aligned([["cat", "1"], ["horse", "20"]]))
      cat      1
      horse   20
    """
    first, *widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "   ".join([f"  {name:{first}}", *map(str.rjust, figures, widths)])
        for name, *figures in rows
    )


def _confusion(outcome: Outcome) -> str:
    """The confusion matrix if it fits on the page, or else the commonest mistakes."""
    labels = [printable(str(label)) for label in outcome.problem.schema.target.labels]
    if not labels:
        return ""
    counts = outcome.confusion()
    names = [
        label if len(label) <= 20 else f"{label[:8]}...{label[-9:]}" for label in labels
    ]
    numbers = [str(i) for i in range(1, len(names) + 1)]
    numbered = [f"{i}. {name}" for i, name in zip(numbers, names)]
    for heading, sides in [(names, names), (numbers, numbered)]:
        table = aligned(
            [["", *heading], *([s, *map(str, r)] for s, r in zip(sides, counts))]
        )
        if table.index("\n") <= 80:
            return (
                "The network's answers (across) for each actual class (down)\n" + table
            )
    mistakes = sorted(
        (-count, names[i], names[j])
        for i, row in enumerate(counts)
        for j, count in enumerate(row)
        if count and i != j
    )
    rows = [[f"{a} taken for {b}", str(-count)] for count, a, b in mistakes[:5]]
    return "The network's commonest mistakes\n" + aligned(rows) if rows else ""


def _columns(schema: Schema) -> str:
    if schema.image:
        return "  pixels, scaled from 0 to 1: {} x {}".format(*schema.image)
    lines = []
    for kind, handling in HANDLING.items():
        names = [
            printable(f.name) + (f" ({detail(f)})" if detail(f) else "")
            for f in schema.features
            if f.kind == kind
        ]
        if names:
            listed = _some(names, 12 if kind != "ignored" else 30)
            lines.append(_wrap(f"  {handling}: {listed}", indent=4))
    if any(f.note and not f.labels for f in schema.used):
        lines.append("  An empty number or date gets the mean of the training rows.")
    return "\n".join(lines)


def _amount(value: float, scale: float) -> str:
    """A value with as many decimals as give the target's spread three digits."""
    decimals = 2 - int(f"{scale:e}".partition("e")[2])
    return f"{value:,.{max(decimals, 0)}f}" if abs(decimals) < 10 else f"{value:.3g}"


def _some(items: list[str], most: int) -> str:
    more = f" and {len(items) - most + 2} more" if len(items) > most else ""
    return ", ".join(items[: most - 2] if more else items) + more


def _wrap(text: str, indent: int = 0) -> str:
    return textwrap.fill(
        text, 80, subsequent_indent=" " * indent, break_on_hyphens=False
    )
