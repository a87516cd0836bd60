"""`purenn train`."""

from __future__ import annotations

import json
from argparse import Namespace

from purenn.cli.progress import ProgressLine
from purenn.data.reading import read_table
from purenn.model.fitting import fit
from purenn.model.options import Options


def train(args: Namespace) -> None:
    """Read the data, fit both models and print the results."""
    names = ["target", "ignore", "category", "task", *Options._fields]
    options = {name: vars(args)[name] for name in names if vars(args)[name] is not None}
    test = read_table(args.test) if args.test else None
    with ProgressLine() as progress:
        model = fit(read_table(args.data), test=test, progress=progress, **options)
    print(json.dumps(model.scores, indent=2) if args.json else model)
