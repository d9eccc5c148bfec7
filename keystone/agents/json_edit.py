"""Adding, replacing or removing a value in JSON text, and leaving every other character as it is.

The text must be valid. A path is the keys and indexes that lead to a value.
"""

import json
import re

from msgspec import Struct

from keystone.text.patterns import regex

JsonPath = tuple[str | int, ...]

_BETWEEN = regex(r"[\ufeff\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(Struct, frozen=True):
    key: str | int
    start: int  # of its key, if it has one
    value: int
    end: int


def append(text: str, path: JsonPath, value: object, key: str | None = None) -> str:
    """Adds to the array at `path`, or under `key` to the object there, in the text's own style."""
    opening = _find(text, path)
    items, closing = _items(text, opening)
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r"\n([ \t]+)\S", text)
    unit = indented[1] if indented else "  "
    if items:
        before = text[: items[-1].start]
        head, tail = text[: items[-1].end] + ",", text[items[-1].end :]
        margin = _margin(text, len(before)) if "\n" in before[len(before.rstrip()) :] else None
    else:
        outer = _margin(text, opening)
        head, tail, margin = text[: opening + 1], newline + outer + text[closing:], outer + unit
    label = "" if key is None else f"{json.dumps(key)}: "
    if margin is None:
        return f"{head} {label}{json.dumps(value)}{tail}"
    lines = f"\n{label}{json.dumps(value, indent=unit)}"
    return head + lines.replace("\n", newline + margin) + tail


def replace(text: str, path: JsonPath, value: object) -> str:
    items, _ = _items(text, _find(text, path[:-1]))
    item = items[_position(items, path[-1])]
    return text[: item.value] + json.dumps(value) + text[item.end :]


def remove(text: str, path: JsonPath) -> str:
    opening = _find(text, path[:-1])
    items, closing = _items(text, opening)
    at = _position(items, path[-1])
    if len(items) == 1:
        return text[: opening + 1] + text[closing:]
    if at == 0:
        return text[: items[0].start] + text[items[1].start :]
    return text[: items[at - 1].end] + text[items[at].end :]


def _find(text: str, path: JsonPath) -> int:
    at = _skip(text, 0)
    for key in path:
        items, _ = _items(text, at)
        at = items[_position(items, key)].value
    return at


def _position(items: list[_Item], key: str | int) -> int:
    """Of a key that occurs twice, readers take the last."""
    return max(at for at, item in enumerate(items) if item.key == key)


def _items(text: str, opening: int) -> tuple[list[_Item], int]:
    """Those of the object or array that opens here, and where it closes."""
    items: list[_Item] = []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, value = len(items), start
        if text[opening] == "{":
            key, after = _DECODER.raw_decode(text, start)
            value = _skip(text, after)
        items.append(_Item(key, start, value, _DECODER.raw_decode(text, value)[1]))
        start = _skip(text, items[-1].end)
    return items, start


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    assert between
    return between.end()


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
