"""What the playground's page asks of Python. It sends settings, and draws the reply."""

from __future__ import annotations

import os
import tempfile
import time
from typing import Any

from runs import Run, Settings
from scenes import Stage

from purenn import DataError, Table
from purenn.data.features import learn, read_values
from purenn.data.reading import from_bytes

MOST_ROWS = 5_000
SECONDS_A_FRAME = 0.06
DATA_SETTINGS = ["data", "noise", "points", "uploads", "x", "y", "target", "seed"]
NETWORK_SETTINGS = ["hidden", "activation", "optimizer", "resets"]

os.chdir(tempfile.mkdtemp())  # The user's file is kept here, in the page's memory.
stage: Stage | None = None


def open_table(name: str, data: list[int]) -> dict[str, Any]:
    """Keep the user's file, and say which of its columns can be drawn."""
    name = "./" + os.path.basename(name)
    table = from_bytes(bytes(data), name)
    if len(table) > MOST_ROWS:
        raise DataError(f"{name} has more than the playground's {MOST_ROWS:,} rows.")
    kinds = {c: _kind(table, c) for c in table.columns}
    numbers = [c for c, kind in kinds.items() if kind in ("number", "date")]
    usable = [c for c, kind in kinds.items() if kind != "ignored"]
    if len(numbers) < 2 or len(usable) < 3:
        raise DataError(f"{name} needs two columns of numbers to draw, and a target.")
    x, y = sorted(numbers, key=lambda c: c == usable[-1])[:2]
    target = [c for c in usable if c not in (x, y)][-1]
    with open(name, "wb") as file:  # Only now, lest a bad file replace a good one.
        file.write(bytes(data))
    chosen = {"file": name, "x": x, "y": y, "target": target}
    return {"columns": table.columns, "numbers": numbers, "chosen": chosen}


def frame(settings: Settings, action: str) -> dict[str, Any]:
    """Take up the settings, "run", "step" or only "show", and return the scene."""
    global stage
    old = stage and stage.run
    if not old or _differ(old.settings, settings, DATA_SETTINGS + NETWORK_SETTINGS):
        stage = None  # It stays so if the new settings are refused.
        is_same_data = old and not _differ(old.settings, settings, DATA_SETTINGS)
        stage = Stage(Run(settings, old.linear if is_same_data else None))
    run, end = stage.run, time.monotonic() + SECONDS_A_FRAME
    run.settings = settings
    # The first epochs, where most happens, get a frame each.
    epochs = {"show": 0, "step": 1, "run": 1 + len(run.history.loss) // 100}[action]
    for _ in range(epochs):
        if run.has_blown_up:
            break
        run.train_one_epoch()
        if time.monotonic() > end:
            break
    return stage.scene(is_running=action == "run")


def model_file() -> str:
    """The text of the model file."""
    with tempfile.TemporaryDirectory() as folder:
        stage.run.model().save(path := os.path.join(folder, "model.json"))
        with open(path, encoding="utf-8") as file:
            return file.read()


def _kind(table: Table, column: str) -> str:
    try:
        return learn(read_values(table, column), range(len(table))).kind
    except DataError:  # Its fault is reported if the column is chosen.
        return "number"


def _differ(a: Settings, b: Settings, keys: list[str]) -> bool:
    return any(a.get(key) != b.get(key) for key in keys)
