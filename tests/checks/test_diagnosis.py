import pytest

from purenn import Dropout, Network, diagnose, fit, train
from purenn.checks.diagnosis import ADVICE
from purenn.lessons import xor
from tests.faults import FAULTS, codes


@pytest.mark.parametrize("code", ADVICE)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_planted_fault_is_named(code, seed):
    assert code in FAULTS[code](seed)


def test_a_healthy_run_gets_no_finding():
    assert codes(0, epochs=150) == codes(1, rate=1, epochs=150) == []
    assert fit("penguins").scores["findings"] == []


def test_two_relu_units_get_a_finding_just_when_they_fail():
    runs = [xor.descend(seed, 2, "relu") for seed in range(8)]
    found = [
        bool(diagnose(n, xor.X, xor.T, "binary_cross_entropy", h)) for n, h in runs
    ]
    assert found == [not xor.is_solved(net) for net, _ in runs]
    assert set(found) == {True, False}


def test_the_command_prints_findings_after_the_verdict(run):
    out = run("train", "xor", "--activation", "identity", "--epochs", 2)[1]
    assert out.index("luck explains") < out.index("no-nonlinearity")


def test_the_noise_of_dropout_is_no_finding():
    layers = Network.random([2, 16, 1], "tanh", "sigmoid").layers
    net, x = Network([*layers[:2], Dropout(0.3), *layers[2:]]), xor.X.map(float)
    history = train(net, x, xor.T, "binary_cross_entropy", epochs=300)
    assert diagnose(net, x, xor.T, "binary_cross_entropy", history) == []


@pytest.mark.parametrize(
    ("output", "t", "advice"),
    [("sigmoid", [-1, 1, 1, -1], "identity"), ("identity", [0, 1e5, 1e5, 0], "Scale")],
)
def test_targets_that_are_out_of_reach_are_named(output, t, advice):
    assert (
        advice
        in diagnose(Network.random([2, 8, 1], "tanh", output), xor.X, t)[0].advice
    )
