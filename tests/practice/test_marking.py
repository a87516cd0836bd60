import csv
import io
import json

import pytest

from purenn import mark
from purenn.practice import marking, processes
from purenn.practice.milestones import milestones
from purenn.practice.tasks import TASKS
from tests.practice.answers import OTHERS, SOLUTIONS, WRONG

WHOLE = "import math\n" + "\n".join(SOLUTIONS[name] for name in TASKS)


def mark_of(name, source):
    return marking.mark_one(name, marking.load(source))


@pytest.mark.parametrize(
    "source", [WHOLE, "import math\n" + OTHERS], ids=["course", "other"]
)
def test_every_right_answer_passes(source):
    assert mark(source) == dict.fromkeys(TASKS, ("right", ""))


def test_every_wrong_answer_fails_and_most_mistakes_are_named():
    unnamed, total = [], 0
    for name in TASKS:
        assert len(WRONG[name]) >= 3
        for old, new, word in WRONG[name]:
            assert old in SOLUTIONS[name]
            status, message = mark_of(
                name, WHOLE + SOLUTIONS[name].replace(old, new, 1)
            )
            assert status == "wrong", (name, new)
            total += 1
            unnamed += [(name, new, message)] * (word not in message.splitlines()[-1])
    print(f"{total - len(unnamed)} of {total} mistakes are named.", *unnamed, sep="\n")
    assert len(unnamed) <= total / 5


def test_a_failure_is_the_smallest_call_and_can_be_pasted():
    source = "def matmul(A, B): return [[A[0][0] * B[0][0]]]"
    call, expected, got, *_ = mark_of("matmul", source).message.splitlines()
    assert call.count(",") == 2  # Three numbers: no call with fewer shows the fault.
    assert got.endswith(str(eval(call, marking.load(source))))
    assert expected.endswith(str(eval(call, marking.load(WHOLE))))


def test_an_exception_shows_the_students_own_line():
    message = mark_of("relu", "def relu(a):\n    b = 1\n    return b / 0").message
    assert "ZeroDivisionError" in message
    assert "line 3: return b / 0" in message


def test_a_function_that_only_suffers_from_another_says_so():
    marks = mark(WHOLE + "def dot(a, b): return 0\ndef transpose(A): pass")
    assert marks["perceptron"].message == "This fails only because dot is wrong."
    assert "transpose is still to do" in marks["dense_backward"].message
    assert (marks["transpose"].status, marks["add_bias"].status) == ("todo", "right")


@pytest.mark.parametrize(
    "source",
    [
        "from purenn import sigmoid",
        "import purenn as p\ndef sigmoid(a): return p.sigmoid(a)",
        "def sigmoid(a):\n    from purenn import sigmoid as s\n    return s(a)",
        "import purenn.nn.functions\nf = lambda a: purenn.nn.functions.sigmoid(a)\n"
        "def sigmoid(a): return f(a)",
    ],
)
def test_borrowed_work_is_not_the_students_own(source):
    assert "not your own" in mark_of("sigmoid", source).message
    assert mark_of("relu", source + "\nrelu = lambda a: max(a, 0)").status == "right"


def test_the_milestones_run_on_the_students_functions():
    line, xor, digits = milestones(mark(WHOLE), marking.load(WHOLE))
    assert line.endswith("w = [0.0, 0.0] and b = 0.5.")
    assert json.loads(xor[xor.index("[") : -1]) == pytest.approx([0, 1, 1, 0], abs=0.05)
    assert int(digits.split(" of 200")[0].split()[-1]) > 180


def test_a_new_file_is_all_to_do_and_is_never_overwritten(run, tmp_path):
    path = tmp_path / "mine.py"
    assert run("practice", path)[0] == 0
    status, out, _ = run("check", path)
    assert (status, out.count("to do  "), "Next, write dot." in out) == (
        0,
        len(TASKS),
        True,
    )
    path.write_text("my work")
    assert (run("practice", path)[0], path.read_text()) == (2, "my work")
    assert run("check", path)[0] == 1


def test_an_accident_costs_only_its_own_function_or_file(run, write, monkeypatch):
    monkeypatch.setitem(processes.SECONDS, "function", 2)
    write(
        "import os, time\ndef dot(a, b):\n    while True: pass\n"
        "def perceptron(x, w, b): exit()\ndef transpose(A): os._exit(0)\n"
        "def matmul(A, B): time.sleep(99)\ndef sigmoid(a): return input()\n"
        "def relu(a):\n    os.write(1, b'x')\n    return max(a, 0)\n",
        "a.py",
    )
    write("def dot(:", "b.py")
    folder = write(b"\xef\xbb\xbfraise SystemExit", "=c.py").parent
    status, out, err = run("check", folder, "--json")
    c, a, b = json.loads(out)
    wrong = {name for name, status in a["results"].items() if status == "wrong"}
    assert wrong == {"dot", "perceptron", "transpose", "matmul", "sigmoid"}
    assert (status, a["results"]["relu"], "no sandbox" in err) == (1, "right", True)
    assert ("line 1" in b["error"], "exit()" in c["skipped"][0]) == (True, True)
    assert set(b["results"].values()) == {"wrong"}
    monkeypatch.chdir(folder)
    rows = list(csv.reader(io.StringIO(run("check", "=c.py", "--csv")[1])))
    assert rows[1][:3] == ["'=c.py", "0", "todo"]
    assert "b.py does not load" in run("check", "b.py", "=c.py")[1]


def test_a_students_own_trial_run_does_not_cost_the_marks(run, write):
    path = write(
        "print(relu(1))\ndef relu(a): return max(a, 0)\ninput()\nexit()", "a.py"
    )
    status, out, _ = run("check", path)
    assert (status, "right  relu" in out, "line 1: print(relu(1))" in out) == (
        0,
        True,
        True,
    )
    assert "as UTF-8" in run("check", write("# Jos\xe9".encode("cp1252"), "b.py"))[1]


@pytest.mark.parametrize(
    ("name", "old", "new", "word"),
    [
        ("softmax", " max(a)", " a[0]", "overflows"),
        ("adam_step", "step)) + 1e-8", "step) + 1e-8)", "outside"),
        ("solve", "abs(", "bool(", "tiny pivot"),
        ("mse", "** 2", "^ 2", "with **"),
        ("relu", "def relu", "def relu_", "misspelt"),
    ],
)
def test_answers_that_are_nearly_right_are_caught(name, old, new, word):
    source = WHOLE.replace(SOLUTIONS[name], SOLUTIONS[name].replace(old, new))
    assert word in mark_of(name, source).message
