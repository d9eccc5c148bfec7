"""The shell of every HTML page: one file that loads nothing, and runs no script but its own."""

import hashlib
import html
from base64 import b64encode
from collections.abc import Iterable, Sequence
from importlib.resources import files

from keystone.text.clean import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def html_page(title: str, body: str, style: str = "", script: str = "") -> str:
    """`title` is text. `body` is markup, and `style` is CSS that follows `page.css`."""
    shared = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    allowed = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"{_POLICY}; script-src 'sha256-{allowed}'" if script else _POLICY
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{html_text(title)}</title>
<style>
{shared}{style}</style>
</head>
<body>
<main>
{body}
</main>{script and f"<script>{script}</script>"}
</body>
</html>
"""


def html_text(text: str) -> str:
    """Users' text, safe in an element or a quoted attribute."""
    return html.escape(printable(text))


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of text."""
    head = "".join(f'<th scope="col">{html_text(cell)}</th>' for cell in header)
    body = "\n".join(
        f"<tr>{''.join(f'<td>{html_text(cell)}</td>' for cell in row)}</tr>" for row in rows
    )
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>"
