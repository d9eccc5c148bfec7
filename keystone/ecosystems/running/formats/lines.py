"""Reading a text file of any size a line at a time."""

from collections.abc import Iterator
from pathlib import Path

from keystone.text.clean import strip_ansi

MAX_LINE_CHARACTERS = 64 * 1024


def read_lines(path: Path) -> Iterator[str]:
    """Lines without their ends or colours. The rest of an overlong line is passed over."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        whole = True
        while piece := file.readline(MAX_LINE_CHARACTERS):
            if whole:
                yield strip_ansi(piece.rstrip("\n"))
            whole = piece.endswith("\n")
