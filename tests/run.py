"""Run the tests in an environment that this script makes: python tests/run.py

Each interpreter gets its own, under .venv/. Arguments are passed on to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def environment(group):
    """The Python of an environment that has one of pyproject.toml's groups."""
    name = f"{group}-{sys.implementation.cache_tag}{getattr(sys, 'abiflags', '')}"
    folder = ROOT / ".venv" / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted, installed = (ROOT / "pyproject.toml").read_bytes(), folder / "installed"
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Setting up {folder.relative_to(ROOT)} ...", file=sys.stderr)
        venv.create(folder, with_pip=True, clear=True, symlinks=os.name != "nt")
        install = [python, "-m", "pip", "install", "-qq", "-e", f".[{group}]"]
        subprocess.run(install, cwd=ROOT, check=True)
        installed.write_bytes(wanted)
    return python


if __name__ == "__main__":
    command = [environment("test"), "-m", "pytest", "-q", *sys.argv[1:]]
    sys.exit(subprocess.call(command, cwd=ROOT))
