"""Taking this machine's paths out of text that is about to leave it."""

import os
import re
import tempfile
from collections.abc import Callable
from functools import cache

ELSEWHERE = "…"

_START = r"(?:(?<![\w.~…-])|(?<=\s-\w))"  # not the middle of a path, though `-I/usr` counts
_PART = r"[\w.@+~%=-]+"


def path_hider(root: str) -> Callable[[str], str]:
    """Paths in the project become relative, and of any other only the last name is kept.

    `/api/users` in a test's name is no path, so one must begin with two parts that exist here.
    """
    project = _spellings(root)
    private = _spellings(os.path.expanduser("~")) | _spellings(tempfile.gettempdir())
    folders = "|".join(map(re.escape, sorted(project | private, key=len, reverse=True)))
    pattern = re.compile(rf"{_START}(?:({folders})(?![\w-]|\.\w)|/{_PART}/{_PART})((?:/{_PART})*)")
    exists = cache(os.path.lexists)

    def hidden(found: re.Match[str]) -> str:
        folder, below = found.groups()
        if folder in project:
            return below.removeprefix("/") or "."
        if not folder and not exists(found[0].removesuffix(below)):
            return found[0]
        return f"{ELSEWHERE}/{below.rpartition('/')[2]}" if below else ELSEWHERE

    return lambda text: pattern.sub(hidden, text) if "/" in text else text


def _spellings(folder: str) -> set[str]:
    return {os.path.normpath(folder), os.path.realpath(folder)} - {"/"}
