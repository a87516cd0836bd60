"""One self-contained HTML page, which can load nothing and run nothing."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from purenn.errors import printable

_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.3; }
h2 { font-size: 1.15rem; margin-top: 2rem; break-after: avoid; }
pre { font-size: 13px; line-height: 1.6; }
pre, figure { margin: 1rem 0; overflow-x: auto; }
figure { break-inside: avoid; }
figcaption { font-size: .9rem; }
/* On a phone, a picture or a matrix scrolls. Shrunk or wrapped, it cannot be read. */
@media (min-width: 40rem), print { svg { max-width: 100%; height: auto; } }
table { border-collapse: collapse; }
th, td { padding: .25rem .75rem .25rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid #8886; }
td + td, th { overflow-wrap: normal; }
.figures :is(th, td) + * { text-align: right; font-variant-numeric: tabular-nums; }
@media (max-width: 40rem) {
  figcaption::before { content: "A wide picture scrolls sideways. "; } }
@media print { body { margin: 0; } pre { white-space: pre-wrap; } }
"""


def page(title: str, body: str) -> str:
    """The page around a body of HTML.

    >>> "<title>a &lt; b</title>" in page("a < b", "")
    True
    """
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{as_text(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
{body}
</body>
</html>"""


def as_text(value: object) -> str:
    """Any value as text that stays text, in HTML and in SVG.

    >>> as_text("<b>")
    '&lt;b&gt;'
    """
    return escape(printable(str(value)))


def tag(name: str, text: object) -> str:
    """An element that holds this text.

    >>> tag("p", "a & b")
    '<p>a &amp; b</p>'
    """
    return f"<{name}>{as_text(text)}</{name}>"


def table(rows: Sequence[Sequence[object]], style: str = "words") -> str:
    """A table whose first row is its heading.

    >>> table([["a"]])
    '<table class="words"><tr><th>a</th></tr></table>'
    """
    lines = [
        "".join(tag("td" if i else "th", c) for c in r) for i, r in enumerate(rows)
    ]
    return f'<table class="{style}"><tr>' + "</tr>\n<tr>".join(lines) + "</tr></table>"
