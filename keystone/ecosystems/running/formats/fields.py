"""Small readers for the fields that every format has."""

import math
import re

from keystone.text.clean import one_line
from keystone.text.patterns import regex

_FIRST_LINE = regex(r"\S.*")


def first_line(text: str) -> str:
    found = _FIRST_LINE.search(text)
    return one_line(found[0]) if found else ""


def number(text: str | None) -> float:
    """A count or a duration. What is missing or malformed is 0, since no verdict rests on it."""
    try:
        value = float((text or "").replace(",", ""))
    except ValueError:
        return 0
    return value if math.isfinite(value) and value > 0 else 0


def without_parameter(name: str) -> str:
    """`test_add` for `test_add[1-2]`, `test_add()` and `test_add(int)[1]`."""
    found = re.fullmatch(r"([\w$]+)(?:[(\[].*[)\]]|\{[\w, ]+\}.*)", name, re.S)
    return found[1] if found else name


def class_names(qualified: str) -> tuple[str, ...]:
    """`Outer` and `Inner` for `demo.Outer$Inner`. A display name stays whole."""
    if " " in qualified:
        return (qualified,)
    return tuple(filter(None, qualified.rpartition(".")[2].split("$")))
