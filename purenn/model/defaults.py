"""How `fit` trains a network when nobody has said how.

The settings follow from the size of the data, by the same rules for every table:

- A unit's sum moves with all of its weights at once, so the learning rate
  shrinks with the square root of their number.
- Weight decay grows with the inputs and shrinks with the rows: the fewer rows
  there are for each input, the easier it is to learn them by heart.
- Training stops once the loss has levelled off. With few inputs, the pattern is
  more likely a twisted one that takes a while to catch on to, so it waits longer.
  Once classes are mostly told apart, there is little to wait for.
- The last sixth of the run takes steps a quarter as long, to settle down.
"""

from __future__ import annotations

import math
from collections import Counter
from typing import Any, Callable, NamedTuple

from purenn.learn.descent import Optimizer
from purenn.learn.history import History
from purenn.learn.optimizers import OPTIMIZERS
from purenn.learn.training import train
from purenn.linalg import Matrix
from purenn.model.options import Options
from purenn.model.problem import Problem
from purenn.nn.dropout import Dropout
from purenn.nn.network import Network

# Told the epochs done so far, such as 2.5, and the most that there will be.
Progress = Callable[[float, int], None]

MOST_EPOCHS = 2_000
MOST_WORK = 5_000_000_000  # Epochs x rows x weights: some minutes of pure Python.

# Each optimizer's usual learning rate, next to Adam's.
_RELATIVE_RATE = {"sgd": 3, "momentum": 0.6, "adagrad": 5, "rmsprop": 0.3, "adam": 1}


class Plan(NamedTuple):
    """The settings of one run.

    >>> from purenn import read_table
    >>> from purenn.model.problem import prepare
    >>> plan = for_network(prepare(read_table("iris")), Options())
    >>> plan.network, plan.optimizer, plan.patience
    (Network([Dense(4 -> 32), ReLU(), Dense(32 -> 3), Softmax()]), Adam(0.03), 50)
    """

    network: Network
    optimizer: Optimizer
    epochs: int
    patience: int
    batch_size: int
    seed: int
    settle: bool


def for_network(problem: Problem, options: Options) -> Plan:
    """Fill in whatever the options leave open. See `Plan` for an example."""
    rows, (inputs, outputs) = len(problem.x), problem.schema.sizes
    sizes = [inputs, *options.hidden, outputs]
    net = Network.random(sizes, options.activation, problem.schema.output, options.seed)
    if options.dropout:  # After each hidden layer's activation.
        layers = list(net.layers)
        for i in range(len(layers) - 2, 0, -2):
            layers.insert(i, Dropout(options.dropout))
        net = Network(layers)
    if isinstance(problem.x, Matrix):
        _deal_by_content(net, problem.x)
    rate = options.learning_rate
    if rate is None:
        rate = min(
            0.03, 0.08 / math.sqrt(inputs), 0.17 / math.sqrt(sum(options.hidden))
        )
        rate *= _RELATIVE_RATE[options.optimizer]
    decay = options.weight_decay
    if decay is None:
        decay = 0.1 * min(inputs, 20) / rows if problem.tested_on != "training" else 0
    weights = sum(len(array.entries) for array in net.weights().values())
    epochs = options.epochs or min(MOST_EPOCHS, max(1, MOST_WORK // (rows * weights)))
    batches = math.ceil(rows / max(options.batch_size, 32))
    return Plan(
        net,
        OPTIMIZERS[options.optimizer](rate, weight_decay=decay),
        epochs,
        max(3, math.ceil(400 / math.sqrt(inputs) / batches)),
        options.batch_size,
        options.seed,
        settle=options.learning_rate is None,  # A rate that was asked for is kept.
    )


def _deal_by_content(net: Network, x: Matrix) -> None:
    """Give an input the same starting weights wherever its column is in the file."""
    columns = x[:1000].T.tolist()
    ranked = sorted(range(len(columns)), key=columns.__getitem__)
    ranks = sorted(range(len(columns)), key=ranked.__getitem__)
    net.set_weights({"W1": net.weights()["W1"].take_rows(ranks)})


def run(
    plan: Plan,
    problem: Problem,
    history: History,
    progress: Progress,
    watch: Any = None,
) -> None:
    """Train the plan's network, and fill the history. `watch` is as for `train`.

    >>> from purenn import Table
    >>> from purenn.model.problem import prepare
    >>> problem, history = prepare(Table(None, [[0, 1], [1, 0]])), History()
    >>> run(for_network(problem, Options(epochs=5)), problem, history, lambda *_: None)
    >>> len(history.loss)
    5
    """
    x, t, loss = problem.x, problem.t, problem.schema.loss
    optimizer, seen = plan.optimizer, 0
    # For classes: the loss of a guess, next to which small gains change no answer.
    shares = [
        n / len(x) for n in Counter(problem.y).values() if problem.schema.target.labels
    ]
    guess = -sum(share * math.log(share) for share in shares)
    history.negligible = 0.005 * guess
    gentle = optimizer.learning_rate / (4 if plan.settle else 1)

    def after_batch(size: int) -> None:
        nonlocal seen
        seen += size
        if 6 * seen >= 5 * plan.epochs * len(x):
            optimizer.learning_rate = gentle
        progress(seen / len(x), plan.epochs)

    def patience(history: History) -> float:
        if not guess:
            return plan.patience
        to_learn = 3 * history.loss[-1] / guess
        return max(2, plan.patience * min(1, max(0.2, to_learn)))

    def go(epochs: int, patience: int | Callable[[History], float]) -> None:
        train(
            plan.network, x, t, loss, optimizer, epochs, plan.batch_size, plan.seed,
            patience=patience, history=history, after_batch=after_batch, watch=watch,
        )  # fmt: skip

    go(plan.epochs, patience)
    done = len(history.loss)
    if plan.settle and done < plan.epochs:
        optimizer.learning_rate = gentle
        go(min(max(1, done // 5), plan.epochs - done), patience=plan.epochs)
