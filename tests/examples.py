"""A small table with every kind of column, and models trained on it."""

from functools import cache

from purenn import fit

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
