"""How `fit` trains a network when nobody has said how.

The settings follow from the size of the data, by the same rules for every table:

- A unit's sum moves with all of its weights at once, so the learning rate
  shrinks with the square root of their number.
- Weight decay grows with the columns and shrinks with the rows: the fewer rows there
  are for the columns, the easier it is to learn them by heart. For a number it also
  follows the loss, since the error that remains is a measure of the noise.
- Training stops once the loss has levelled off. With few inputs, the pattern is
  more likely a twisted one that takes a while to catch on to, so it waits longer.
  Once classes are mostly told apart, there is little to wait for.
- At the end of the run the steps shrink to nothing, so that the weights settle.
"""

from __future__ import annotations

import math
from collections import Counter
from random import Random
from typing import Any, Callable, NamedTuple

from purenn.blocks.convolution import Conv2D
from purenn.blocks.pooling import MaxPool
from purenn.fitting.options import Options
from purenn.fitting.problem import Problem
from purenn.fitting.schema import Schema
from purenn.learn.descent import Optimizer
from purenn.learn.history import History
from purenn.learn.optimizers import OPTIMIZERS
from purenn.learn.samples import Samples
from purenn.learn.stopping import Patience, Schedule
from purenn.learn.training import train
from purenn.nn.activations import LeakyReLU, ReLU
from purenn.nn.dropout import Dropout
from purenn.nn.functions import activation
from purenn.nn.layers import Dense, Layer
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
    >>> from purenn.fitting.problem import prepare
    >>> plan = for_network(prepare(read_table("iris")), Options())
    >>> plan.network, plan.optimizer, plan.patience
    (Network([Dense(4 -> 32), ReLU(), Dense(32 -> 3), Softmax()]), Adam(0.03), 38)
    """

    network: Network
    optimizer: Optimizer
    epochs: int
    patience: int
    batch_size: int
    seed: int
    settle: bool
    decay_follows_loss: bool


def for_network(problem: Problem, options: Options) -> Plan:
    """Fill in whatever the options leave open. See `Plan` for an example."""
    rows, (inputs, outputs) = len(problem.x), problem.schema.sizes
    sizes = [inputs, *options.hidden, outputs]
    net = Network.random(sizes, options.activation, problem.schema.output, options.seed)
    if not problem.schema.image:
        _start_from_data(net, problem.x, Random(options.seed))
    if options.dropout:  # After each hidden layer's activation.
        layers = list(net.layers)
        for i in range(len(layers) - 2, 0, -2):
            layers.insert(i, Dropout(options.dropout))
        net = Network(layers)
    rate, decay = options.learning_rate, options.weight_decay
    weights = count_weights(problem.schema, options)
    # A step takes time for each weight, and a dense network on images has many.
    many_rows = 1_000 if problem.schema.image and not options.filters else 20_000
    size = options.batch_size or even_batch(rows, 32 if rows < many_rows else 64)
    batches = math.ceil(rows / max(size, 32))
    return Plan(
        net,
        OPTIMIZERS[options.optimizer](
            usual_rate(problem.schema, options) if rate is None else rate,
            weight_decay=_usual_decay(problem) if decay is None else decay,
        ),
        options.epochs or min(MOST_EPOCHS, max(1, MOST_WORK // (rows * weights))),
        max(3, math.ceil(300 / math.sqrt(inputs) / batches)),
        size,
        options.seed,
        settle=rate is None,  # A rate that was asked for is kept.
        decay_follows_loss=decay is None and not problem.schema.target.labels,
    )


def for_filters(problem: Problem, options: Options) -> Plan:
    """The plan of a convolutional network: filters and pooling, then one dense layer.

    >>> from purenn import prepare, read_table
    >>> problem = prepare(read_table("digits"))
    >>> for_filters(problem, Options(filters=[8])).network.layers
    (Conv2D(8 filters of 3x3), MaxPool(2x2), ReLU(), Dense(128 -> 10), Softmax())
    """
    plan, schema = for_network(problem, options), problem.schema
    shape, work = (1, *schema.image), 0
    layers: list[Layer] = []
    for k, filters in enumerate(options.filters):
        # A large image has broad strokes, so its windows are wide and take long steps.
        size, stride = (7, 2) if min(shape[1:]) >= 20 else (3, 1)
        seed = 10 * options.seed + k
        layers.append(conv := Conv2D.random(shape, filters, size, stride, 1, seed))
        shape = conv.output_shape
        work += math.prod(shape) * len(conv.weights)
        if min(shape[1:]) >= 6:  # Pooling first leaves the activation less to do.
            layers.append(pool := MaxPool(shape))
            shape = pool.output_shape
        layers.append(activation(options.activation))
    layers += [Dropout(options.dropout)] if options.dropout else []
    last = Dense.random(math.prod(shape), schema.sizes[1], 10 * options.seed + 9)
    work = len(problem.x) * (work + last.weights.size)
    return plan._replace(
        network=Network([*layers, last, activation(schema.output)]),
        epochs=options.epochs or min(MOST_EPOCHS, max(2, MOST_WORK // work)),
    )


def usual_rate(schema: Schema, options: Options) -> float:
    """The learning rate, if none is asked for."""
    if options.filters:  # A filter has few weights, however large the image is.
        return 0.015 * _RELATIVE_RATE[options.optimizer]
    # Pixels are not standardized. They are smaller, and so need longer steps.
    reach = (0.24 if schema.image else 0.08) / math.sqrt(schema.sizes[0])
    rate = min(0.03, reach, 0.17 / math.sqrt(sum(options.hidden)))
    return rate * _RELATIVE_RATE[options.optimizer]


def _usual_decay(problem: Problem) -> float:
    """The weight decay, if none is asked for.

    Decay stands for a belief that weights are small, and each row is evidence against
    which that belief is weighed. So it is a strength divided by the number of rows.

    Cut each column in two, and the rows fall into 2 ** columns regions. With many rows
    in each region, the data alone settles the answer, and the strength can be small.
    A column of labels counts once, since only one of its inputs is on in any row.
    """
    if problem.tested_on == "training":  # A truth table should be learned by heart.
        return 0
    schema, rows = problem.schema, len(problem.x)
    columns = schema.sizes[0] if schema.image else len(schema.used)
    regions = min(2**columns, rows)  # The rows cannot occupy any more.
    strength = 20 * regions / rows
    if schema.target.labels:  # More than this keeps a network from catching on at all.
        strength = min(4, strength)
    return strength / rows


def count_weights(schema: Schema, options: Options) -> int:
    """How many weights and biases the network will have."""
    sizes = [schema.sizes[0], *options.hidden, schema.sizes[1]]
    return sum((inputs + 1) * units for inputs, units in zip(sizes, sizes[1:]))


def even_batch(rows: int, most: int) -> int:
    """Up to `most` rows, but so that the last batch is not a small and noisy one.

    >>> even_batch(37, most=32)
    19
    """
    return math.ceil(rows / math.ceil(rows / most))


def _start_from_data(net: Network, x: Samples, random: Random) -> None:
    """Suit the first layer's random weights to the training rows."""
    some = x.take_rows(range(0, len(x), len(x) // 1000 + 1))
    # An input gets the same weights wherever its column is in the file.
    columns = some.T.tolist()
    ranked = sorted(range(len(columns)), key=columns.__getitem__)
    w = net.params["W1"].take_rows(sorted(range(len(columns)), key=ranked.__getitem__))
    if isinstance(net.layers[1], (ReLU, LeakyReLU)):
        # With few inputs, the pattern is in the fine detail. Steeper units, with their
        # outputs scaled down to match, move less with each step and so can follow it.
        steep = max(1, 6 / len(w)) if len(net.params) == 4 else 1  # One hidden layer.
        w, net.params["W2"] = w * steep, net.params["W2"] / steep
        # Each unit's corner goes through a training row, where it can be of use.
        net.params["B1"] = [-(unit @ some[random.randrange(len(some))]) for unit in w.T]
    net.params["W1"] = w


def run(
    plan: Plan,
    problem: Problem,
    history: History,
    progress: Progress,
    watch: Any = None,
) -> None:
    """Train the plan's network, and fill the history. `watch` is as for `train`.

    >>> from purenn import Table
    >>> from purenn.fitting.problem import prepare
    >>> problem, history = prepare(Table(None, [[0, 1], [1, 0]])), History()
    >>> run(for_network(problem, Options(epochs=5)), problem, history, lambda *_: None)
    >>> len(history.loss)
    5
    """
    schema, x, optimizer, seen = problem.schema, problem.x, plan.optimizer, 0
    t, decay = schema.targets(problem.y), optimizer.weight_decay
    if schema.target.labels:
        # A loss is large or small next to that of a guess, which gives each class its
        # share of the rows. Where a class is rare, even that loss is small. With many
        # classes it is large, but the last gains matter no less, so it is capped.
        shares = [rows / len(x) for rows in Counter(problem.y).values()]
        guess = min(1, -sum(share * math.log(share) for share in shares)) or 1
        history.negligible = guess / 100

    def after_batch(size: int) -> None:
        nonlocal seen
        seen += size
        if plan.decay_follows_loss:
            # A noisy row is weak evidence. If the noise has the variance v, it counts
            # as its squared error / 2v. The loss estimates v, and a guess's loss is 1.
            noise = min(1, history.loss[-1]) if history.loss else 1
            optimizer.weight_decay = 2 * noise * decay
        progress(seen / len(x), plan.epochs)

    def patience(history: History) -> float:
        if schema.target.labels and history.loss[-1] < guess / 2:
            return max(2, plan.patience * history.loss[-1] / (guess / 2))
        return plan.patience

    def go(epochs: int, patience: Patience, schedule: Schedule) -> None:
        train(
            plan.network, x, t, schema.loss, optimizer, epochs, plan.batch_size,
            plan.seed, patience=patience, history=history, after_batch=after_batch,
            watch=watch, schedule=schedule if plan.settle else None,
        )  # fmt: skip

    go(plan.epochs, patience, lambda done: min(1, 3 * (1 - done)))
    done = len(history.loss)
    if plan.settle and done < plan.epochs:
        go(min(math.ceil(done / 4), plan.epochs - done), None, "linear")
