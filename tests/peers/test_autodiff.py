"""`Value` agrees with PyTorch on arrays, and with micrograd on numbers."""

from types import SimpleNamespace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from micrograd import engine

from purenn import Value
from tests.formulas import formulas, run

TORCH = SimpleNamespace(max=torch.amax, join=torch.cat, softmax=lambda m: m.softmax(1))


def tensor(data):
    data = data.tolist() if hasattr(data, "tolist") else data
    return torch.tensor(data, dtype=torch.float64, requires_grad=True)


@settings(max_examples=300)
@given(formulas())
def test_pytorch(formula):
    leaves, steps = formula
    ours, theirs = list(map(Value, leaves)), list(map(tensor, leaves))
    y, z = run(steps, ours), run(steps, theirs, TORCH)
    y.backward()
    z.backward()
    pairs = [(y.data, z), *((a.grad, b.grad) for a, b in zip(ours, theirs))]
    for a, b in pairs:
        torch.testing.assert_close(tensor(a), b, rtol=1e-12, atol=1e-12)


OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: 1 - a * b,
    lambda a, b: a / (b**2 + 1),
    lambda a, b: (a - 0.5 * b).relu() + -b,
]


@given(
    st.lists(st.floats(-2, 2), min_size=2, max_size=3),
    st.lists(st.tuples(st.sampled_from(OPERATIONS), st.integers(1, 2)), max_size=8),
)
def test_micrograd(numbers, steps):
    def gradients(kind):
        nodes = list(map(kind, numbers))
        for operation, back in steps:
            nodes.append(operation(nodes[-1], nodes[-back]))
        nodes[-1].backward()
        return [x for node in nodes for x in (node.data, node.grad)]

    assert gradients(Value) == pytest.approx(gradients(engine.Value), rel=1e-9)
