"""Measure the diagnosis: python -m tests.benchmarks.diagnosis

Plants each fault with 20 seeds, runs 100 healthy fits, and trains two ReLU units
on XOR with 100 seeds. Fails if a rate misses its target.
"""

import sys
from collections import Counter
from multiprocessing import Pool

from purenn import diagnose, fit
from purenn.data.bundled import NAMES
from purenn.lessons import xor
from tests.faults import FAULTS


def is_named(code, seed):
    return code in FAULTS[code](seed)


def healthy(run):
    return fit(NAMES[run % len(NAMES)], seed=run // len(NAMES), folds=1).scores[
        "findings"
    ]


def two_relu_units(seed):
    net, history = xor.descend(seed, units=2, hidden="relu")
    findings = diagnose(net, xor.X, xor.T, "binary_cross_entropy", history)
    return xor.is_solved(net), bool(findings)


if __name__ == "__main__":
    with Pool() as pool:
        print("| planted fault | named, of 20 |\n|---|---|")
        named = {
            c: sum(pool.starmap(is_named, [(c, s) for s in range(20)])) for c in FAULTS
        }
        print(*(f"| `{code}` | {count} |" for code, count in named.items()), sep="\n")
        runs = Counter(pool.map(two_relu_units, range(100)))
        for solved, name in [(False, "stuck"), (True, "solved")]:
            total = runs[solved, True] + runs[solved, False]
            print(f"XOR: {runs[solved, True]} of {total} {name} runs get a finding.")
        alarms = [
            (NAMES[i % len(NAMES)], c)
            for i, c in enumerate(pool.map(healthy, range(100), 1))
            if c
        ]
        print(f"Healthy runs with any finding: {len(alarms)} of 100.", *alarms)
    if (
        min(named.values()) < 18
        or len(alarms) > 5
        or runs[True, True] + runs[False, False]
    ):
        sys.exit("A rate missed its target.")
