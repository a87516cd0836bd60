"""purenn beside the floor, on this interpreter. It needs only the standard library.

python -m tests.benchmarks.against_floor
"""

import math
import platform
from pathlib import Path
from random import Random
from time import perf_counter

from purenn import SGD, Matrix, Network, least_squares, read_idx, train
from purenn.learn.optimizers import OPTIMIZERS
from purenn.linalg import kernel
from tests.benchmarks import floor

MNIST = (
    Path(__file__).resolve().parents[3] / "shared/data/mnist/t10k-images-idx3-ubyte.gz"
)
XOR = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [[0.0], [1.0], [1.0], [0.0]]
RATE = 0.01


def race(*runners, rounds=9):
    """Each runner's best time in seconds. They take turns, to share any noise."""
    best = [math.inf] * len(runners)
    for _ in range(rounds):
        for i, run in enumerate(runners):
            start = perf_counter()
            run()
            best[i] = min(best[i], perf_counter() - start)
    return best


def table(rows, columns, seed=0):
    random = Random(seed)
    return [[random.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)]


def trainers(sizes, x, t, epochs):
    """The same run twice: by purenn, and by the floor."""
    start, inputs, targets = Network.random(sizes).weights(), Matrix(x), Matrix(t)
    bare = [(w.T if name[0] == "W" else w).tolist() for name, w in start.items()]

    def ours():
        net = Network.from_weights(start)
        train(net, inputs, targets, "mse", SGD(RATE), epochs)
        return net.weights()["W1"].T.tolist()[0]

    def theirs():
        return floor.train(bare, x, t, RATE, epochs, 32)[0][0]

    assert math.dist(ours(), theirs()) < 1e-9, "the floor does other arithmetic"
    return ours, theirs


def steppers(name, steps=20):
    """The same steps of one optimizer twice, on a layer of 2,048 weights."""
    start, gradient = Matrix(table(64, 32)), Matrix(table(64, 32, seed=1))

    def ours():
        net = Network.from_weights({"W1": start, "B1": [0.0] * 32})
        optimizer = OPTIMIZERS[name](RATE, weight_decay=0.01)
        for _ in range(steps):
            optimizer.step(net, {"W1": gradient})
        return net.params["W1"].entries

    def theirs():
        w, state = start.entries, [[0.0] * start.size, [0.0] * start.size, 0]
        for _ in range(steps):
            w = floor.optimizer_step(name, w, gradient.entries, state, RATE, 0.01)
        return w

    assert math.dist(ours(), theirs()) < 1e-9, "the floor does other arithmetic"
    return ours, theirs


def report(work, target, times, per=1, unit="ms"):
    ours, theirs = (time / per * {"ms": 1e3, "µs": 1e6}[unit] for time in times)
    figures = f"{ours:,.1f} {unit} | {theirs:,.1f} {unit} | {ours / theirs:.2f}"
    print(f"| {work} | {figures} | {target} |")


def main():
    print(f"{platform.python_implementation()} {platform.python_version()}\n")
    print("| work | purenn | floor | ratio | target |\n|---|---|---|---|---|")
    a, b = table(128, 128), table(128, 128, seed=1)
    left, right = Matrix(a), Matrix(b)
    report(
        "128×128 product", 1.15, race(lambda: left @ right, lambda: floor.product(a, b))
    )

    for sizes, rows, target in [
        ([784, 32, 10], 256, 1.2),
        ([64, 32, 10], 1024, 1.35),
        ([4, 16, 3], 4096, 2),
    ]:
        x, t = table(rows, sizes[0]), table(rows, sizes[2], seed=1)
        name = "-".join(map(str, sizes))
        report(f"{name}, a sample", target, race(*trainers(sizes, x, t, 1)), rows, "µs")
    report(
        "2-4-1 on XOR, a sample", 4, race(*trainers([2, 4, 1], *XOR, 1000)), 4000, "µs"
    )
    if MNIST.exists():
        x = read_idx(MNIST).take_rows(range(256)).tolist()
        times = race(*trainers([784, 32, 10], x, table(256, 10), 1))
        report("784-32-10 on MNIST, a sample", 0.75, times, 256, "µs")

    for name in OPTIMIZERS:
        report(
            f"a step of {name}, 2,048 weights", 1, race(*steppers(name, 100)), 100, "µs"
        )

    x, [y] = table(10_000, 20), table(1, 10_000, seed=1)
    times = race(
        lambda: least_squares(x, y), lambda: floor.normal_equations(x, y), rounds=5
    )
    report("least squares, 10,000×20", 6, times)

    print("\n| 128×128 product | time |\n|---|---|")
    rows, columns = (
        kernel.rows_of(left.entries, 128),
        kernel.columns_of(right.entries, 128),
    )
    steps = {
        "the triple loop": lambda: kernel.plain_product(
            left.entries, right.entries, 128
        )
    }
    for dot in dict.fromkeys([kernel.plain_dot, kernel.mapped_dot, kernel.dot]):
        steps[dot.__name__] = lambda dot=dot: [dot(r, c) for r in rows for c in columns]
    for name, time in zip(steps, race(*steps.values(), rounds=5)):
        print(f"| {name} | {1000 * time:.1f} ms |")


if __name__ == "__main__":
    main()
