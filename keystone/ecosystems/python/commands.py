"""Python, run by uv, by Poetry or plainly."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

MAX_FOLDERS_SEARCHED = 500
MAX_TEST_FILES_READ = 200

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "Pipfile")
_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.py|tests\.py")
_PYTEST_STYLE = re.compile(
    r"^(?:(?:import|from) pytest\b|(?:async )?def test|class Test\w*(?:\(\))?:)", re.M
)
_MYPY_KNOWS_ITS_FILES = re.compile(
    r"^\[(?:tool\.)?mypy\].*\n(?:(?!\[).*\n)*?(?:files|packages|modules) *=", re.M
)
_NOT_OURS = frozenset({"node_modules", "vendor", "venv", "env", "build", "dist", "target"})


def find(folder: Folder, kind: Kind) -> Found | None:
    finder = {Kind.TEST: _test, Kind.LINT: _lint, Kind.TYPECHECK: _typecheck, Kind.BUILD: _build}
    return finder[kind](folder) if kind in finder else None


def _manager(folder: Folder) -> str | None:
    for place in folder.upward():
        if lock := place.first("uv.lock", "poetry.lock"):
            return lock.removesuffix(".lock")
    return None


def _run(folder: Folder, tool: str, plainly: str = "") -> str:
    manager = _manager(folder)
    return f"{manager} run {tool}" if manager else plainly + tool


def _test(folder: Folder) -> Found | None:
    pytest = _run(folder, "pytest", plainly="python -m ")
    declared = folder.search(
        r"^[^#\n]*\bpytest\b", *_MANIFESTS, "tox.ini", "*-requirements.txt", "requirements/*.txt"
    ) or folder.sign("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "test*/conftest.py")
    if declared:
        return Found(pytest, declared)
    files = list(islice(_test_files(folder), MAX_TEST_FILES_READ))
    if not files:
        return None
    last_resort = not folder.first(*_MANIFESTS)
    if origin := folder.search("DJANGO_SETTINGS_MODULE", "manage.py"):
        return Found(_run(folder, "python manage.py test"), origin, last_resort)
    # unittest would pass over plain test functions without a word.
    plain = next((name for name in files if _PYTEST_STYLE.search(folder.text(name))), None)
    command = pytest if plain else _run(folder, _unittest(folder, files))
    return Found(command, f"{folder.shown(plain or files[0])}:1", last_resort)


def _test_files(folder: Folder) -> Iterator[str]:
    for path, folders, names in islice(os.walk(folder.path), MAX_FOLDERS_SEARCHED):
        ours = (name for name in folders if name[0] not in "._" and name not in _NOT_OURS)
        folders[:] = sorted(ours, key=lambda name: (not name.startswith("test"), name))
        if "pyvenv.cfg" in names:
            folders.clear()
        for name in sorted(filter(_TEST_FILE.fullmatch, names)):
            yield os.path.relpath(os.path.join(path, name), folder.path)


def _unittest(folder: Folder, files: list[str]) -> str:
    """Discovery enters only packages, and matches only `test*.py`, unless told otherwise."""
    command = "python -m unittest discover"
    top = os.path.commonpath(files).split("/")[0]
    if re.fullmatch(r"[\w-]+", top) and not folder.has(f"{top}/__init__.py"):
        command += f" -s {top}"
    if not all(os.path.basename(name).startswith("test") for name in files):
        command += " -p '*test*.py'"
    return command


def _lint(folder: Folder) -> Found | None:
    if origin := folder.sign("ruff.toml", ".ruff.toml") or _section(folder, r"tool\.ruff"):
        return Found(_run(folder, "ruff check --no-fix ."), origin)
    if origin := folder.sign(".flake8") or _section(folder, "flake8"):
        return Found(_run(folder, "flake8"), origin)
    return None


def _typecheck(folder: Folder) -> Found | None:
    if origin := folder.sign("mypy.ini", ".mypy.ini") or _section(folder, r"(?:tool\.)?mypy"):
        settings = folder.text(str(folder.root / origin.rpartition(":")[0]))
        if _MYPY_KNOWS_ITS_FILES.search(settings):
            return Found(_run(folder, "mypy"), origin)
        return Found(_run(folder, "mypy src" if folder.has("src") else "mypy ."), origin)
    if origin := folder.sign("pyrightconfig.json") or _section(folder, r"tool\.pyright"):
        return Found(_run(folder, "pyright"), origin)
    return None


def _section(folder: Folder, name: str) -> str | None:
    return folder.search(rf"^\[{name}[].]", *_SETTINGS)


def _build(folder: Folder) -> Found | None:
    origin = _section(folder, "build-system") or folder.sign("setup.py")
    if not origin or folder.search(r"^package(?:-mode)? *= *false", "pyproject.toml"):
        return None
    return Found(f"{_manager(folder) or 'python -m'} build", origin)
