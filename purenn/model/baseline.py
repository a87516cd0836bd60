"""The linear model that the network has to beat. It must be a fair opponent.

For classes it is the network without its hidden layer, trained until it levels
off. (Least squares on one-hot labels would be a weak one.) For a number it is
the least-squares line, with a ridge term where rows are few for the columns.
"""

from __future__ import annotations

import math

from purenn.learn.history import History
from purenn.learn.optimizers import Adam
from purenn.linalg import Matrix, Vector
from purenn.linalg.regression import least_squares
from purenn.model import defaults
from purenn.model.problem import Problem
from purenn.nn.network import Network

# Elimination takes time in proportion to inputs^3. Past this, training is quicker.
MOST_INPUTS_TO_SOLVE = 300
_RIDGES = (1e-6, 0.3, 1, 3, 10, 30, 100)


def linear_model(
    problem: Problem, epochs: int, seed: int, progress: defaults.Progress
) -> Network:
    """The best linear model that the training rows give, as a one-layer network.

    >>> from purenn import Table
    >>> from purenn.model.problem import prepare
    >>> problem = prepare(Table(["x", "y"], [[1, 7.5], [2, 5.5], [3, 3.5]]))
    >>> linear_model(problem, 100, 0, print).weights()["W1"]  # On standardized data.
    Matrix([[-1.0]])
    """
    schema, x = problem.schema, problem.x
    inputs, outputs = schema.sizes
    whole = problem.tested_on == "training"  # Then the closest fit is the best one.
    if schema.task == "regression" and inputs <= MOST_INPUTS_TO_SOLVE:
        x, y = x.take_rows(range(len(x))), problem.t.T[0]
        few_rows = len(x) < 20 * inputs and len(x) > 3 and not whole
        line = least_squares(x, y, ridge=_best_ridge(x, y) if few_rows else 0)
        weights = {"W1": Matrix([line.weights]).T, "B1": [line.bias]}
        return Network.from_weights(weights)

    # With no hidden units to tell apart, the weights can start at zero.
    zeros = {"W1": [[0.0] * outputs] * inputs, "B1": [0.0] * outputs}
    net = Network.from_weights(zeros, output=schema.output)
    # A sharp border needs large weights, the more so with few inputs and many
    # classes. So where rows are plenty, it gets long steps, little decay and time.
    rate = max(0.35 / math.sqrt(inputs), 2 / inputs) * min(1, math.sqrt(2_000 / len(x)))
    decay = 0 if whole else 0.3 / len(x) * min(1, 20 * inputs / len(x)) ** 3
    steps = 50 * max(1, 2 * outputs / inputs)
    optimizer = Adam(rate, weight_decay=decay)
    patience = max(2, math.ceil(steps / math.ceil(len(x) / 32)))
    plan = defaults.Plan(net, optimizer, epochs, patience, 32, seed, settle=True)
    defaults.run(plan, problem, History(), progress)
    return net


def _best_ridge(x: Matrix, y: Vector) -> float:
    """Try each ridge term on training rows that were left out in turn."""
    folds = min(5, len(x))
    errors = dict.fromkeys(_RIDGES if x.shape[1] <= 100 else _RIDGES[::2], 0.0)
    for fold in range(folds if x.shape[1] <= 50 else 1):  # Wide tables are slow.
        kept = [i for i in range(len(x)) if i % folds != fold]
        for ridge in errors:
            line = least_squares(x.take_rows(kept), [y[i] for i in kept], ridge=ridge)
            misses = line(x[fold::folds]) - y[fold::folds]
            errors[ridge] += misses @ misses
    return min(errors, key=errors.__getitem__)
