"""The exercises. Each docstring is the task, and the engine gives the right answer.

>>> TASKS["dot"].answer([1, 2], [3, 4]), TASKS["dot"].chapter
(11, 'perceptron')
"""

from __future__ import annotations

from functools import wraps
from typing import Any, Callable, NamedTuple

import purenn
from purenn import SGD, Adam, Dense, Matrix, Memory, Network, Sigmoid, Vector
from purenn.blocks.attention import attend
from purenn.nn.losses import CrossEntropy, MeanSquaredError

Numbers = list[float]
Rows = list[Numbers]
Layers = list[tuple[Rows, Numbers]]


class Task(NamedTuple):
    """The chapter that teaches an exercise, and a function that answers it."""

    chapter: str
    answer: Any


TASKS: dict[str, Task] = {}


def plain(value: Any) -> Any:
    """The engine's arrays as lists, also inside lists and tuples."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def task(chapter: str) -> Callable[[Any], Any]:
    """Make a function an exercise of this chapter."""

    def register(function: Any) -> Any:
        answer = wraps(function)(lambda *a, **k: plain(function(*a, **k)))
        TASKS[function.__name__] = Task(
            chapter, function if isinstance(function, type) else answer
        )
        return function

    return register


def network(
    layers: Layers, hidden: str = "sigmoid", output: str = "identity"
) -> Network:
    """The network that the exercises mean by a list of (W, b)."""
    arrays = {
        f"{c}{k}": a for k, pair in enumerate(layers, 1) for c, a in zip("WB", pair)
    }
    return Network.from_weights(arrays, hidden, output)


@task("perceptron")
def dot(a: Numbers, b: Numbers) -> Any:
    """The dot product of two lists of the same length.

    a[0]*b[0] + a[1]*b[1] + ...
    """
    return Vector(a) @ b if len(a) else 0  # Back substitution starts with no terms.


@task("perceptron")
def perceptron(x: Numbers, w: Numbers, b: float) -> Any:
    """One neuron that answers yes or no.

    1 if dot(x, w) + b is above 0, and otherwise 0
    """
    return purenn.step(Vector(x) @ w + b)


@task("matrices")
def transpose(A: Rows) -> Any:
    """A matrix is a list of rows. Return a new one, with its columns as the rows.

    result[j][i] = A[i][j]
    """
    return Matrix(A).T


@task("matrices")
def matmul(A: Rows, B: Rows) -> Any:
    """The matrix product. A has as many columns as B has rows.

    result[i][j] = dot(row i of A, column j of B)
    """
    return Matrix(A) @ B


@task("matrices")
def add_bias(X: Rows, b: Numbers) -> Any:
    """Add the list b to every row of X.

    result[i][j] = X[i][j] + b[j]
    """
    return Matrix(X) + b


@task("forward")
def sigmoid(a: float) -> Any:
    """The sigmoid of one number. It must also work at -1000 and 1000.

    1 / (1 + e^-a), which equals e^a / (1 + e^a)
    """
    return purenn.sigmoid(a)


@task("forward")
def dense_forward(X: Rows, W: Rows, b: Numbers) -> Any:
    """A dense layer. Each row of X is a sample.

    A = X @ W + b
    """
    return Dense(W, b)(X)


@task("forward")
def forward(X: Rows, layers: Layers) -> Any:
    """A whole network, such as one of three layers. `layers` is a list of (W, b).

    Z = sigmoid(Z @ W + b) for each layer, but with no sigmoid after the last
    """
    return network(layers)(X)


@task("outputs")
def softmax(a: Numbers) -> Any:
    """Probabilities from a list of scores. It must also work for scores of 1000.

    result[i] = e^a[i] / (e^a[0] + e^a[1] + ...)
    """
    return purenn.softmax(a)


@task("outputs")
def mse(Y: Rows, T: Rows) -> Any:
    """The mean squared error of two matrices.

    the mean of (Y[i][j] - T[i][j])^2 over all entries
    """
    return MeanSquaredError().value(Matrix(Y), Matrix(T))


@task("outputs")
def cross_entropy(P: Rows, labels: list[int]) -> Any:
    """The cross-entropy. Row i of P holds probabilities, and labels[i] its class.

    the mean of -log(P[i][labels[i]]) over the rows
    """
    scores = purenn.log(purenn.maximum(P, 1e-300))  # Their softmax is P again.
    return CrossEntropy().value(scores, Matrix([labels]).T)


@task("least-squares")
def solve(A: Rows, b: Numbers) -> Any:
    """The list x with A @ x = b, by Gauss elimination. Leave A and b as they are.

    For each column: swap up the row with the largest entry there, and clear below it.
    Then find the unknowns from the last row up.
    """
    return purenn.solve(A, b)


@task("least-squares")
def least_squares(X: Rows, y: Numbers) -> Any:
    """The weights of the best line, and then its bias, as one list.

    Add a 1 to the end of each row of X. Then solve (X.T @ X) @ w = X.T @ y.
    """
    line = purenn.least_squares(X, y)
    return [*line.weights, line.bias]


@task("xor")
def relu(a: float) -> Any:
    """The ReLU of one number.

    a if a is above 0, and otherwise 0
    """
    return purenn.relu(a)


@task("backpropagation")
def numerical_gradient(f: Callable[[Numbers], float], x: Numbers) -> Any:
    """The slope of f in each entry of the list x. Use central differences.

    result[i] = (f(x with x[i] + h) - f(x with x[i] - h)) / (2*h), with h = 0.00001
    """
    return purenn.numerical_gradient(lambda v: f(v.tolist()), x)


@task("backpropagation")
def dense_backward(X: Rows, W: Rows, dA: Rows) -> Any:
    """The gradients dX, dW and dB of a dense layer, from that of its output.

    dX = dA @ W.T      dW = X.T @ dA      dB = the sum of the rows of dA
    """
    layer, x, d_a = Dense(W, [0] * len(W[0])), Matrix(X), Matrix(dA)
    return layer.backward(x, d_a), *layer.weight_gradients(x, d_a)


@task("backpropagation")
def sigmoid_backward(A: Rows, dZ: Rows) -> Any:
    """The gradient dA for Z = sigmoid(A), entry by entry.

    dA = dZ * z * (1 - z), where z = sigmoid(a)
    """
    return Sigmoid().backward(Matrix(A), Matrix(dZ))


@task("backpropagation")
def backpropagate(X: Rows, T: Rows, layers: Layers) -> Any:
    """The gradients of mse(forward(X, layers), T): a list with (dW, dB) for each layer.

    Start with dY = 2 * (Y - T) / the number of entries. Then go back layer by layer.
    """
    gradients = list(network(layers).gradients(X, T).values())
    return list(zip(gradients[::2], gradients[1::2]))


@task("training")
def sgd_step(w: Numbers, g: Numbers, rate: float) -> Any:
    """A new list of weights, after one step of gradient descent.

    result[i] = w[i] - rate * g[i]
    """
    return [SGD(rate).update(*pair, Memory()) for pair in zip(w, g)]


@task("optimizers")
def adam_step(
    w: Numbers, g: Numbers, m: Numbers, v: Numbers, step: int, rate: float
) -> Any:
    """New lists w, m and v, after step number `step` of Adam. The first step is 1.

    m = 0.9*m + 0.1*g      v = 0.999*v + 0.001*g^2      then, with these new m and v:
    w = w - rate * (m / (1 - 0.9^step)) / (sqrt(v / (1 - 0.999^step)) + 1e-8)
    """
    memories = [Memory() for _ in w]
    for memory, mean, square in zip(memories, m, v):
        memory.steps, memory.mean, memory.square = step - 1, mean, square
    new = list(map(Adam(rate).update, w, g, memories))
    return new, [each.mean for each in memories], [each.square for each in memories]


@task("initialization")
def standardize(column: Numbers) -> Any:
    """The list, moved and scaled to mean 0 and standard deviation 1.

    (value - mean) / sqrt(the mean of (value - mean)^2)
    """
    values = Vector(column)
    return (values - values.mean()) / values.std()


@task("overfitting")
def fold(rows: list[Any], k: int, folds: int) -> Any:
    """The training rows and the test rows of fold k, as two lists in their old order.

    Row i, counted from 0, is a test row if i % folds == k.
    """
    is_test = purenn.equal(Vector(range(len(rows))).map(lambda i: i % folds), k)
    return Vector(rows)[~is_test], Vector(rows)[is_test]


@task("autodiff")
class Value(purenn.Value):
    """A number that records how it was made: Value(2.0) has data 2.0 and grad 0.

    Give it + and * with another Value, tanh(), and backward(). After y.backward(),
    the grad of each value is dy/dvalue. A value that is used twice adds up its shares.
    """


@task("convolution")
def convolve(image: Rows, weights: Rows) -> Any:
    """The feature map of a square filter, with stride 1 and no padding.

    result[i][j] = the sum of image[i + u][j + v] * weights[u][v] over all u and v
    """
    x, w = Matrix(image), Matrix(weights)
    layer = purenn.Conv2D(w.reshape(-1, 1), [0], (1, *x.shape), len(w))
    return layer(x.flatten()).reshape(layer.output_shape[1:])


@task("attention")
def attention(Q: Rows, K: Rows, V: Rows) -> Any:
    """Causal attention with one head. Row i looks only at the rows 0 to i.

    p = softmax(dot(Q[i], K[j]) / sqrt(len(Q[i])) for each such j)
    result[i] = p[0]*V[0] + p[1]*V[1] + ...
    """
    return attend(Matrix(Q), Matrix(K), Matrix(V))[0]
