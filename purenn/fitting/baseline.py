"""The linear model that the network has to beat. It must be a fair opponent.

For classes it is logistic regression: the network without its hidden layer. (Least
squares on one-hot labels would be a weak opponent.) For a number it is the
least-squares line, with a ridge term where rows are few for the columns.

Both are solved by elimination. One that is too large for that is trained like the
network. Its answers are then good, but its weights have not come to rest.
"""

from __future__ import annotations

from purenn.fitting import defaults
from purenn.fitting.newton import logistic_regression
from purenn.fitting.options import Options
from purenn.fitting.problem import Problem
from purenn.fitting.ridge import MOST_EQUATIONS, ridge_line
from purenn.fitting.schema import Schema
from purenn.learn.history import History
from purenn.linalg import Matrix, Vector
from purenn.linalg.regression import least_squares
from purenn.nn.network import Network

MOST_UNKNOWNS = 100  # Each of Newton's steps takes time for every pair of them.
MOST_NUMBERS = 10_000_000  # Rows times inputs. The ridge needs them all in memory.


def linear_model(
    problem: Problem,
    epochs: int = 300,
    seed: int = 0,
    progress: defaults.Progress | None = None,
) -> Network:
    """The best linear model that the training rows give, as a one-layer network.

    Args:
        problem: What `prepare` returns.
        epochs: The most passes through the rows, if the model is too large to solve.
        seed: Fixes the random numbers. The same seed gives the same result.
        progress: A function that is called with the epochs done and the most epochs.

    >>> from purenn import Table, prepare
    >>> problem = prepare(Table(["x", "y"], [[1, 7.5], [2, 5.5], [3, 3.5]]))
    >>> linear_model(problem).weights()["W1"]  # On standardized data.
    Matrix([[-1.0]])
    """
    schema, x = problem.schema, problem.x
    inputs, outputs = schema.sizes
    whole = problem.tested_on == "training"  # Then the closest fit is the best one.
    # The fewer rows there are for each input, the easier it is to learn them by heart,
    # so the more the weights are held down. Twice as many classes lie twice as close,
    # and need weights twice as large, whose squares would cost four times as much.
    # With no penalty, weights would grow for ever where a line separates the classes.
    penalty = 1e-4 if whole else inputs / len(x) / outputs**2
    progress = progress or (lambda done, epochs: None)
    if not is_solvable(schema, len(x)):
        # Decay does the penalty's job. It is for the mean of the rows, not their sum.
        options = Options(weight_decay=penalty / len(x), epochs=epochs, seed=seed)
        return _trained(problem, options, progress)
    if schema.target.labels:
        return logistic_regression(
            x, problem.t, penalty, lambda step: progress(step, max(step, epochs))
        )
    is_plenty = len(x) >= 20 * inputs or len(x) <= 3 or whole
    solve = least_squares if is_plenty and inputs <= 50 else ridge_line
    line = solve(x.take_rows(range(len(x))), Vector(problem.t.entries))
    return Network.from_weights({"W1": Matrix([line.weights]).T, "B1": [line.bias]})


def is_solvable(schema: Schema, rows: int) -> bool:
    """Is the linear model small enough to be solved, and so to have coefficients?

    >>> from purenn import prepare, read_table
    >>> iris, digits = (prepare(read_table(name)).schema for name in ("iris", "digits"))
    >>> is_solvable(iris, rows=150), is_solvable(digits, rows=1797)
    (True, False)
    """
    inputs, outputs = schema.sizes
    if schema.target.labels:
        return (inputs + 1) * outputs <= MOST_UNKNOWNS
    return min(rows, inputs) <= MOST_EQUATIONS and rows * inputs <= MOST_NUMBERS


def _trained(problem: Problem, options: Options, tell: defaults.Progress) -> Network:
    """A network with no activation between its two layers, multiplied out into one.

    One layer could hold the same weights, but would take far longer to find them. A
    sharp border needs large weights, and a product grows faster than its factors. A
    line that lacked that head start would lose to the network on linear data.
    """
    units = min(problem.schema.sizes)  # With so many, the product can be any matrix.
    options = options._replace(hidden=[units], activation="identity")
    plan = defaults.for_network(problem, options)
    plan.network.params["W1"] *= 0  # Random weights would stay in the line as noise.
    defaults.run(plan, problem, History(), tell)
    w1, b1, w2, b2 = plan.network.params.values()
    weights = {"W1": w1 @ w2, "B1": b1 @ w2 + b2}
    return Network.from_weights(weights, output=problem.schema.output)
