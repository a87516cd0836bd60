"""The commands that teach."""

from __future__ import annotations

from argparse import Namespace
from typing import Any


def xor(args: Namespace) -> None:
    """`purenn xor`."""
    from purenn.lessons.xor import lesson

    print(lesson(args.seed))


def forward(args: Namespace) -> None:
    """`purenn forward`."""
    from purenn.lessons.forward import WEIGHTS, X, lesson

    x = X if args.input is None else args.input
    print(lesson(x, _weights(args.weights) if args.weights else WEIGHTS))


def _weights(path: str) -> Any:
    from purenn.data.files import read_json

    return read_json(path)
