"""Keeping users' text as text in Markdown."""

import re
from collections.abc import Iterable, Sequence

from keystone.text.clean import one_line
from keystone.text.patterns import regex

_MARKUP = regex(
    r"""
    # GitHub makes these a mention or an issue's link even when escaped, but not in a code span.
    (?P<live>(?: (?<![^\W_])@\w[\w./-]*(?<=\w) | \#\d+\b | \b(?i:GH)-\d+\b )+)
    | [\\`*\[\]|~$]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word it is no emphasis, and test names are full of them
    | ^[#+=>-]
    | ^(?P<number>\d+)(?P<stop>[.)])(?=\ |$)  # it would start a list
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;"})
_LONGEST_CELL = 1000


def escape(text: str) -> str:
    """One line that renders as written, in a paragraph, a list item or a table cell."""
    return _MARKUP.sub(_inert, one_line(text, _LONGEST_CELL)).translate(_ENTITIES)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return [f"| {' | '.join(cells)} |" for cells in lines]


def bullets(items: Iterable[str]) -> list[str]:
    return [f"- {escape(item)}" for item in items]


def _inert(found: re.Match[str]) -> str:
    if found["live"]:
        return f"`{found[0]}`"
    return f"{found['number']}\\{found['stop']}" if found["number"] else f"\\{found[0]}"
