import math
import statistics
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import (
    DataError,
    Dense,
    Matrix,
    Network,
    PurennError,
    ReLU,
    ShapeError,
    Sigmoid,
)
from purenn.nn.activations import ACTIVATIONS
from tests.strategies import chains

PAIRINGS = [(output, "mse") for output in ACTIVATIONS]
PAIRINGS += [("sigmoid", "binary_cross_entropy"), ("softmax", "cross_entropy")]


@given(chains(3))
def test_a_linear_stack_collapses_to_one_layer(chain):
    x, w1, w2 = chain
    b1, b2 = w1[0], w2[0]
    stack = Network.from_weights({"W1": w1, "b1": b1, "W2": w2, "b2": b2}, "identity")
    assert stack(x) == Network([Dense(w1 @ w2, b1 @ w2 + b2)])(x)


@pytest.mark.parametrize("hidden", ACTIVATIONS)
@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@given(seed=st.sampled_from([1, 2]))
def test_every_gradient_matches_finite_differences(hidden, output, loss, seed):
    random, net = Random(seed), Network.random([2, 3, 2, 2], hidden, output, seed)
    net.set_weights(
        {k: w.map(lambda _: random.uniform(-1, 1)) for k, w in net.weights().items()}
    )
    x, t = (
        [[random.uniform(-1, 1) for _ in "xy"] for _ in "abc"],
        [[1, 0], [0, 1], [1, 0]],
    )
    gradients = net.gradients(x, t, loss)
    for name, array in net.weights().items():
        assert gradients[name].shape == array.shape
        for i, gradient in enumerate(gradients[name].entries):
            nudge = array.unchecked(
                [1e-6 * (j == i) for j in range(len(array.entries))], array.shape
            )
            losses = []
            for moved in [array + nudge, array - nudge, array]:
                net.set_weights({name: moved})
                losses.append(net.loss(x, t, loss))
            assert gradient == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-8)


@given(chains(3))
def test_exact_numbers_stay_exact(chain):
    x, w1, w2 = chain
    net = Network([Dense(w1, w1[0]), ReLU(), Dense(w2, w2[0])])
    t = net(x) + 1
    assert net.loss(x, t) == 1
    arrays = [*net.trace(x).values(), *net.gradients(x, t).values()]
    assert {type(entry) for array in arrays for entry in array.entries} == {Fraction}


@pytest.mark.parametrize(
    ("output", "loss", "t", "value", "gradient"),
    [
        ("softmax", "cross_entropy", [0, 1], 2000, [1, -1]),
        ("softmax", "cross_entropy", [1, 0], 0, [0, 0]),
        ("sigmoid", "binary_cross_entropy", [0, 1], 1000, [0.5, -0.5]),
        ("sigmoid", "mse", [0, 1], 1, [0, 0]),
        ("tanh", "mse", [0, 0], 1, [0, 0]),
    ],
)
def test_a_confident_output_has_the_true_loss_and_gradient(
    output, loss, t, value, gradient
):
    net = Network.from_weights({"W1": [[1000, -1000]], "B1": [0, 0]}, output=output)
    assert net.loss([1], t, loss) == value
    assert net.gradients([1], t, loss)["B1"] == gradient
    assert net.backward_trace([1], t, loss)["dA1"] == gradient


def test_losses_are_means():
    zeros = {"W1": [[0, 0]], "B1": [0, 0]}
    x, t = [[1]] * 3, [[1, 0]] * 3
    for output, loss in PAIRINGS[-2:]:
        net = Network.from_weights(zeros, output=output)
        assert net.loss(x, t, loss) == pytest.approx(math.log(2))
    assert Network.from_weights(zeros).loss(x, t, "mse") == 0.5


def test_traces_name_every_value():
    net = Network.random([2, 3, 1], "tanh", "sigmoid")
    assert list(net.trace([1, 2])) == ["A1", "Z1", "A2", "Y"]
    assert list(net.backward_trace([1, 2], 1)) == ["dY", "dA2", "dZ1", "dA1"]
    assert net([1, 2]) == net([[1, 2]])[0] == net.trace([1, 2])["Y"]


@pytest.mark.parametrize(("hidden", "variance"), [("relu", 2 / 100), ("tanh", 2 / 400)])
def test_random_weights_have_the_variance_of_he_or_xavier(hidden, variance):
    weights = Network.random([100, 300, 1], hidden).weights()
    assert statistics.pvariance(weights["W1"].entries) == pytest.approx(
        variance, rel=0.03
    )
    assert weights == Network.random([100, 300, 1], hidden, seed=0).weights()
    assert weights != Network.random([100, 300, 1], hidden, seed=1).weights()


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: Network([Dense([[1]], [0]), Sigmoid]), PurennError, "item 2"),
        (lambda: Network([Dense([[1]], [0])] * 2), PurennError, "twice"),
        (lambda: Network.random([2, 1], output="softmax"), ShapeError, "one unit"),
        (lambda: Network.random([2, 0, 1]), PurennError, "1 or more"),
        (lambda: Network.random([2, 10**9]), PurennError, "limit"),
        (lambda: Network.from_weights({"W1": [[1]]}), PurennError, "B1 is missing"),
        (
            lambda: Network.from_weights({"W1": [[1]], "B1": [0, 0]}),
            ShapeError,
            "layer 1",
        ),
        (lambda: Network.random([2, 1])([1, 2, 3]), ShapeError, "takes 2 inputs"),
        (lambda: Network.random([1, 2]).loss([[1], [2]], [0, 1]), ShapeError, "T has"),
        (lambda: Network.random([1, 1]).loss([[1], [2]], [0]), ShapeError, "T has"),
        (
            lambda: Network.random([1, 2]).loss([1], [0, 1], "cross_entropy"),
            PurennError,
            "Softmax",
        ),
    ],
)
def test_what_does_not_fit_is_refused(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


@pytest.mark.parametrize(("output", "loss"), PAIRINGS[-2:])
def test_targets_must_suit_the_loss(output, loss):
    with pytest.raises(DataError, match="row 2"):
        Network.random([1, 2], output=output).loss(
            Matrix([[1], [2]]), [[0, 1], [2, 0]], loss
        )
