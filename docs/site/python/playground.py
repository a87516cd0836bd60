"""What the playground's page asks of Python. It sends settings, and draws the reply."""

from __future__ import annotations

import os
import tempfile
import time
from typing import Any

from runs import Run, Settings
from scenes import Stage

from purenn import DataError, read_table
from purenn.data.columns import kind_of

MOST_ROWS = 5_000
SECONDS_A_FRAME = 0.06
DATA_SETTINGS = ["data", "noise", "points", "uploads", "x", "y", "target", "seed"]
NETWORK_SETTINGS = ["hidden", "activation", "optimizer", "resets"]

os.chdir(tempfile.mkdtemp())  # The user's file is kept here, in the page's memory.
stage: Stage | None = None


def open_table(name: str, data: list[int]) -> dict[str, Any]:
    """Keep the user's file, and say which of its columns can be drawn."""
    name = "./" + os.path.basename(name)
    with open(name, "wb") as file:
        file.write(bytes(data))
    table = read_table(name)
    if len(table) > MOST_ROWS:
        raise DataError(
            f"{name} has {len(table):,} rows. The playground takes {MOST_ROWS:,}."
        )
    numbers = [
        c for c in table.columns if kind_of(table, c) != "text" and c != "(row names)"
    ]
    inputs = [c for c in numbers if c != table.columns[-1]]
    if len(numbers) < 2 or len(table.columns) < 3:
        raise DataError(f"{name} needs two columns of numbers to draw, and a target.")
    x, y = (inputs if len(inputs) > 1 else numbers)[:2]
    target = [c for c in table.columns if c not in (x, y)][-1]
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


def _differ(a: Settings, b: Settings, keys: list[str]) -> bool:
    return any(a.get(key) != b.get(key) for key in keys)
