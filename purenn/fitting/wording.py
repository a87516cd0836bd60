"""A fit in words: the task, the columns, the scores and the verdict.

>>> from purenn import fit
>>> outcome = fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).outcome
>>> verdict(outcome)
'The hidden layer helped: the network fits these rows better than the linear model.'
"""

from __future__ import annotations

import textwrap
from collections import Counter
from typing import Any

from purenn.data.features import Feature
from purenn.errors import count, printable, quoted, some
from purenn.fitting.schema import Schema
from purenn.fitting.scoring import Outcome
from purenn.nn.network import Network

FEW_TEST_ROWS = 50  # With fewer, only a gap of ten points or more can show.
NO_COEFFICIENTS = (
    "The linear model is too large to solve exactly, so no coefficients are shown. "
    "For them, leave some columns out."
)
GUESSES = {
    "guess": "a guess",
    "mean": "a guess of the test rows' own mean, which has an R2 of 0",
    "previous": "a guess that the previous value comes again",
}
HANDLING = {
    "number": "number, standardized",
    "date": "date, standardized",
    "category": "category, one-hot",
    "ignored": "left out",
}


def summarize(outcome: Outcome, network: Network, line: dict[str, Any] | None) -> str:
    """The whole summary, as `print(model)` shows it."""
    problem = outcome.problem
    is_missing = not line and outcome.is_complete and not problem.schema.image
    sections = [
        wrap(" ".join([task(outcome), *problem.notes])),
        "Columns\n" + _columns(problem.schema),
        wrap(tested_on(outcome)) + "\n" + aligned(scores(outcome, network)),
        _confusion(outcome),
        table(*found(outcome)),
        table(*coefficients(problem.schema, line, most=8)) if line else "",
        wrap(NO_COEFFICIENTS) if is_missing else "",
        wrap(verdict(outcome)),
        *(wrap(f"Finding, {finding}", indent=2) for finding in outcome.findings),
    ]
    return "\n\n".join(filter(None, sections))


def task(outcome: Outcome) -> str:
    """What was learned, from how many rows."""
    target, rows = outcome.problem.schema.target, outcome.problem.rows
    aim = f"{quoted(target.name)}, from {rows:,} rows."
    if not target.labels:
        return f"Regression: predict the number {aim}"
    labels = some([printable(str(label)) for label in target.labels])
    classes = f"It has {len(target.labels)} classes: {labels}."
    return f"Classification: predict {aim} {classes}"


def tested_on(outcome: Outcome) -> str:
    """Which rows the scores are about."""
    rows, folds = len(outcome.problem.test_y), count(len(outcome.trials), "fold")
    return {
        "held-out": f"Scores on {rows:,} held-out rows",
        "cross-validation": f"Scores on {rows:,} rows, each held out once, in {folds}",
        "latest": f"Scores on the {rows:,} latest rows",
        "test": f"Scores on {rows:,} test rows",
        "training": "No row of this table can be spared for a test, so the scores and "
        f"the verdict are about fitting these {rows} rows, not about new ones.",
    }[outcome.problem.tested_on]


def scores(outcome: Outcome, network: Network) -> list[list[str]]:
    """The table of scores, with its heading."""
    target = outcome.problem.schema.target
    guess = outcome.answers["guess"][0]
    label = quoted(guess) if target.labels else "the mean"
    if target.labels and len(set(outcome.answers["guess"])) > 1:
        label = "the commonest class"
    epochs, dense = len(outcome.history.loss), outcome.trials[0].nets.get("dense")
    names: dict[str, Any] = {
        "guess": f"always {label}",
        "previous": "always the previous value",
        "linear": "linear model",
        "dense": dense and f"dense {_sizes(dense)}",
        "network": f"{_sizes(network)}, {count(epochs, 'epoch')}",
    }
    rows = [["", "accuracy"] if target.labels else ["", "R2", "typical error"]]
    for who, name in names.items():
        if who in outcome.answers:
            score = round(outcome.score(who), 3) + 0.0
            rows.append([name, f"{score:.3f}" if score > -1000 else "below -1,000"])
            if not target.labels:
                rows[-1].append(_amount(outcome.error(who), target.scale))
    return rows


def _sizes(network: Network) -> str:
    weights = [w for name, w in network.params.items() if name[0] == "W"]
    widths = [str(w.shape[1]) for w in weights]
    if network.layers[0].affine():
        return f"network {len(weights[0])}-{'-'.join(widths)}"
    return f"convolutional, {','.join(widths[:-1])} filters"


def verdict(outcome: Outcome) -> str:
    """The conclusion, in plain words."""
    if not outcome.is_complete:
        return "Training was stopped early, so there is no verdict."
    rival, name, part = "linear", "linear model", "hidden layer"
    if "dense" in outcome.answers:
        rival, name, part = "dense", "dense network", "filters"
    if guess := outcome.unbeaten_guess(rival):
        return f"Unclear: neither model does better than {GUESSES[guess]}."
    winner, rows = outcome.verdict(rival), len(outcome.problem.test_y)
    if outcome.problem.tested_on == "training":
        return {
            "network": "The hidden layer helped: the network fits these rows better "
            "than the linear model.",
            "linear": "The linear model fits these rows better than this network.",
            "unclear": "Unclear: the network fits these rows hardly better than the "
            "line.",
        }[winner]
    advice = "Another network, or more rows, might still do better."
    if winner == "network":
        return f"The {part} helped: the network's lead is more than luck explains."
    if winner == rival:
        lead = f"the {name}'s lead is more than luck explains"
        return f"The {part} did not help: {lead}. {advice}"
    if (units := len(set(outcome.units))) < min(rows, 6):  # 5 wins in 5 may be luck.
        return f"Unclear: only {units} groups or times were held out, and it takes 6."
    if rows < FEW_TEST_ROWS:
        return f"Unclear: {rows} rows are too few to tell if the {part} helped."
    about = " if the filters helped" if rival == "dense" else ""
    doubt = "row by row, neither model leads by more than luck explains"
    return f"Unclear{about}: {doubt}. {advice}"


def coefficients(
    schema: Schema, line: dict[str, Any], most: int
) -> tuple[str, list[list[str]]]:
    """A heading, and a table of the coefficients that have the `most` effect."""
    target = schema.target
    columns = line if schema.output == "softmax" else {"": line}
    if len(columns) > max(4, most // 20):
        return "", []
    what = quoted(target.name)
    if columns is line:
        what = "each class's score"
    elif target.labels:
        what = f"the log-odds of {quoted(target.labels[1])}"
    heading = f"What one unit more adds to {what}, in the linear model"
    if any(feature.labels for feature in schema.used):
        heading += ". A label is compared with its column's first."
    scales = [0.5 if feature.labels else feature.scale for feature in schema.owners]
    scale_of = dict(zip(schema.input_names(), scales))
    *names, intercept = next(iter(columns.values()))
    names.sort(key=lambda n: -scale_of[n] * max(abs(c[n]) for c in columns.values()))
    rows = [["", *map(_short, columns)]] if columns is line else []
    for name in [*names[:most], intercept]:
        figures = [f"{column[name] + 0.0:+.4g}" for column in columns.values()]
        rows.append([_short(name, 30), *figures])
    if names[most:]:
        rows.insert(-1, [f"{len(names) - most} with less effect", *[""] * len(columns)])
    return heading, rows


def importance(
    schema: Schema, falls: dict[str, dict[str, float]]
) -> tuple[str, list[list[str]]]:
    """A heading, and a table of each column's permutation importance."""
    metric = "accuracy" if schema.target.labels else "R2"
    rows = [["", *next(iter(falls.values()))]]
    for name, each in falls.items():
        figures = [f"{round(fall, 3) + 0.0:.3f}" for fall in each.values()]
        rows.append([_short(name, 40), *figures])
    return f"How far {metric} falls when a column of the test rows is shuffled", rows


def table(heading: str, rows: list[list[str]]) -> str:
    """A heading and its table, as text."""
    return f"{wrap(heading)}\n{aligned(rows)}" if rows else ""


def found(outcome: Outcome) -> tuple[str, list[list[str]]]:
    """Where a class is rare: a heading, and how many of each class were found."""
    if not outcome.rare_classes():
        return "", []
    models = sorted(outcome.trials[0].nets)
    rows = [["", *models]]
    for label, n in sorted(outcome.found().items(), key=lambda p: p[1]["rows"])[:12]:
        rows.append([_short(label), *(f"{n[who]} of {n['rows']}" for who in models)])
    return "A class is rare, so here is how many of each were found", rows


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
        "   ".join([f"  {name:{first}}", *map(str.rjust, figures, widths)]).rstrip()
        for name, *figures in rows
    )


def _confusion(outcome: Outcome) -> str:
    """The confusion matrix if it fits on the page, or else the commonest mistakes."""
    names = [_short(label) for label in outcome.problem.schema.target.labels]
    if not names:
        return ""
    if len(names) < 30:  # More could never fit.
        rows = [[name, *map(str, row)] for name, row in zip(names, outcome.confusion())]
        grid = aligned([["", *names], *rows])
        if grid.index("\n") <= 80:
            heading = "The network's answers (across) for each actual class (down)"
            return f"{heading}\n{grid}"
    pairs = zip(outcome.problem.test_y, outcome.answers["network"])
    mistakes = Counter((a, b) for a, b in pairs if a != b).most_common(5)
    rows = [[f"{_short(a)} taken for {_short(b)}", str(n)] for (a, b), n in mistakes]
    return "The network's commonest mistakes\n" + aligned(rows) if rows else ""


def _columns(schema: Schema) -> str:
    lines = []
    if schema.image:
        height, width = schema.image
        lines.append(f"  pixels, all on one scale up to 1: {height} x {width}")
    for kind, handling in HANDLING.items():
        names = [
            printable(f.name) + (f" ({detail(f)})" if detail(f) else "")
            for f in schema.features
            if f.kind == kind and not (schema.image and f.width)
        ]
        if names:
            listed = some(names, 12 if kind != "ignored" else 30)
            lines.append(wrap(f"  {handling}: {listed}", indent=4))
    if any(f.note and not f.labels for f in schema.used):
        lines.append("  An empty number or date gets the mean of the training rows.")
    return "\n".join(lines)


def _amount(value: float, scale: float) -> str:
    """A value with as many decimals as give the target's spread three digits."""
    decimals = 2 - int(f"{scale:e}".partition("e")[2])
    is_short = abs(decimals) < 10 and abs(value) < 1e15
    return f"{value:,.{max(decimals, 0)}f}" if is_short else f"{value:.3g}"


def _short(name: object, most: int = 20) -> str:
    text = printable(str(name))
    return text if len(text) <= most else f"{text[: most - 12]}...{text[-9:]}"


def wrap(text: str, indent: int = 0) -> str:
    """Prose in lines of up to 80 characters."""
    margin = " " * indent
    return textwrap.fill(text, 80, subsequent_indent=margin, break_on_hyphens=False)
