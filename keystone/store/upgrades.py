"""How each stored format becomes the next, and how a rewrite keeps what a later release added."""

from collections.abc import Callable
from typing import Any

Fields = dict[str, Any]

# By the record's class name and the version to upgrade from. A new field with a default needs
# no entry. Every format is still at version 1.
UPGRADES: dict[tuple[str, int], Callable[[Fields], Fields]] = {}


def upgraded(fields: Fields, name: str, current: int) -> Fields:
    """Raises `ValueError` for a version that never existed."""
    for version in range(fields["version"], current):
        if (name, version) not in UPGRADES:
            raise ValueError(f"there is no format {version}")
        fields = UPGRADES[name, version](fields) | {"version": version + 1}
    return fields


def with_unknown_fields(new: Any, stored: Any, known: Any) -> Any:
    """`new`, with the fields of `stored` that were lost when we read it as `known`."""
    if stored == known:
        return new
    if isinstance(new, dict) and isinstance(stored, dict) and isinstance(known, dict):
        if new.get("id") != known.get("id"):  # another record has taken its place
            return new
        unknown = {key: value for key, value in stored.items() if key not in known}
        return unknown | {
            key: with_unknown_fields(value, stored.get(key), known.get(key))
            for key, value in new.items()
        }
    if isinstance(new, list) and isinstance(stored, list) and isinstance(known, list):
        unchanged = {repr(read): item for read, item in zip(known, stored, strict=False)}
        return [with_unknown_fields(item, unchanged.get(repr(item), item), item) for item in new]
    return new
