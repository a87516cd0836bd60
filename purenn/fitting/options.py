"""The training options that `fit` and `purenn train` share.

>>> Options(hidden=(16, 8), optimizer="SGD").checked().optimizer
'sgd'
"""

from __future__ import annotations

from typing import Any, NamedTuple

from purenn.errors import (
    PurennError,
    look_up,
    require_count,
    require_range,
    require_seed,
)
from purenn.learn.optimizers import OPTIMIZERS
from purenn.linalg.validation import is_list
from purenn.nn.functions import ACTIVATIONS
from purenn.nn.layers import Layer
from purenn.nn.validation import check_sizes

MOST_FOLDS = 1_000
HIDDEN_ACTIVATIONS = [name for name in ACTIVATIONS if name not in ("softmax", "step")]


class Options(NamedTuple):
    """How to train. Whatever is None is chosen by `defaults`, to suit the data.

    >>> Options().hidden, Options().learning_rate
    ((32,), None)
    """

    hidden: Any = (32,)
    activation: Any = "relu"  # A name, or an `Activation` of your own.
    optimizer: str = "adam"
    learning_rate: float | None = None
    weight_decay: float | None = None
    dropout: float = 0
    epochs: int | None = None
    batch_size: int | None = None
    seed: int = 0
    folds: int | None = None
    filters: Any = ()  # How many, in each convolutional layer.

    def checked(self) -> Options:
        """The options in their plain form, or an error before any work is done.

        >>> Options(hidden=8).checked().hidden
        (8,)
        """
        hidden = tuple(self.hidden) if is_list(self.hidden) else (self.hidden,)
        if not hidden:
            raise PurennError("hidden needs at least one layer size, such as [32].")
        check_sizes([1, *hidden, 1])
        given = () if self.filters is None else self.filters
        given = given if is_list(given) else [given]
        filters = tuple(require_count("filters", n) for n in given)
        if len(filters) > 8 or max(filters, default=0) > 256:
            raise PurennError("the limit is 8 convolutional layers of 256 filters.")
        counts = {
            "the batch size": self.batch_size,
            "epochs": self.epochs,
            "folds": self.folds,
        }
        for name, value in counts.items():
            if value is not None:
                require_count(name, value)
        if (self.folds or 0) > MOST_FOLDS:
            raise PurennError(f"the limit is {MOST_FOLDS:,} folds, not {self.folds:,}.")
        if self.learning_rate is not None:
            require_range("the learning rate", self.learning_rate)
        if self.weight_decay is not None:
            require_range("the weight decay", self.weight_decay)
        require_range("the dropout rate", self.dropout, below=1)
        if not isinstance(self.optimizer, str):
            raise PurennError('fit takes an optimizer by its name, such as "sgd".')
        activation = self.activation
        if not isinstance(activation, Layer):
            names = {name: name for name in HIDDEN_ACTIVATIONS}
            activation = look_up("hidden activation", activation, names)
        optimizers = {name: name for name in OPTIMIZERS}
        return self._replace(
            hidden=hidden,
            filters=filters,
            seed=require_seed(self.seed),
            activation=activation,
            optimizer=look_up("optimizer", self.optimizer, optimizers),
        )
