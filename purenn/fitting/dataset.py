"""The user's data, read once: its columns, its target and what there is to note.

Nothing is learned here. Means, scales and labels come later, from the training rows of
each split.

>>> data = from_table(Table(["x", "y"], [[1, 2.5], [2, 4.5], [3, "?"]]))
>>> data.rows, data.notes
(2, ['Left out 1 row with no "y".'])
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from purenn.data import features, pixels
from purenn.data.columns import shown_spellings
from purenn.data.features import GAP, Column, Feature, read_values
from purenn.data.idx import Images
from purenn.data.labels import merged
from purenn.data.remarks import Remark
from purenn.data.table import Table, as_table, check_size
from purenn.errors import DataError, count, look_up, quoted, some
from purenn.fitting import belonging
from purenn.fitting.schema import Schema
from purenn.fitting.target import read_target, with_target

Pair = tuple[Images, Sequence[Any]]


class Dataset(NamedTuple):
    """The first `rows` are the user's data. Those of a test file follow them."""

    schema: Schema  # As all of the first `rows` would teach it.
    columns: list[Column]
    images: Images | None  # The inputs, if they are pixels.
    y: Sequence[Any]
    rows: int
    notes: list[str]
    group: Column | None = None  # Rows with the same label here belong together.
    time: Column | None = None  # The rows that are latest here are tested on.


def from_table(
    table: Table,
    target: str | None = None,
    ignore: Sequence[str] = (),
    category: Sequence[str] = (),
    task: str | None = None,
    test: Table | None = None,
    group: str | None = None,
    time: str | None = None,
    needs_pixels: bool = False,
) -> Dataset:
    """Choose the task, and read each column. The arguments are those of `fit`."""
    if target is None:  # The last column, unless all but the first are pixels.
        target = table.columns[0 if pixels.is_label_first(table) else -1]
    target = table.name(target)
    ignored, categories = (set(map(table.name, names)) for names in (ignore, category))
    group, time = (name if name is None else table.name(name) for name in (group, time))
    if target in (*ignored, group, time):
        roles = "it cannot be ignored, or be the group or the time"
        raise DataError(f"{quoted(target)} is the target, so {roles}.")
    if task is not None:
        task = look_up("task", task, {t: t for t in ("classification", "regression")})
    elif target in categories:
        task = "classification"
    notes: list[str] = []
    words = tuple(set(table[target]) - {""}) if target in categories else ()
    whole, table = table, with_target(table, target, words, notes)
    goal, rows = read_target(table, target, task, bool(words)), range(len(table))

    names = [name for name in table.columns if name != target]
    is_told = bool(group or time)  # Then the other of the two is not guessed.
    if not is_told:
        group = belonging.find_group(table, (n for n in names if n not in categories))
    used = [n for n in names if n not in ignored and n not in (group, "(row names)")]
    is_square = pixels.is_square(used, needs_pixels) and not categories - {target}
    images = pixels.as_images(table, used) if is_square else None
    if not images:
        check_size(table.source, len(table), len(table.columns), pixels=False)
    if needs_pixels and not is_square:
        raise DataError(
            f"filters need images, but {table.source} has "
            f"{count(len(used), 'input column')}.\n  A row must be a square picture of "
            "8x8 numbers or more, with no category. Leave any other column out with "
            "--ignore."
        )

    shape = (math.isqrt(len(used)),) * 2 if images or needs_pixels else ()

    def read(name: str) -> Column:
        if name == group:
            why = "the group" if is_told else "the group, unless you pass --category"
            return Column(Feature(name, "ignored", why))
        if name in ignored:
            return Column(Feature(name, "ignored", "as asked"))
        if shape and name != "(row names)":
            pixel = Column(Feature(name, "number"))  # Its values are in `images`.
            return pixel if images else read_values(table, name, "number")
        return read_values(table, name, "category" if name in categories else None)

    *columns, goal = _sharing_spellings([*map(read, names), goal], table)
    learned = [c.feature if shape else features.learn(c, rows) for c in columns]
    if shape:  # All pixels share one scale, whether or not they are bytes.
        levels = (abs(v) for column in columns for v in column.values if v != GAP)
        top = float(images.brightest) if images else max(levels, default=0)
        learned = [f._replace(scale=top or 1.0, high=top) for f in learned]
    at = table.columns.index(target)
    schema = Schema(learned, goal.feature, at, shape, table.has_header)
    if not schema.used:
        why = some([f"{quoted(f.name)}: {f.note}" for f in learned], 10)
        raise DataError(
            f"{table.source} has no column to predict {quoted(target)} from "
            f"({why or 'it is the only one'})."
        )
    if not shape:
        read_in = [c for c, feature in zip(columns, learned) if feature.width]
        notes += _notes([*read_in, goal], table, whole)
    data = Dataset(schema, columns, images, goal.values, len(table), notes)
    if test is not None:
        test = with_target(schema.align(test), target, goal.feature.labels, notes)
    if group:
        labels = belonging.group_labels(table, group)
        labels += belonging.group_labels(test, group) if test else []
        data = data._replace(group=Column(Feature(group, "category"), labels))
    if time:
        asked = belonging.read_time(table, time)._replace(is_asked_for=True)
        data = data._replace(time=asked)
    elif not is_told:
        data = data._replace(time=belonging.find_time(table, columns))
    if test is None:
        return data

    if images:
        return _with_test(data, pixels.required(test, used), test)
    columns = [
        c._replace(values=c.values + f.read(test)) if f.width else Column(f)  # type: ignore[operator]
        for c, f in zip(columns, learned)
    ]
    return _with_test(data._replace(columns=columns), None, test)


def from_images(training: Pair, test: Pair | None = None) -> Dataset:
    """The same for images and their labels.

    >>> from_images((Images(bytes(range(120)), 2, 2), [0, 1, 2] * 10)).schema.sizes
    (4, 3)
    """
    for images, labels in filter(None, [training, test]):
        if not isinstance(images, Images) or len(images) != len(labels):
            raise DataError("images need one label each, as the pair (images, labels).")
    images, table = training[0], as_table(training[1]).named(["label"])
    goal = read_target(table, "label", "classification")
    schema = Schema([], goal.feature, image=images.shape[1:])
    images = Images(images.pixels, *schema.image)  # Its brightest pixel is 255.
    data = Dataset(schema, [], images, goal.values, len(images), [])
    if not test:
        return data
    schema.check_images(test[0])
    return _with_test(data, test[0], as_table(test[1]).named(["label"]))


def _with_test(data: Dataset, images: Images | None, test: Table) -> Dataset:
    """Add the test rows' targets, and their pixels if the inputs are images."""
    target = data.schema.target
    y = target.read(test)
    known = set(target.labels)
    if strange := [i for i, label in enumerate(y) if known and label not in known]:
        label = quoted(test[target.name][strange[0]])
        what = f"Training never saw the class of {count(len(strange), 'test row')}"
        if 2 * len(strange) > len(y):
            raise DataError(
                f"{test.place(strange[0], target.name)}: {label} is no class. {what}.\n"
                "  The classes of the training rows are "
                f"{some([*map(quoted, target.labels)])}."
            )
        data.notes.append(f"{what}, such as {label}. They count as wrong.")
    if images and (ours := data.images):
        both = bytes(ours.pixels) + images.pixels
        images = Images(both, ours.shape[1], ours.shape[2], ours.brightest)
    return data._replace(images=images, y=[*data.y, *y])


def _notes(columns: list[Column], table: Table, whole: Table) -> list[str]:
    """One note for each kind of thing that the user may not expect."""
    merges, twins, strays, notes = [], [], [], []
    for feature, values, _ in columns:
        name = quoted(feature.name)
        if feature.kind == "category":
            pairs = merged(table[feature.name], values)
            merges += [f"{quoted(a)} with {quoted(b)} in {name}" for a, b in pairs]
            if len({str(a).lower() for a in feature.labels}) < len(feature.labels):
                twins.append(name)
        elif feature.kind == "number" and (odd := features.stray(values)) is not None:
            row = whole.lines.index(table.lines[values.index(odd)]) + 1
            others = values.count(odd) - 1
            more = f" and {others} more" if others else ""
            strays.append(f"{name} is {odd:g} in row {row:,}{more}")
    if merges:
        notes.append(f"Merged labels that differ in letter case: {some(merges, 5)}.")
    if twins:
        notes.append(
            f"Some labels of {some(twins, 5)} differ only in letter case, and are kept "
            "apart. If they mean the same, spell them one way."
        )
    if strays:
        notes.append(
            f"A value far from the others is a likely cause of a poor score: "
            f'{some(strays, 4)}. If it means "unknown", empty those cells.'
        )
    labels = columns[-1].feature.labels
    if len(labels) > 2 and all(type(label) in (int, float) for label in labels):
        way_out = "If these are amounts and not classes, pass --task regression."
        notes.append(Remark("amounts", "", way_out))
    return notes


def _sharing_spellings(columns: list[Column], table: Table) -> Iterator[Column]:
    """A column that shows no spelling of its own takes that of its file."""
    usual = dict(table.spellings)
    for column in columns:
        feature, kind = column.feature, column.feature.kind
        if kind in ("number", "date") and column.values and not feature.spelling:
            if kind not in usual:
                shown = shown_spellings(table, kind)
                usual[kind] = shown.pop() if len(shown) == 1 else ""
            feature = feature._replace(spelling=usual[kind])
        yield column._replace(feature=feature)
