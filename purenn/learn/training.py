"""Training: a gradient and a step, over and over.

The gradient of a few samples, a batch, is a rough but cheap stand-in for the
gradient of all of them. One pass through the data, batch by batch, is an epoch.

>>> from purenn import SGD
>>> net = Network.random([1, 1])
>>> history = train(net, [[0], [1], [2]], [1, 3, 5], optimizer=SGD(0.2), epochs=200)
>>> net.params
{'W1': Matrix([[2.0]]), 'B1': Vector([1.0])}
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any, Callable

from purenn.learn.descent import Optimizer
from purenn.learn.history import History
from purenn.learn.optimizers import optimizer_for
from purenn.learn.samples import Data, check_batches, check_samples
from purenn.learn.stopping import Monitor, Patience, Schedule
from purenn.linalg import Matrix
from purenn.nn.backpropagation import backpropagate
from purenn.nn.losses import Loss
from purenn.nn.network import Network


def batches(
    x: Data, t: Data, batch_size: int = 32, seed: int = 0
) -> Iterator[tuple[Matrix, Matrix]]:
    """Shuffle the samples and deal them out with their targets: one epoch.

    >>> [t.T for x, t in batches([[1], [2], [3]], [10, 20, 30], batch_size=2)]
    [Matrix([[10, 30]]), Matrix([[20]])]
    """
    x, t, batch_size, seed = check_batches(x, t, batch_size, seed)
    order = list(range(len(x)))
    if batch_size < len(x):
        Random(seed).shuffle(order)
    for start in range(0, len(x), batch_size):
        batch = order[start : start + batch_size]
        yield x.take_rows(batch), t.take_rows(batch)


def train(
    net: Network,
    x: Data,
    t: Data,
    loss: str | Loss = "mse",
    optimizer: Optimizer | None = None,
    epochs: int = 100,
    batch_size: int = 32,
    seed: int = 0,
    validation: tuple[Data, Data] | None = None,
    patience: Patience = None,
    history: History | None = None,
    after_batch: Callable[[int], Any] | None = None,
    watch: tuple[Data, Data] | None = None,
    schedule: Schedule = None,
) -> History:
    """Train the network in place, and return the losses along the way.

    The optimizer is `Adam(0.01)` unless you give one. A second call goes on where
    the first stopped, with new shuffles. Pass the same `history` to add to it.
    `after_batch` is called with the size of each batch.

    `validation` is a pair (X, T) that is measured after each epoch, but never trained
    on. `patience` stops the run when the loss, on that pair if there is one, has made
    no progress for so many epochs; it may be a function of the history. With either,
    the network ends with the weights of its best epoch. To measure a pair and keep the
    last weights, as when you train an epoch at a time, pass it as `watch` instead.

    `schedule` changes the learning rate as the run goes on. It is "linear" or
    "cosine", which both fall to 0, or your own function from the share of the run
    that is done, 0 to 1, to a factor for the learning rate.

    >>> x, t = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> net = Network.random([2, 8, 1], hidden="tanh", output="sigmoid")
    >>> history = train(net, x, t, "binary_cross_entropy", epochs=300)
    >>> net(x).T.map(round)
    Matrix([[0, 1, 1, 0]])
    """
    x, t, loss = check_samples(net, x, t, loss)
    optimizer = optimizer_for(net, optimizer)
    with Monitor(
        net, x, t, loss, optimizer, epochs, seed,
        validation, patience, history, after_batch, watch, schedule,
    ) as monitor:  # fmt: skip
        for _ in range(epochs):
            for x_batch, t_batch in batches(x, t, batch_size, monitor.seed()):
                record = backpropagate(
                    net.layers, x_batch, t_batch, loss, monitor.seed()
                )
                optimizer.step(net, net.params.gradients_in(record))
                monitor.end_batch(record)
            if monitor.end_epoch():
                break
    return monitor.history
