"""Show that time and memory grow in step with the input.

    python -m tests.benchmarks.scaling

Each figure comes from a process of its own. Memory is its peak, on Unix.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from time import perf_counter

# A child's peak memory starts at its parent's, so a small parent has to measure it.
PEAK = """
import os, sys
os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:])
print(__import__("resource").getrusage(-1).ru_maxrss / 1024)
"""


def measure(*command):
    """The seconds and the MiB of a command."""
    start = perf_counter()
    words = [sys.executable, "-Sc", PEAK, *map(str, command)]
    done = subprocess.run(words, check=True, capture_output=True)
    assert b"purenn: " not in done.stderr, done.stderr
    return perf_counter() - start, float(done.stdout.split()[-1])


def purenn(*words):
    return measure(sys.executable, "-m", "purenn", *words)


def table(rows, columns, answer=lambda x: "ab"[x[0] * x[1] > 0]):
    random = Random(0)
    x = ([round(random.gauss(0, 1), 5) for _ in range(columns)] for _ in range(rows))
    return _csv(columns, ([*row, answer(row)] for row in x))


def images(side):
    random = Random(0)
    return _csv(side**2, ([*random.randbytes(side**2), i % 2] for i in range(300)))


def text(length):
    random = Random(0)
    return "\n".join("".join(random.choices("abcdef", k=length)) for _ in range(100))


def _csv(columns, rows):
    header = [*(f"x{j}" for j in range(columns)), "y"]
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])


def main(path):
    train = ["train", path, "--epochs", 1, "--folds", 1]
    filters = [*train, "--filters", 8]
    generate = ["generate", path, "--steps", 50, "--batch-size", 4, "--count", 1]
    pairs = {
        "rows: 5,000 and 50,000, of 20 columns": [
            (table(n, 20), train) for n in (5_000, 50_000)
        ],
        "columns: 50 and 500, in 2,000 rows": [
            (table(2_000, n), train) for n in (50, 500)
        ],
        "hidden units: 32 and 320, on 10,000 rows": [
            (table(10_000, 20), [*train, "--hidden", n]) for n in (32, 320)
        ],
        "pixels: 24×24 and 76×76, with filters": [
            (images(n), filters) for n in (24, 76)
        ],
        "characters of an item: 6 and 60": [(text(n), generate) for n in (6, 60)],
    }
    print("| ten times the | time | peak memory |\n|---|---|---|")
    for name, pair in pairs.items():
        figures = []
        for content, words in pair:
            path.write_text(content, "utf-8")
            figures.append(purenn(*words))
        (a, a_memory), (b, b_memory) = figures
        print(
            f"| {name} | {a:.1f} and {b:.1f} s | {a_memory:.0f} and {b_memory:.0f} MiB "
            "|"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "data.csv"))
