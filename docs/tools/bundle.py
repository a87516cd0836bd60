"""Pack purenn into one file that runs with no install: python -m docs.tools.bundle"""

from __future__ import annotations

import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def bundle(target: Path) -> None:
    """Write a zip file that Python can both run and import from."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(
        target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as file:
        for path in sorted((ROOT / "purenn").rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                file.write(path, path.relative_to(ROOT))
        file.write(ROOT / "purenn/__main__.py", "__main__.py")
        file.write(ROOT / "LICENSE", "LICENSE")


if __name__ == "__main__":
    bundle(ROOT / "build/purenn.zip")
    print("Wrote build/purenn.zip. Try: python build/purenn.zip xor")
