"""A small table with every kind of column, and models trained on it."""

import gzip
import json
from functools import cache

from purenn import Conv2D, Dense, MaxPool, Network, ReLU, fit

EVIL = '\'"""\\\n); raise SystemExit #'
ROWS = [
    {
        "id": i,
        "Größe": None if i == 3 else 1.5 * i,
        "day": f"2024-{i % 12 + 1:02}-{i % 28 + 1:02}" + ["", "T06:30:15-02:00"][i % 2],
        EVIL: ["Café", "tea", EVIL, None, 7][i % 5],
        "sort": ["=cmd()", "<b>&", "-1"][i // 10],
        "big": i > 14,
        "price": 100.5 - 3 * i,
    }
    for i in range(30)
]
TARGETS = ["sort", "big", "price"]


@cache
def model_of(target, **options):
    return fit(ROWS, target, epochs=20, folds=1, hidden=(4, 3), dropout=0.1, **options)


def book_convnet(folder):
    """The trained convolutional network of "Deep Learning from Scratch"."""
    w = json.loads(gzip.decompress((folder / "book-convnet.json.gz").read_bytes()))
    conv = Conv2D(w["W1"], w["B1"], shape=(1, 28, 28), size=5)
    dense = [Dense(w["W2"], w["B2"]), ReLU(), Dense(w["W3"], w["B3"])]
    return Network([conv, ReLU(), MaxPool(conv.output_shape, 2), *dense])
