"""Keeping users' text as text in Markdown."""

import re
from collections.abc import Iterable, Sequence

from keystone.text.clean import one_line

# An underscore inside a word is no emphasis, and test names are full of them.
_SPECIAL = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LONGEST_CELL = 1000


def escape(text: str) -> str:
    """One line that renders as written, in a paragraph, a list item or a table cell."""
    line = _SPECIAL.sub(lambda found: "\\" + found[0], one_line(text, _LONGEST_CELL))
    return line.translate(_ENTITIES)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return [f"| {' | '.join(cells)} |" for cells in lines]


def bullets(items: Iterable[str]) -> list[str]:
    return [f"- {escape(item)}" for item in items]
