"""purenn: a neural-network engine in pure Python, written to be read.

A line cannot learn XOR, and a network with a hidden layer can:

>>> x, t = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> least_squares(x, t)(x)
Vector([0.5, 0.5, 0.5, 0.5])
>>> net = Network.random([2, 8, 1], hidden="tanh", output="sigmoid")
>>> history = train(net, x, t, loss="binary_cross_entropy", epochs=300)
>>> net(x).T.map(round)
Matrix([[0, 1, 1, 0]])

The textbook is `linalg`, `nn` and `learn`, in that order. The other folders put
it to work on files and pictures, and are loaded on first use.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from purenn.errors import (
    DataError,
    DivergedError,
    PurennError,
    ShapeError,
    SingularMatrixError,
)
from purenn.learn.history import History
from purenn.learn.optimizers import (
    SGD,
    AdaGrad,
    Adam,
    Memory,
    Momentum,
    Optimizer,
    RMSProp,
)
from purenn.learn.scores import accuracy, confusion_matrix, r2, root_mean_squared_error
from purenn.learn.training import batches, train
from purenn.linalg import Line, Matrix, Vector, least_squares, solve
from purenn.nn.activations import (
    Activation,
    Identity,
    LeakyReLU,
    ReLU,
    Sigmoid,
    Softmax,
    Tanh,
    relu,
    sigmoid,
    softmax,
    tanh,
)
from purenn.nn.dropout import Dropout
from purenn.nn.layers import Dense, Layer
from purenn.nn.losses import Loss
from purenn.nn.network import Network

if TYPE_CHECKING:
    from purenn.data.bundled import points
    from purenn.data.idx import Images, read_idx
    from purenn.data.reading import read_table
    from purenn.data.table import Table
    from purenn.learn.diagnosis import diagnose
    from purenn.learn.gradient_check import check_gradients
    from purenn.model.fitting import Interrupted, fit
    from purenn.model.problem import prepare
    from purenn.model.trained import Model, load
    from purenn.show.drawing import draw
    from purenn.show.equation_sheets import explain_least_squares, explain_solve
    from purenn.show.step_sheet import explain
    from purenn.show.svg import Picture
    from purenn.show.worksheet import Worksheet

__version__ = "0.1.0"

# fmt: off
__all__ = [
    "Vector", "Matrix", "solve", "least_squares", "Line",
    "Network", "Layer", "Dense", "Dropout", "Loss",
    "Activation", "Identity", "ReLU", "LeakyReLU", "Sigmoid", "Softmax", "Tanh",
    "relu", "sigmoid", "softmax", "tanh",
    "train", "batches", "History",
    "Optimizer", "Memory", "SGD", "Momentum", "AdaGrad", "RMSProp", "Adam",
    "check_gradients", "diagnose",
    "accuracy", "confusion_matrix", "r2", "root_mean_squared_error",
    "read_table", "Table", "read_idx", "Images", "points",
    "fit", "prepare", "Model", "load", "Interrupted",
    "explain", "explain_solve", "explain_least_squares", "Worksheet", "draw", "Picture",
    "PurennError", "ShapeError", "SingularMatrixError", "DataError", "DivergedError",
]
# fmt: on

_LOADED_ON_USE = {
    "check_gradients": "learn.gradient_check",
    "diagnose": "learn.diagnosis",
    "read_table": "data.reading",
    "Table": "data.table",
    "fit": "model.fitting",
    "Interrupted": "model.fitting",
    "Model": "model.trained",
    "load": "model.trained",
    "read_idx": "data.idx",
    "Images": "data.idx",
    "points": "data.bundled",
    "prepare": "model.problem",
    "explain": "show.step_sheet",
    "explain_solve": "show.equation_sheets",
    "explain_least_squares": "show.equation_sheets",
    "Worksheet": "show.worksheet",
    "draw": "show.drawing",
    "Picture": "show.svg",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'purenn' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"purenn.{_LOADED_ON_USE[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
