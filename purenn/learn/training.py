"""Training: a gradient and a step, over and over.

The gradient of a few samples, a batch, is a rough but cheap stand-in for the
gradient of all of them. One pass through the data, batch by batch, is an epoch.

>>> from purenn import SGD
>>> net = Network.random([1, 1])
>>> history = train(net, [[0], [1], [2]], [1, 3, 5], optimizer=SGD(0.2), epochs=200)
>>> net.weights()
{'W1': Matrix([[2.0]]), 'B1': Vector([1.0])}
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Callable, Protocol

from purenn.errors import (
    DivergedError,
    PurennError,
    ShapeError,
    require_count,
    require_seed,
)
from purenn.learn.history import History
from purenn.learn.optimizers import Adam, Optimizer
from purenn.linalg import ArrayLike, Matrix, as_array
from purenn.nn.backpropagation import backpropagate
from purenn.nn.dropout import with_masks
from purenn.nn.losses import Loss
from purenn.nn.network import Network


class Samples(Protocol):
    """All that training asks of its inputs: how many rows, and some of them.

    A `Matrix` can answer both. So can images that are kept as bytes.

    >>> len(Matrix([[1], [2]])), Matrix([[1], [2]]).take_rows([1])
    (2, Matrix([[2]]))
    """

    def __len__(self) -> int: ...
    def take_rows(self, indices: Sequence[int]) -> Matrix: ...


def batches(
    x: Samples | ArrayLike, t: ArrayLike, batch_size: int = 32, seed: int = 0
) -> Iterator[tuple[Matrix, Matrix]]:
    """Shuffle the samples and deal them out with their targets: one epoch.

    >>> [t.T for x, t in batches([[1], [2], [3]], [10, 20, 30], batch_size=2)]
    [Matrix([[10, 30]]), Matrix([[20]])]
    """
    x, t = as_samples(x), as_array(t, "T")
    t = t if isinstance(t, Matrix) else Matrix([t]).T
    if len(x) != len(t):
        raise ShapeError(f"X has {len(x)} rows and T has {len(t)}: they must agree.")
    order = list(range(len(x)))
    if require_count("the batch size", batch_size) < len(x):
        Random(require_seed(seed)).shuffle(order)
    for start in range(0, len(x), batch_size):
        batch = order[start : start + batch_size]
        yield x.take_rows(batch), t.take_rows(batch)


def one_epoch(
    net: Network,
    x: Samples,
    t: Matrix,
    loss: Loss,
    optimizer: Optimizer,
    batch_size: int,
    seed: int,
    after_batch: Callable[[int], None] | None = None,
) -> float:
    """A gradient and a step for each batch. This is all that learning is.

    It returns the mean loss of the batches, each taken just before its step.

    >>> from purenn import SGD
    >>> from purenn.nn.losses import MeanSquaredError
    >>> net, one = Network.from_weights({"W1": [[0]], "B1": [0]}), Matrix([[1]])
    >>> one_epoch(net, one, one, MeanSquaredError(), SGD(0.25), 32, seed=0), net([1])
    (1.0, Vector([1.0]))
    """
    names, total = list(net.weights()), 0.0
    for x_batch, t_batch in batches(x, t, batch_size, _seed(seed, optimizer)):
        layers = with_masks(net.layers, _seed(seed, optimizer))
        try:
            value, gradients = backpropagate(layers, x_batch, t_batch, loss)
            optimizer.step(net, dict(zip(names, gradients)))
        except OverflowError:  # Python's `**` and `exp` raise where `*` gives inf.
            return math.inf
        total += value * len(t_batch)
        if not math.isfinite(total):
            break
        if after_batch:
            after_batch(len(t_batch))
    return total / len(x)


def train(
    net: Network,
    x: Samples | ArrayLike,
    t: ArrayLike,
    loss: str | Loss = "mse",
    optimizer: Optimizer | None = None,
    epochs: int = 100,
    batch_size: int = 32,
    seed: int = 0,
    validation: tuple[Samples | ArrayLike, ArrayLike] | None = None,
    patience: int | Callable[[History], float] | None = None,
    history: History | None = None,
    after_batch: Callable[[int], None] | None = None,
) -> History:
    """Train the network in place, and return the losses along the way.

    This is `one_epoch` in a loop, with care for when to stop. The optimizer is
    `Adam(0.01)` unless you give one. It counts its steps, and the shuffle depends on
    that count, so a second call with the same optimizer goes on where the first
    stopped. Pass the same `history` to add to it. `after_batch` is told each size.

    `validation` is a pair (X, T) that is measured after each epoch, but never
    trained on. `patience` stops the run when the loss, on that pair if there is
    one, has made no progress for so many epochs; it may be a function of the
    history. With either, the network ends with the weights of its best epoch.

    >>> x, t = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> net = Network.random([2, 8, 1], hidden="tanh", output="sigmoid")
    >>> history = train(net, x, t, "binary_cross_entropy", epochs=300)
    >>> net(x).T.map(round)
    Matrix([[0, 1, 1, 0]])
    """
    x, t, loss = check_samples(net, x, t, loss)
    optimizer = Adam(0.01) if optimizer is None else optimizer
    if not isinstance(optimizer, Optimizer):
        raise PurennError(f"{optimizer!r} is not an optimizer, such as SGD(0.1).")
    if patience is not None and not callable(patience):
        require_count("patience", patience)
    if validation is not None:  # A fault in it should show before any training.
        validation = check_samples(net, *validation, loss)[:2]
    history = History() if history is None else history
    epochs, seed = require_count("epochs", epochs), require_seed(seed)
    optimizer.start_on(net)
    best, go_back = net.weights(), False
    try:
        for left in reversed(range(epochs)):
            start = net.weights()
            value = one_epoch(net, x, t, loss, optimizer, batch_size, seed, after_batch)
            first = history.loss[0] if history.loss else value
            # The very last step has no next epoch to show what it did.
            if _blew_up(net, value, first) or (
                not left and _blew_up(net, _first_loss(net, x, t, loss), first)
            ):
                go_back = True
                optimizer.reset()
                raise _diverged(len(history.loss) + 1, optimizer)

            history.record(
                value, mean_loss(net, *validation, loss) if validation else None
            )
            is_best = history.best_epoch == len(history.loss)
            if is_best:  # Validation is measured after the steps, the loss before them.
                best = net.weights() if validation else start
            go_back = bool(validation or (patience and not is_best))
            wait = patience(history) if callable(patience) else patience
            if wait and history.stalled_for >= wait:
                break
    finally:  # This also runs after Ctrl-C.
        if go_back:
            net.set_weights(best)
    return history


def mean_loss(
    net: Network, x: Samples | ArrayLike, t: ArrayLike, loss: str | Loss
) -> float:
    """The loss over any number of samples, a batch at a time to spare memory.

    >>> mean_loss(Network.from_weights({"W1": [[1]], "B1": [0]}), [[1]], [3], "mse")
    4.0
    """
    x = as_samples(x)
    return sum(net.loss(*b, loss) * len(b[0]) for b in batches(x, t, 256)) / len(x)


def check_samples(
    net: Network, x: Samples | ArrayLike, t: ArrayLike, loss: str | Loss
) -> tuple[Samples, Matrix, Loss]:
    """Like `Network.check_problem`, but only the first sample is taken out to look at.

    >>> check_samples(Network.random([1, 1]), [[1], [2]], [5, 6], "mse")[1].T
    Matrix([[5, 6]])
    """
    x = as_samples(x)
    return (x, *net.check_targets(x.take_rows([0])[0], len(x), t, loss))


def as_samples(x: Any) -> Samples:
    """Plain rows as a `Matrix`. Anything that can hand out rows stays as it is.

    >>> as_samples([[1, 2]])
    Matrix([[1, 2]])
    """
    samples: Samples = x if hasattr(x, "take_rows") else Matrix(x, "X")
    return samples


def _seed(seed: int, optimizer: Optimizer) -> int:
    """A seed for this very step, so that no two shuffles or masks are alike."""
    return seed * 2**32 + optimizer.steps


def _first_loss(net: Network, x: Samples, t: Matrix, loss: Loss) -> float:
    try:
        return net.loss(x.take_rows([0]), t.take_rows([0]), loss) / len(x)
    except OverflowError:
        return math.inf


def _blew_up(net: Network, loss: float, first: float) -> bool:
    """Is a number past what a float holds, or the loss a trillion times its first?"""
    size = loss + sum([array.sum() for array in net.weights().values()])
    return not math.isfinite(size) or loss > 1e12 * max(first, 1)


def _diverged(epoch: int, optimizer: Optimizer) -> DivergedError:
    return DivergedError(
        f"the loss blew up in epoch {epoch}.\n  The learning rate "
        f"({optimizer.learning_rate}) is probably too high: try a tenth of it.\n"
        "  If inputs or targets are far larger than 1, scale them down first."
    )
