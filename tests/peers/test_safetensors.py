import re
from pathlib import Path

import pytest
import torch

from purenn.model.options import HIDDEN_ACTIVATIONS
from tests.examples import ROWS, TARGETS, model_of

PAGE = Path(__file__).parents[2] / "docs/models.md"


@pytest.mark.parametrize("activation", HIDDEN_ACTIVATIONS)
@pytest.mark.parametrize("target", TARGETS)
def test_the_documented_lines_give_the_same_outputs(
    tmp_path, monkeypatch, target, activation
):
    monkeypatch.chdir(tmp_path)
    model, names = model_of(target, activation=activation), {}
    model.export("model.safetensors")
    exec(
        re.search(r"```python\n(import json.*?)```", PAGE.read_text("utf-8"), re.S)[1],
        names,
    )
    y = names["net"](torch.tensor(model.inputs(ROWS).tolist(), dtype=torch.float64))
    assert y.flatten().tolist() == pytest.approx(model.outputs(ROWS).entries, abs=1e-12)
