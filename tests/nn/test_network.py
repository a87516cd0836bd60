import copy
import math
import pickle
import statistics
from fractions import Fraction

import pytest
from hypothesis import given, settings

from purenn import (
    DataError,
    Dense,
    Matrix,
    Network,
    PurennError,
    ReLU,
    ShapeError,
    Sigmoid,
    numerical_gradient,
)
from tests.strategies import PAIRINGS, chains, problems


@given(chains(3))
def test_a_linear_stack_collapses_to_one_layer(chain):
    x, w1, w2 = chain
    b1, b2 = w1[0], w2[0]
    stack = Network.from_weights({"W1": w1, "b1": b1, "W2": w2, "b2": b2}, "identity")
    assert stack(x) == Network([Dense(w1 @ w2, b1 @ w2 + b2)])(x)


@settings(max_examples=5 * settings().max_examples)
@given(problems())
def test_every_gradient_matches_finite_differences(problem):
    net, x, t, loss = problem
    for name, gradient in net.gradients(x, t, loss).items():

        def loss_at(array, name=name):
            with net.params.set_to({name: array}):
                return net.loss(x, t, loss)

        measured = numerical_gradient(loss_at, net.params[name], h=1e-6)
        assert gradient.shape == measured.shape
        noise = 1e-8 * (1 + net.loss(x, t, loss))
        assert gradient.entries == pytest.approx(measured.entries, abs=noise)


@given(problems())
def test_a_network_survives_copying_pickling_and_saving(tmp_path_factory, problem):
    net, x, _, _ = problem
    net.save(path := tmp_path_factory.mktemp("net") / "net.json")
    y = net(x)
    for twin in [
        copy.deepcopy(net),
        pickle.loads(pickle.dumps(net)),
        Network.load(path),
    ]:
        assert (twin(x), twin.weights(), str(twin)) == (y, net.weights(), str(net))
        twin.params["B1"] += 1
        assert twin.layers[0].bias == net.params["B1"] + 1
    assert net(x) == y


def test_cross_entropy_takes_class_numbers():
    net, x = Network.random([1, 3], output="softmax"), [[1], [2]]
    rows = net.gradients(x, [[0, 0, 1], [1, 0, 0]], "cross_entropy")
    assert net.gradients(x, [2, 0], "cross_entropy") == rows
    with pytest.raises(DataError, match="row 2: 3 is not a class"):
        net.loss(x, [0, 3], "cross_entropy")


@pytest.mark.parametrize(
    ("scale", "deviation"), [(0.01, 0.01), ("lecun", 0.1), ("he", 0.02**0.5)]
)
def test_a_scale_or_scheme_sets_the_size_of_the_weights(scale, deviation):
    weights = Network.random([100, 200], scale=scale).params["W1"]
    assert weights.std() == pytest.approx(deviation, rel=0.02)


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
