"""What a Python project's manifests say about its environment."""

import re
from collections.abc import Iterator

from keystone.ecosystems.commands.folder import Folder, entries, texts

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "Pipfile")

_LISTS = ("*requirements*.txt", "*requirements*.in", "requirements/*.txt", "setup.cfg", "Pipfile")


def manager_of(folder: Folder) -> str | None:
    for place in folder.upward():
        if lock := place.first("uv.lock", "poetry.lock"):
            return lock.removesuffix(".lock")
    return None


def in_environment(folder: Folder, tool: str, plainly: str = "") -> str:
    manager = manager_of(folder)
    return f"{manager} run {tool}" if manager else plainly + tool


def asks_for(folder: Folder, package: str) -> bool:
    """Whether it is among the project's dependencies, and not only tox's or pre-commit's."""
    named = rf"{package} *(?:[<>=~!\[;#]|$)"
    listed = any(re.match(named, each) for each in _dependencies(folder.toml("pyproject.toml")))
    in_setup = folder.search(rf"""["']{package}(?:[<>=~\[ ]|["'][,\]])""", "setup.py")
    return listed or bool(in_setup or folder.search(rf"^[ \t]*{named}", *_LISTS))


def _dependencies(table: object, is_list: bool = False) -> Iterator[str]:
    yield from texts(table) if is_list else ()
    for key, value in entries(table).items():
        if key not in ("hatch", "tox"):
            yield from [key] if is_list and not isinstance(value, list) else ()  # as Poetry does
            yield from _dependencies(value, is_list or "dependenc" in key)
