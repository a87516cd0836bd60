"""Build the site into build/site: python -m docs.tools.site

Sphinx runs in an environment of its own, with warnings as errors.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.run import ROOT, environment

SOURCE, SITE = ROOT / "build/source", ROOT / "build/site"


def toctree(caption: str, pages: list[str]) -> str:
    return (
        f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n"
        + "\n".join(pages)
        + "\n```\n"
    )


def gather() -> None:
    """Copy the pages, and add those that exist on the site only."""
    from docs.tools import annotate

    shutil.copytree(
        ROOT / "docs", SOURCE, ignore=shutil.ignore_patterns("tools", "site")
    )
    for path in SOURCE.rglob(
        "*.md"
    ):  # Only doctest needs the empty line before a fence.
        text = path.read_text("utf-8").replace("\n\n```\n", "\n```\n")
        path.write_text(text.replace("<BLANKLINE>", ""), "utf-8")
    (SOURCE / "source").mkdir()
    links = []
    for path in annotate.reading_order(ROOT / "purenn"):
        name = f"source/{path.parent.name}-{path.stem}.md"
        (SOURCE / name).write_text(annotate.page(path), "utf-8")
        idea = path.read_text("utf-8").split("\n")[0].strip('"')
        links.append(f"1. [{path.parent.name}/{path.name}]({name}): {idea}\n")
    annotated = "## The annotated source\n\n" + "".join(links) + "\n## Using it"
    index = (SOURCE / "index.md").read_text("utf-8").replace("## Using it", annotated)
    # The sidebar repeats the front page's lists, which stay plain Markdown.
    for part in index.split("\n## ")[1:]:
        index += toctree(part.split("\n")[0], re.findall(r"\]\((.*?)\.md\)", part))
    (SOURCE / "index.md").write_text(index, "utf-8")


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors, self.links = {""}, []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.anchors.update(value for name, value in attrs if name == "id")
        self.links += [value for name, value in attrs if name in ("href", "src")]


def broken_links() -> list[str]:
    """Links within the site that lead to no file, or to no place in it."""
    pages = {path.resolve(): Page(path) for path in SITE.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            is_lost = (
                target in pages and unquote(link.fragment) not in pages[target].anchors
            )
            if not link.scheme and (is_lost or not target.exists()):
                broken.append(f"{path.relative_to(SITE.resolve())}: {link.geturl()}")
    return broken


def build() -> None:
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    gather()
    sphinx = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", ROOT / "docs/site"]
    subprocess.run([*sphinx, "-d", SOURCE / ".doctrees", SOURCE, SITE], check=True)
    if broken := broken_links():
        sys.exit("\n".join(["Broken links:", *broken]))
    print(f"Built {SITE.relative_to(ROOT)}.")


if __name__ == "__main__":
    python = environment("docs")
    if Path(sys.prefix) != python.parents[1]:
        sys.exit(
            subprocess.call([python, "-m", __spec__.name, *sys.argv[1:]], cwd=ROOT)
        )
    build()
