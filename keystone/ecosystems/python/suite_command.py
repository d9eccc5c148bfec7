"""How a Python project runs its tests."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import islice

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.own_tasks import essential_words, is_plain
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.shell import is_assignment, is_literal, split_commands
from keystone.ecosystems.commands.wrappers import Words, skip_options, unwrap
from keystone.ecosystems.python import tox
from keystone.ecosystems.python.manifests import MANIFESTS, in_environment
from keystone.ecosystems.python.tools import is_installed
from keystone.text.patterns import regex

MAX_FOLDERS_SEARCHED = 500
MAX_TEST_FILES_READ = 200

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini", "pytest.toml")
_SCRIPTS = ("runtests.py", "run_tests.py", "tests/runtests.py")
_TEST_FILE = regex(r"test_.*\.py|.*_test\.py|tests\.py")
_PYTEST_STYLE = regex(
    r"^(?:(?:import|from) pytest\b|(?:async )?def test|class Test\w*(?:\(\))?:)", re.M
)
_NOT_OURS = frozenset({"node_modules", "vendor", "venv", "env", "build", "dist", "target"})
# What tox sets for its own sake, and the tests can do without.
_FOR_TOX = regex(r"PYTHON(?!PATH)|PIP_|UV_|COVERAGE|VIRTUALENV|\w*COLOR|LANG|LC_|COLUMNS")


def find(folder: Folder) -> Found | None:
    usual = _usual(folder)
    shared = next((each for each in tox.environments(folder) if not each.name), None)
    is_scripted = usual and usual.command.endswith(_SCRIPTS)
    return (shared and not is_scripted and _as_tox_does(folder, shared)) or usual


def includes(outer: Folder, inner: Folder) -> bool:
    """pytest collects all that is below it, unless it is told where to look."""
    told = outer.search(r"^testpaths\b", *_SETTINGS)
    top = re.escape(inner.path.relative_to(outer.path).parts[0])
    return not told or outer.search(rf"^testpaths\b.*(?:\n\s.*)*?\b{top}\b", *_SETTINGS) is not None


def _usual(folder: Folder) -> Found | None:
    pytest = in_environment(folder, "pytest", plainly="python -m ")
    script = folder.first(*_SCRIPTS)
    if script and not folder.search(r"^\[(?:tool[.:])?pytest", *_SETTINGS):
        return Found(in_environment(folder, f"python {script}"), f"{folder.shown(script)}:1")
    declared = folder.search(
        r"^[^#\n]*\bpytest\b", *MANIFESTS, "tox.ini", "*-requirements.txt", "requirements/*.txt"
    ) or folder.sign("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "test*/conftest.py")
    if declared:
        return Found(pytest, declared)
    files = list(islice(_test_files(folder), MAX_TEST_FILES_READ))
    if not files:
        return None
    last_resort = not folder.first(*MANIFESTS)
    if origin := folder.search("DJANGO_SETTINGS_MODULE", "manage.py"):
        return Found(in_environment(folder, "python manage.py test"), origin, last_resort)
    # unittest would pass over plain test functions without a word.
    plain = next((name for name in files if _PYTEST_STYLE.search(folder.text(name))), None)
    command = pytest if plain else in_environment(folder, _unittest(folder, files))
    origin = f"{folder.shown(plain or files[0])}:1"
    return Found(command, origin, last_resort, guessed_arguments=not plain)


def _as_tox_does(folder: Folder, shared: tox.Environment) -> Found | None:
    """None where tox only starts pytest or unittest, with no settings or paths of its own."""
    simples = (simple for line in shared.commands for simple in split_commands(line))
    test = next((x for x in simples if re.search(r"test", " ".join(x.words[:8]))), None)
    variables = [x for x in shared.variables if is_assignment(x) and is_literal(x)]
    variables = [x for x in variables if not _FOR_TOX.match(x)]
    if not test or test.words[0].endswith(":") or "install" in test.words:
        return None
    tool, *arguments = essential_words(test.words) or ("",)
    is_django = bool(re.search(r"DJANGO_SETTINGS|--ds\b|--settings", f"{variables}{test.words}"))
    if tool == "pytest" and folder.search("DJANGO_SETTINGS_MODULE", *_SETTINGS[:2], "pytest.ini"):
        return None
    paths = (x for x in arguments if folder.has(x) and not re.fullmatch(r"(?:\./)?tests?/?", x))
    is_usual = tool == "unittest" or (tool == "pytest" and not any(paths))
    if is_usual and not is_django:
        return None
    plugins = ["django"] * is_django + ["pytest_django"] * ("pytest-django" in shared.needs)
    words = ("python", "-m", tool, *arguments) if tool == "pytest" else _uncovered(test.words)
    assigned = (
        f"{name}={shlex.quote(value)}" for name, _, value in (x.partition("=") for x in variables)
    )
    line = " ".join((*assigned, in_environment(folder, shlex.join(words))))
    can_do_without = not shared.folder and is_plain(split_commands(line)[0])
    direct = line if can_do_without and all(is_installed(x, folder) for x in plugins) else ""
    return Found("tox -e py", shared.origin, direct=direct)


def _uncovered(words: Words) -> Words:
    """`coverage run --branch x.py` is `python x.py`."""
    start = words.index("run") + 1 if "coverage" in words[:3] and "run" in words else 0
    if not start or not unwrap(words):
        return words
    rest = words[words.index("-m", start) :] if "-m" in words[start:] else ()
    return ("python", *(rest or skip_options(words[start:], ("--source", "--rcfile", "--include"))))


def _test_files(folder: Folder) -> Iterator[str]:
    """Not those of another project below it, or of another checkout."""
    for path, folders, names in islice(os.walk(folder.path), MAX_FOLDERS_SEARCHED):
        ours = (name for name in folders if name[0] not in "._" and name not in _NOT_OURS)
        folders[:] = sorted(ours, key=lambda name: (not name.startswith("test"), name))
        if path != str(folder.path) and {"pyvenv.cfg", "pyproject.toml", ".git"} & set(names):
            folders.clear()
            continue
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
