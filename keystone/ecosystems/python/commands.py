"""Python, run by uv, by Poetry or plainly."""

import re

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.python import suite_command
from keystone.ecosystems.python.manifests import asks_for, in_environment, manager_of
from keystone.model.commands import Kind
from keystone.text.patterns import regex

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_MYPY_KNOWS_ITS_FILES = regex(
    r"^\[(?:tool\.)?mypy\].*\n(?:(?!\[).*\n)*?(?:files|packages|modules) *=", re.M
)


def find(folder: Folder, kind: Kind) -> Found | None:
    finders = {Kind.LINT: _lint, Kind.TYPECHECK: _typecheck, Kind.BUILD: _build}
    finders[Kind.TEST] = suite_command.find
    return finders[kind](folder) if kind in finders else None


def _lint(folder: Folder) -> Found | None:
    if origin := folder.sign("ruff.toml", ".ruff.toml") or _section(folder, r"tool\.ruff"):
        return _tool(folder, "ruff check --no-fix .", origin)
    if origin := folder.sign(".flake8") or _section(folder, "flake8"):
        return _tool(folder, "flake8", origin)
    return None


def _typecheck(folder: Folder) -> Found | None:
    if origin := folder.sign("mypy.ini", ".mypy.ini") or _section(folder, r"(?:tool\.)?mypy"):
        settings = folder.text(str(folder.root / origin.rpartition(":")[0]))
        paths = " src" if folder.has("src") else " ."
        return _tool(folder, "mypy" + paths * (not _MYPY_KNOWS_ITS_FILES.search(settings)), origin)
    if origin := folder.sign("pyrightconfig.json") or _section(folder, r"tool\.pyright"):
        return _tool(folder, "pyright", origin)
    return None


def _tool(folder: Folder, line: str, origin: str) -> Found:
    """Settings alone do not ask for a tool: they may be for pre-commit, or for an editor."""
    is_asked = any(asks_for(place, line.split()[0]) for place in folder.upward())
    command = in_environment(folder, line)
    return Found(command, origin, guessed_arguments=True, optional=not is_asked)


def _section(folder: Folder, name: str) -> str | None:
    return folder.search(rf"^\[{name}[].]", *_SETTINGS)


def _build(folder: Folder) -> Found | None:
    origin = _section(folder, "build-system") or folder.sign("setup.py")
    if not origin or folder.search(r"^package(?:-mode)? *= *false", "pyproject.toml"):
        return None
    command = f"{manager_of(folder) or 'python -m'} build"
    return Found(command, origin, optional=not asks_for(folder, "build"))
