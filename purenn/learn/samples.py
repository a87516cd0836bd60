"""Samples: what the training loop asks of its data, and the checks on it.

The loop needs only two things: how many samples there are, and the rows of some
of them. A `Matrix` can answer both. So can images that are kept as bytes, and so
can `Sequences`, in which one sample is several rows.

>>> words = Sequences([[3, 1, 20], [15, 24]])  # "cat" and "ox", letter by letter.
>>> batch = words.take_rows([1, 0])
>>> len(words), batch.T, batch.lengths
(2, Matrix([[15, 24, 3, 1, 20]]), [2, 3])
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import accumulate, chain
from typing import Any, Protocol, Union

from purenn.errors import PurennError, ShapeError, require_count, require_seed
from purenn.linalg import ArrayLike, Matrix, as_array
from purenn.linalg.packed import Packed
from purenn.linalg.validation import is_list, plain
from purenn.nn import validation
from purenn.nn.backpropagation import Record, forward
from purenn.nn.losses import Loss
from purenn.nn.network import Network
from purenn.nn.parameters import all_layers

MOST_VALUES = 1_000_000  # In the record of one piece. As floats, they take 32 MB.


class Samples(Protocol):
    """Anything that knows how many samples it has, and can hand out their rows."""

    def __len__(self) -> int: ...
    def take_rows(self, indices: Sequence[int]) -> Matrix: ...


Data = Union[Samples, ArrayLike]
_UNLIKE = (
    "T needs a sequence for each one in X, and of the same length.\n  For one label "
    "for each sequence, put LastRow() into the network."
)


class Sequences:
    """Samples that are each several rows, such as words of different lengths.

    Each of the `items` is a list of rows, or of numbers. A batch packs its items'
    rows with no padding, and every layer finds their lengths in `record.lengths`.

    >>> Sequences([[[1, 0], [0, 1]], [[1, 1]]]).take_rows([1])
    Matrix([[1, 1]])
    """

    def __init__(self, items: Iterable[ArrayLike]) -> None:
        lists = [list(plain(item)) if is_list(item) else [] for item in items]
        self.lengths = list(map(len, lists))
        if not all(self.lengths):
            i = self.lengths.index(0) + 1
            raise ShapeError(
                f"sequence {i} must be a list with at least one row. A single sequence "
                "is written Sequences([[0, 3, 1]])."
            )
        rows = as_array(list(chain.from_iterable(lists)), "the sequences")
        self.rows: Matrix = rows.reshape(len(rows), -1)
        self._starts = [0, *accumulate(self.lengths)]

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Matrix]:
        return (self.take_rows([i]) for i in range(len(self)))

    def __getitem__(self, index: int | slice) -> Matrix | Sequences:
        """The rows of one sample, or a slice of the samples."""
        if isinstance(index, slice):
            return Sequences(self.take_rows([i]) for i in range(len(self))[index])
        return self.take_rows([index])

    def take_rows(self, indices: Sequence[int]) -> Packed:
        """The rows of the samples at these `indices`, as one matrix."""
        picked = [range(len(self))[i] for i in indices]
        rows = [r for i in picked for r in range(self._starts[i], self._starts[i + 1])]
        return Packed(self.rows.take_rows(rows), [self.lengths[i] for i in picked])


def as_samples(x: Any) -> Samples:
    """Plain rows as a `Matrix`. Anything else that can hand out rows stays as it is."""
    if isinstance(x, Packed):
        ends = accumulate(x.lengths)
        return Sequences(x[end - n : end] for n, end in zip(x.lengths, ends))
    is_ready = hasattr(x, "take_rows") and getattr(x, "ndim", 2) == 2
    return x if is_ready else Matrix(x, "X")


def check_batches(
    x: Data, t: Data, size: int, seed: int, fewest: int
) -> tuple[Samples, Samples, int, int, int]:
    """The arguments of `batches`, once it is clear that each sample has a target."""
    x = as_samples(x)
    t = list(t) if isinstance(t, Iterator) else t
    if isinstance(x, Sequences) and _lengths_of(t) == x.lengths:
        t = _like_sequences(t, x)
    elif isinstance(t, (Sequences, Packed)) and isinstance(x, Sequences):
        raise ShapeError(_UNLIKE)
    elif not isinstance(t, Matrix):
        array = as_array(t, "T")
        t = array.reshape(len(array), -1)
    t = as_samples(t)
    if len(x) != len(t):
        raise ShapeError(f"X has {len(x)} rows and T has {len(t)}: they must agree.")
    size = require_count("the batch size", size)
    return x, t, size, require_seed(seed), require_count("fewest", fewest)


def check_dealing(net: Network, size: int, seed: int) -> tuple[int, int, int]:
    """The batch size and seed for `train`, and the fewest rows that a batch needs."""
    layers = all_layers(net.layers)
    if net.params and not any(layer.learns or layer.keeps for layer in layers):
        raise PurennError("all of this network's layers are frozen, so none can learn.")
    fewest = max(layer.fewest_rows for layer in layers)
    return require_count("the batch size", size), require_seed(seed), fewest


def check_samples(
    net: Network, x: Data, t: Any, loss: str | Loss
) -> tuple[Samples, Samples, Loss]:
    """Inputs, targets and loss for training. Only a few samples are taken out."""
    for layer in [] if isinstance(x, (Sequences, Packed)) else all_layers(net.layers):
        if layer.joins_rows:
            raise PurennError(
                f"{layer!r} reads its rows as a sequence, and batches would shuffle "
                "them.\n  Give X as Sequences([[0, 3, 1], [0, 2]]): a list for each "
                "item. Targets for each step are given so too."
            )
    x, loss = as_samples(x), validation.check_loss(net, loss)
    first = x.take_rows(range(validation.trial_size(net, len(x))))
    width = validation.trial_run(net, validation.check_inputs(net, first)).shape[1]
    if isinstance(x, Sequences) and not validation.answers_once(net):
        t = _like_sequences(t, x)
        validation.check_targets(t.rows, len(x.rows), width, loss)
        return x, t, loss
    t = validation.as_inputs(t if is_list(t) else [t], "T")
    return x, validation.check_targets(t, len(x), width, loss), loss


def check_pair(
    net: Network, pair: Any, loss: Loss, name: str
) -> tuple[Samples, Samples] | None:
    """A pair (X, T) that is to be measured, checked before any training is done."""
    if pair is None:
        return None
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise PurennError(f"{name} must be a pair (X, T), not {pair!r:.40}.")
    return check_samples(net, pair[0], pair[1], loss)[:2]


def _lengths_of(t: Any) -> list[int]:
    """How many targets each sample has, if they are read as one for each step."""
    if isinstance(t, (Sequences, Packed)):
        return list(t.lengths)
    return (
        [len(item) if isinstance(item, Sized) else 0 for item in t]
        if is_list(t)
        else []
    )


def _like_sequences(t: Any, x: Sequences) -> Sequences:
    t = list(t) if isinstance(t, Iterator) else t
    if _lengths_of(t) != x.lengths:
        raise ShapeError(_UNLIKE)
    t = as_samples(t) if isinstance(t, Packed) else t
    return t if isinstance(t, Sequences) else Sequences(t)


def spans(net: Network, x: Samples) -> Iterator[range]:
    """The numbers of all samples, a few at a time to spare memory.

    A pass keeps the values of every layer. A large image or a long text makes far more
    of them than a row of a table does, so a trial says how many samples fit.
    """
    if len(x) == 1:
        return iter([range(1)])
    trial = x.take_rows(range(validation.trial_size(net, len(x))))
    forward(net.layers, trial, record := Record.of_pass(trial))
    each = sum(part.x.size + part.y.size for part in record.walk()) / len(trial)
    rows = max(x.lengths) if isinstance(x, Sequences) else 1
    size = max(1, min(256, int(MOST_VALUES / each / rows)))
    return (range(len(x))[start : start + size] for start in range(0, len(x), size))


def output_pieces(net: Network, x: Samples) -> Iterator[Matrix]:
    """The network's outputs for any number of samples, in pieces."""
    return (net(x.take_rows(span)) for span in spans(net, x))


def mean_loss(net: Network, x: Samples, t: Samples, loss: str | Loss) -> float:
    """The loss over any number of samples."""
    total, rows = 0.0, 0
    for span in spans(net, x):
        targets = t.take_rows(span)
        total += net.loss(x.take_rows(span), targets, loss) * len(targets)
        rows += len(targets)
    return total / rows
