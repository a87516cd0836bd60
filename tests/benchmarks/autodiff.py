"""Time `Value`: python -m tests.benchmarks.autodiff (it needs micrograd)"""

import tracemalloc

from micrograd import engine

from purenn import SGD, Matrix, Network, Value, batches, train
from tests.benchmarks.against_floor import race


def on_numbers(kind, sizes, rows):
    """One step of a ReLU network, written as in micrograd."""
    x = Matrix.random(rows, sizes[0]).tolist()
    weights = [Matrix.random(b, a + 1) / a for a, b in zip(sizes, sizes[1:])]
    layers = [[list(map(kind, unit)) for unit in w] for w in weights]

    def forward(z):
        for layer in layers:
            z = [
                sum((w * v for w, v in zip(unit, z)), unit[-1]).relu() for unit in layer
            ]
        return z

    def step():
        sum((y - 1) ** 2 for row in x for y in forward(row)).backward()
        for weight in (w for layer in layers for unit in layer for w in unit):
            weight.data -= 0.001 * weight.grad
            weight.grad = 0

    return step


def on_matrices(sizes, rows):
    x, t = Matrix.random(rows, sizes[0]), Matrix.random(rows, sizes[-1], seed=1)
    net = Network.random(sizes)
    w1, b1, w2, b2 = values = list(map(Value, net.params.values()))

    def epoch():
        for x_batch, t_batch in batches(x, t):
            y = (x_batch @ w1 + b1).relu() @ w2 + b2
            ((y - t_batch) ** 2).mean().backward()
            for value in values:
                value.data -= 0.001 * value.grad

    return epoch, lambda: train(net, x, t, "mse", SGD(0.001), epochs=1)


def main():
    print("| work | Value | against | ratio | target |\n|---|---|---|---|---|")
    races = [
        (
            "2-4-1 on numbers",
            "micrograd",
            1.5,
            *(on_numbers(k, [2, 4, 1], 32) for k in (Value, engine.Value)),
        ),
        (
            "64-32-10 on numbers",
            "micrograd",
            1.5,
            *(on_numbers(k, [64, 32, 10], 4) for k in (Value, engine.Value)),
        ),
        ("64-32-10 on matrices", "Network", 1.25, *on_matrices([64, 32, 10], 1024)),
    ]
    for work, rival, target, ours, theirs in races:
        a, b = race(ours, theirs, rounds=7)
        print(
            f"| {work} | {1e3 * a:.1f} ms | {rival}: {1e3 * b:.1f} ms | {a / b:.2f} | "
            f"{target} |"
        )
    step, sizes = on_matrices([2, 4, 1], 4)[0], []
    tracemalloc.start()
    for count in (5_000, 5_000):
        for _ in range(count):
            step()
        sizes.append(tracemalloc.get_traced_memory()[0] / 1024)
    tracemalloc.stop()
    print(
        "\nMemory: {:.0f} KiB after 5,000 steps, {:.0f} KiB after 10,000.\n".format(
            *sizes
        )
    )


if __name__ == "__main__":
    main()
