"""Measure how well the defaults do: python -m tests.benchmarks.quality

Prints the tables of the docs, and fails if a figure misses its target.
"""

import math
import sys
from bisect import bisect
from multiprocessing import Pool
from pathlib import Path
from random import Random
from statistics import mean

from purenn import Network, fit
from purenn.data.files import read_json
from purenn.data.idx import read_folder
from purenn.learn.samples import output_pieces
from purenn.lessons import xor
from tests.examples import book_convnet

TABLES = Path(__file__).resolve().parents[3] / "shared/data/tables"
# The least score of the network. None means: at most 0.02 below the line.
TARGETS = [
    ("iris", None, 0.93),
    ("penguins", None, 0.97),
    ("digits", None, 0.96),
    ("xor", None, 0.95),
    ("circles", None, 0.95),
    ("moons", None, 0.95),
    ("spirals", None, 0.9),
    (TABLES / "titanic.csv", "Survived", 0.78),
    (TABLES / "auto-mpg.csv", "mpg", 0.82),
    (TABLES / "concrete.csv", None, 0.87),
    (TABLES / "sonar.csv", None, 0.82),
    (TABLES / "ex2data2.txt", None, 0.76),
    (TABLES / "tips.csv", "tip", None),
    (TABLES / "Admission.csv", None, None),
    (TABLES / "pima-indians-diabetes.csv", None, None),
    (TABLES / "processed.cleveland.data", None, None),
]
# Rows, number columns, category columns, noise, and classes (0 for a number).
LINEAR = [
    (15, 2, 0, 1, 0),
    (15, 2, 0, 100, 2),
    (60, 0, 8, 1, 0),
    (60, 20, 0, 1, 0),
    (300, 5, 0, 1, 0),
    (60, 0, 8, 1, 2),
    (300, 5, 0, 0, 2),
    (1000, 3, 2, 1, 2),
    (400, 2, 0, 0, 8),
]


def scores(source, target, seed):
    return fit(source, target, seed=seed).scores


def linear_verdict(rows, numbers, categories, noise, classes, seed):
    random = Random(seed)
    slopes = [random.gauss(0, 1) for _ in range(numbers)]
    effects = [{c: random.gauss(0, 1) for c in "abcd"} for _ in range(categories)]
    x, y = [], []
    for _ in range(rows):
        values = [random.gauss(0, 1) for _ in slopes]
        labels = [random.choice("abcd") for _ in effects]
        x.append(values + labels)
        y.append(random.gauss(0, noise) + sum(s * v for s, v in zip(slopes, values)))
        y[-1] += sum(effect[label] for effect, label in zip(effects, labels))
    borders = [sorted(y)[rows * k // classes] for k in range(1, classes)]
    y = [bisect(borders, value) for value in y] if classes else y
    return fit(x, y, seed=seed).scores["verdict"]


def solves_xor(seed, units, hidden):
    return xor.is_solved(xor.descend(seed, units, hidden)[0])


def held_out(pool):
    print("| data | metric | linear | network | target |\n|---|---|---|---|---|")
    for source, target, least in TARGETS:
        runs = pool.starmap(scores, [(source, target, seed) for seed in range(3)])
        linear, network = (mean(r[who] for r in runs) for who in ("linear", "network"))
        name, metric = Path(source).name, runs[0]["metric"]
        print(
            f"| {name} | {metric} | {linear:.3f} | {network:.3f} | "
            f"{least or 'line - 0.02'} |"
        )
        yield network >= (least or linear - 0.02)


def true_verdicts(pool):
    """How often a hidden layer that does help is found to, and the worst of iris."""
    for name, target in [
        ("auto-mpg.csv", "mpg"),
        ("concrete.csv", None),
        ("ex2data2.txt", None),
    ]:
        runs = pool.starmap(scores, [(TABLES / name, target, s) for s in range(10)])
        count = sum(run["verdict"] == "network" for run in runs)
        print(f'{name}: "network" with {count} of 10 seeds.')
        yield count >= 9
    runs = pool.starmap(scores, [("iris", None, seed) for seed in range(10)])
    print(f"iris: at least {(worst := min(run['network'] for run in runs)):.3f}.")
    yield worst >= 0.93
    wave = [{"x": i, "y": math.sin(i * 4 * math.tau / 300)} for i in range(300)]
    runs = pool.starmap(scores, [(wave, None, seed) for seed in range(5)])
    print(f"Four periods of a sine: {(r2 := mean(r['network'] for r in runs)):.3f}.")
    yield r2 >= 0.85


def false_verdicts(pool):
    print('| rows | numbers | categories | noise | classes | "network", of 20 |')
    print("|---|---|---|---|---|---|")
    for case in LINEAR:
        count = pool.starmap(linear_verdict, [(*case, s) for s in range(20)]).count(
            "network"
        )
        print(
            "|",
            *(f"{c} |" for c in [*case[:4], case[4] or "none", count]),
        )
        yield count <= 1


def xor_rates(pool):
    sizes = [2, 3, 4, 8]
    print("| units |", *(f"{n} |" for n in sizes), "\n|---|---|---|---|---|")
    for hidden in ["relu", "sigmoid", "tanh"]:
        runs = [
            pool.starmap(solves_xor, [(s, n, hidden) for s in range(100)])
            for n in sizes
        ]
        print(f"| {hidden} |", *(f"{sum(run)} |" for run in runs))
    yield sum(runs[-1]) >= 99  # The lesson's own settings.


def book_network(pool):
    folder = TABLES.with_name("mnist")
    net = Network.from_weights(read_json(folder / "book-weights.json"), "sigmoid")
    [(images, labels)] = read_folder(folder)
    answers = [y.argmax() for piece in output_pieces(net, images) for y in piece]
    right = sum(answer == t for answer, t in zip(answers, labels))
    print(f"The book's network gets {right} of {len(labels)} MNIST test images right.")
    yield right == 9352


def convnet_hits(start):
    [(images, labels)] = read_folder(TABLES.with_name("mnist"))
    rows, net = range(start, start + 100), book_convnet(TABLES.with_name("mnist"))
    return sum(
        y.argmax() == labels[i] for y, i in zip(net(images.take_rows(rows)), rows)
    )


def book_convnet_in_full(pool):
    hits = pool.map(convnet_hits, range(0, 10_000, 100))
    counts = sum(hits[:2]), sum(hits[:10]), sum(hits)
    print(
        "Of 200, 1,000 and 10,000, the book's convnet gets {}, {} and {}.".format(
            *counts
        )
    )
    yield counts == (198, 961, 9600)


PARTS = {
    p.__name__: p
    for p in [
        held_out,
        true_verdicts,
        false_verdicts,
        xor_rates,
        book_network,
        book_convnet_in_full,
    ]
}

if __name__ == "__main__":
    met = []
    with Pool() as pool:
        for name in sys.argv[1:] or PARTS:
            met += PARTS[name](pool)
            print(flush=True)
    sys.exit(0 if all(met) else f"{met.count(False)} figures missed their targets.")
