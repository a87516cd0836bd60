"""Show that time and memory grow in step with the input.

    python -m tests.benchmarks.scaling

Each figure comes from a process of its own. Memory is its peak, on Unix. With
Debian's dataset-fashion-mnist installed, one epoch on that is measured too.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from time import perf_counter

from purenn import fit, read_table

FASHION = Path("/usr/share/datasets/fashion-mnist")


def measure(source, units):
    start = perf_counter()
    data = source if Path(source).is_dir() else read_table(source)
    marks = {"read": perf_counter()}

    def mark(who, done, epochs):
        marks.setdefault("ready", perf_counter())
        marks[who] = perf_counter()

    score = fit(data, epochs=1, hidden=int(units), progress=mark).scores["network"]
    return {
        "reading": marks["ready"] - start,
        "epoch": marks["network"] - marks["ready"],
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "score": score,
    }


def report(name, source, units=32):
    command = [sys.executable, "-m", __spec__.name, str(source), str(units)]
    found = json.loads(subprocess.check_output(command))
    row = (
        "| {} | {} | {reading:.1f} s | {epoch:.1f} s | {memory:.0f} MiB | {score:.3f} |"
    )
    print(row.format(name, units, **found), flush=True)


def write_table(path, rows):
    random = Random(0)
    with path.open("w", encoding="utf-8") as file:
        print(*(f"x{j}" for j in range(19)), "y", sep=",", file=file)
        for _ in range(rows):
            x = [round(random.gauss(0, 1), 5) for _ in range(19)]
            print(*x, "ab"[x[0] * x[1] > 0], sep=",", file=file)


if __name__ == "__main__" and sys.argv[1:]:
    print(json.dumps(measure(*sys.argv[1:])))
elif __name__ == "__main__":
    print(
        "| data | hidden units | reading and encoding | one epoch | memory | accuracy |"
    )
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rows, units in [(10_000, 32), (100_000, 32), (10_000, 320)]:
            write_table(Path(folder, "table.csv"), rows)
            report(f"{rows:,} rows of 20 columns", Path(folder, "table.csv"), units)
    if FASHION.is_dir():
        report("Fashion-MNIST, 60,000 images", FASHION)
