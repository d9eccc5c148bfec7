"""Reading `state.json`.

It is read with `json`, not orjson: that starts faster, and keeps integers of any size.
"""

import json
import math

from keystone.errors import KeystoneError
from keystone.store import layout
from keystone.store.layout import Root
from keystone.text.files import read_text

FORMAT_VERSION = "1.0.0"
MAX_DEPTH = 64

Values = dict[str, object]

MISSING = object()
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_FIX = "Fix the file by hand, or move it away and run `keystone init`. It was left as it is."


def read_values(root: Root) -> Values:
    require_state(root)
    text = read_text(f"{root}/{layout.STATE}", layout.STATE)
    try:
        values = parse_json(text)
    except json.JSONDecodeError as error:
        cause = f"{layout.STATE}:{error.lineno}: damaged JSON: {error.msg} column {error.colno}."
        raise KeystoneError(cause, _FIX) from error
    except ValueError as error:
        raise KeystoneError(f"{layout.STATE}: {error}.", _FIX) from error
    if not isinstance(values, dict):
        raise KeystoneError(f"{layout.STATE} does not hold a JSON object.", _FIX)
    if is_newer(values.get("version")):
        cause = f"{layout.STATE} has format {values['version']}, which is newer than this Keystone."
        raise KeystoneError(cause, "Upgrade Keystone. The file was left as it is.")
    return values


def require_state(root: Root) -> None:
    if not layout.has_state(root):
        cause = f"There is no {layout.STATE} in {root}."
        raise KeystoneError(cause, "Run `keystone init` (or `keystone state init`) first.")


def is_newer(version: object) -> bool:
    major = str(version).lstrip("v").partition(".")[0]
    return major.isdecimal() and float(major) > 1


def lookup(values: Values, key: str) -> object:
    """The value at a dotted key, or `MISSING`."""
    found: object = values
    for part in key.split("."):
        if isinstance(found, dict) and part in found:
            found = found[part]
        elif isinstance(found, list) and part.isdecimal() and float(part) < len(found):
            found = found[int(part)]
        else:
            return MISSING
    return found


def parse_json(text: str) -> object:
    """Raises ValueError for anything that could not be written back as it was."""
    try:
        value = json.loads(
            text, object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite
        )
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    check_depth(value)
    return value


def check_depth(value: object, room: int = MAX_DEPTH) -> None:
    if isinstance(value, dict | list):
        if not room:
            raise ValueError(_TOO_DEEP)
        for child in value.values() if isinstance(value, dict) else value:
            check_depth(child, room - 1)


def to_json(value: object) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()  # a lone surrogate stays an escape


def _unique(pairs: list[tuple[str, object]]) -> Values:
    values: Values = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"the key {key!r} occurs twice")
        values[key] = value
    return values


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number
