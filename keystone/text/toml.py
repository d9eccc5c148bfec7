"""Parsing TOML from a file that we did not write."""

import tomllib
from typing import Any

from keystone.text.patterns import regex

MAX_KEY_PARTS = 64  # `tomllib` needs memory by the square of this: gigabytes for a 60 KB key

_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_LONG_KEY = regex(rf"(?:\.[ \t]*{_PART}[ \t]*){{{MAX_KEY_PARTS}}}")


def load_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, in the words of `tomllib`, or RecursionError."""
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise ValueError(f"a key has more than {MAX_KEY_PARTS} parts (at line {line}, column 1)")
    return tomllib.loads(text)
