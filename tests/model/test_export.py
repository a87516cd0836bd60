import ast
import runpy

import pytest

from purenn.model.options import HIDDEN_ACTIVATIONS
from tests.examples import EVIL, ROWS, TARGETS, model_of


@pytest.mark.parametrize("activation", HIDDEN_ACTIVATIONS)
@pytest.mark.parametrize("target", TARGETS)
def test_the_exported_file_agrees_with_the_model(tmp_path, target, activation):
    model, path = model_of(target, activation=activation), tmp_path / "model.py"
    model.export(path)
    exported = runpy.run_path(str(path))
    rows = [*ROWS, *({**ROWS[0], EVIL: label} for label in ["CAFE\u0301 ", "new", 7.0])]
    for row, y, answer in zip(rows, model.outputs(rows), model.predict(rows)):
        assert exported["outputs"](row) == pytest.approx(y.tolist(), abs=1e-12)
        assert exported["predict"](row) == pytest.approx(answer)
    tree = ast.parse(path.read_text("ascii"))
    imports = [n for n in ast.walk(tree) if isinstance(n, (ast.Import, ast.ImportFrom))]
    assert list(map(ast.unparse, imports)) == ["import math"]
    with pytest.raises(ValueError, match="lacks the column"):
        exported["predict"]({})
