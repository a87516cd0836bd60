"""The commands that teach."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import Any


def xor(args: Namespace) -> None:
    """`purenn xor`."""
    from purenn.lessons.xor import lesson

    if args.report:
        from purenn.data.files import check_writable, write_text
        from purenn.lessons.xor_page import report

        check_writable(args.report, (), "page", args.force)
        write_text(args.report, report(args.seed))
        print(f"Wrote {args.report}.", file=sys.stderr)
    print(lesson(args.seed))


def forward(args: Namespace) -> None:
    """`purenn forward`."""
    from purenn.lessons.forward import WEIGHTS, X, lesson

    x = X if args.input is None else args.input
    print(lesson(x, _weights(args.weights) if args.weights else WEIGHTS))


def explain(args: Namespace) -> None:
    """`purenn explain`."""
    from purenn import Network, PurennError, explain
    from purenn.errors import look_up
    from purenn.lessons.exercises import friendly

    endings = {
        "mse": "identity",
        "binary_cross_entropy": "sigmoid",
        "cross_entropy": "softmax",
    }
    output = args.output or look_up("loss", args.loss, endings)
    weights, x, t = friendly(args.seed, outputs=2 if output == "softmax" else 1)
    if args.weights:
        weights = _weights(args.weights)
        if args.input is None or args.target is None:
            raise PurennError(
                "--weights needs an --input and a --target to go with it."
            )
    net = Network.from_weights(weights, args.activation, output)
    x, t = (
        (x if args.input is None else args.input),
        (t if args.target is None else args.target),
    )
    usual = 0.5 if args.weights else 0.1
    rate = usual if args.learning_rate is None else args.learning_rate
    sheet = explain(net, x, t, args.loss, rate, args.blank)
    print(getattr(sheet, args.format)())


def _weights(path: str) -> Any:
    from purenn.data.files import read_json

    return read_json(path)
