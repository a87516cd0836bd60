"""From the same weights and batches, in float64, purenn and PyTorch agree."""

from random import Random

import pytest
import torch
from torch import nn, optim

import purenn
from purenn.learn.optimizers import OPTIMIZERS
from purenn.nn.functions import ACTIVATIONS
from tests.strategies import PAIRINGS

LAYERS = {
    "identity": nn.Identity(),
    "relu": nn.ReLU(),
    "leaky_relu": nn.LeakyReLU(),
    "tanh": nn.Tanh(),
    "sigmoid": nn.Sigmoid(),
    "softmax": nn.Softmax(dim=1),
    "step": lambda a: (a.sign() + a.sign().abs()) / 2,
}
LOSSES = {
    "mse": nn.MSELoss(),
    "binary_cross_entropy": nn.BCEWithLogitsLoss(),
    "cross_entropy": nn.CrossEntropyLoss(),
}
STEPPERS = {
    "sgd": optim.SGD,
    "momentum": lambda weights, **options: optim.SGD(weights, momentum=0.9, **options),
    "adagrad": optim.Adagrad,
    "rmsprop": optim.RMSprop,
    "adam": optim.Adam,
}


def tensor(array):
    return torch.tensor(array.tolist(), dtype=torch.float64)


def assert_close(ours, theirs, tolerance):
    torch.testing.assert_close(tensor(ours), theirs.detach(), rtol=0, atol=tolerance)


@pytest.mark.parametrize("options", [{}, {"weight_decay": 0.1}])
@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize("hidden", ACTIVATIONS)
def test_outputs_gradients_and_20_steps(hidden, output, loss, name, options):
    random, net = Random(0), purenn.Network.random([3, 5, 4], hidden, output)
    x = purenn.Matrix([[random.gauss(0, 1) for _ in range(3)] for _ in range(14)])
    t = purenn.Matrix([[float(i % 4 == j) for j in range(4)] for i in range(14)])
    w = {key: tensor(array).requires_grad_() for key, array in net.weights().items()}

    def last_sums(x):
        return LAYERS[hidden](tensor(x) @ w["W1"] + w["B1"]) @ w["W2"] + w["B2"]

    def their_loss(x, t):
        y = LAYERS[output](last_sums(x)) if loss == "mse" else last_sums(x)
        return LOSSES[loss](y, tensor(t))

    assert_close(net(x), LAYERS[output](last_sums(x)), 1e-12)
    assert net.loss(x, t, loss) == pytest.approx(their_loss(x, t).item(), abs=1e-12)
    their_loss(x, t).backward()
    for key, gradient in net.gradients(x, t, loss).items():
        assert_close(gradient, w[key].grad, 1e-12)

    purenn.train(net, x, t, loss, OPTIMIZERS[name](**options), epochs=5, batch_size=4)
    stepper = STEPPERS[name](w.values(), **options)
    for steps in range(0, 20, 4):
        for batch in purenn.batches(x, t, 4, seed=steps):
            stepper.zero_grad()
            their_loss(*batch).backward()
            stepper.step()
    for key, array in net.weights().items():
        assert_close(array, w[key], 1e-9)
