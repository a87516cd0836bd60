import os
import shutil
import subprocess
import sys

import pytest

from docs.tools.bundle import ROOT, bundle


def python(folder, *words, **env):
    """Run Python with no site-packages, so that an installed purenn cannot help."""
    command = [sys.executable, "-S", *words]
    return subprocess.check_output(
        command, cwd=folder, env={**os.environ, "PYTHONPATH": "", **env}
    )


def test_a_copy_of_the_folder_runs(tmp_path):
    shutil.copytree(ROOT / "purenn", tmp_path / "purenn")
    assert b"344 rows" in python(
        tmp_path, "-m", "purenn", "train", "penguins", "--epochs", "1"
    )


def test_the_zip_file_runs_and_imports_with_its_data(tmp_path):
    bundle(tmp_path / "purenn.zip")
    assert b"150 rows" in python(
        tmp_path, "purenn.zip", "train", "iris", "--epochs", "1"
    )
    code = "import purenn; print(purenn.read_table('digits'), purenn.__file__)"
    assert b"1797 rows" in python(tmp_path, "-c", code, PYTHONPATH="purenn.zip")


@pytest.mark.parametrize("console", ["ascii", "cp1252"])
def test_nothing_depends_on_the_systems_encoding(write, console):
    folder = write("größe,art\r\n1,猫\r\n2,犬\r\n").parent
    env = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONPATH": str(ROOT),
    }
    strict = ["-X", "warn_default_encoding", "-W", "error", "-m", "purenn"]
    train = ["train", "data.csv", "--save", "m.json", "--report", "page.html"]
    assert rb"\u732b" in python(
        folder, *strict, *train, PYTHONIOENCODING=console, **env
    )
    assert "猫" in (folder / "page.html").read_text("utf-8")
    assert "猫".encode() in python(
        folder, *strict, "predict", "m.json", "data.csv", **env
    )
