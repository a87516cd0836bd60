import json

from purenn.lessons import xor


def test_forward_prints_the_published_values(run):
    status, out, _ = run("forward")
    assert status == 0
    for values in [
        "[0.30000000, 0.70000000, 1.10000000]",
        "[0.57444252, 0.66818777, 0.75026011]",
        "[0.51615984, 1.21402696]",
        "[0.62624937, 0.77101070]",
        "[0.31682708, 0.69627909]",
    ]:
        assert values in out


def test_forward_runs_your_own_numbers(run, write):
    weights = write(json.dumps({"W1": [[2], [3]], "b1": [1]}), "weights.json")
    assert "[5.00000000]" in run("forward", "--input", "-1,2", "--weights", weights)[1]


def test_xor_tells_the_whole_story_within_80_columns(run):
    lines = run("xor")[1].splitlines()
    text = " ".join(lines)
    for fact in [
        "w = [0, 0] and b = 1/2",
        "is 1/4",
        "w = [1, -2] and b = 0",
        "exactly 0",
    ]:
        assert fact in text
    assert max(map(len, lines)) <= 80


def test_descent_solves_xor_from_other_seeds_too():
    assert all(xor.is_solved(xor.descend(seed)[0]) for seed in range(1, 6))
