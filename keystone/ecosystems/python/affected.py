"""pytest and unittest: the test files that import a changed module, however indirectly."""

import os
import re
import shlex
from collections.abc import Collection, Mapping
from posixpath import basename

from keystone.ecosystems.affected.protocol import DoubtError, Selection, Target
from keystone.ecosystems.affected.search import text_of
from keystone.ecosystems.python.imports import ImportGraph, module_parts
from keystone.ecosystems.sources.read import is_test_file
from keystone.text.patterns import regex

MAX_OPTIONS_BYTES = 100_000  # Linux allows 128 KiB for one variable

_SETTINGS = ("pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")
_TEST_NAME = regex(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$")
_DEFINES_TESTS = regex(r"^\s*(?:async +)?def test|^class \w+\(.*TestCase", re.M)
_STARTS_PROGRAMS = regex(
    r"^\s*(?:import|from) .*\b(?:subprocess|pexpect|sh)\b|\bos\.(?:system|popen|exec|spawn)"
    r"|create_subprocess_|\b(?:pytester|script_runner)\b",
    re.M,
)
_NOT_A_PACKAGE = regex(r"(?:docs?|examples?|benchmarks?|scripts|tools)/|[^/]*$")


def select(target: Target) -> Selection | None:
    target.require_suffix(".py")
    root = target.folder.root
    settings = "\n".join((*target.words, *map(target.step.folder.text, (*_SETTINGS, "setup.py"))))
    sources = {path: text_of(root, path) for path in target.files if path.endswith(".py")}
    graph = ImportGraph(sources)
    for path in target.changed:
        _check_module(path, graph, settings)
    tests = _test_files(sources, with_examples="doctest" in settings)
    reached = graph.reaching(target.changed)
    if not all(map(_TEST_NAME.search, target.changed)):
        reached = _with_hidden_users(graph, sources, reached, tests)
    _check_plugins(reached, graph, settings)
    if "DJANGO_SETTINGS_MODULE" in settings or target.step.folder.has("manage.py"):
        return None  # Django finds an app's modules by convention, not by import
    if not tests & reached:
        return Selection(None)
    if target.words[0] == "unittest":
        return _for_unittest(target, tests & reached)
    options = ["--no-cov"] * ("--cov" in settings)  # a threshold is meant for the whole suite
    options += _leaving_out(target, tests - reached, sources)
    text = f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(options)}"
    if tests <= reached or len(os.fsencode(text)) > MAX_OPTIONS_BYTES:
        return None
    return Selection(target.command, {"PYTEST_ADDOPTS": text})


def _check_module(path: str, graph: ImportGraph, settings: str) -> None:
    if basename(path) in ("conftest.py", "sitecustomize.py"):
        raise DoubtError(f"{path} applies to tests that do not import it")
    graph.references(path)  # one that does not parse is a doubt, even if nothing imports it
    if is_test_file(path):
        return
    if any(re.search(rf"=\s*[\"']?{re.escape(name)}:\w", settings) for name in graph.names(path)):
        raise DoubtError(f"{path} is an entry point")
    for user in graph.users(path, {path}, by_import=True):
        is_product = not is_test_file(user) and not _NOT_A_PACKAGE.match(user)
        is_script = graph.package(path) and not graph.package(user)
        if is_product and not is_script and _package(user, graph) != _package(path, graph):
            raise DoubtError(f"{path} has consumers in other packages, such as {user}")


def _package(path: str, graph: ImportGraph) -> str:
    """A folder without `__init__.py` may be a package too."""
    folders = path.removeprefix("src/").split("/")[:-1]
    return graph.package(path) or "".join(folders[:1])


def _test_files(sources: Mapping[str, str], with_examples: bool) -> set[str]:
    return {
        path
        for path, text in sources.items()
        if _TEST_NAME.search(path)
        or _DEFINES_TESTS.search(text)
        or (with_examples and ">>>" in text)
    }


def _with_hidden_users(
    graph: ImportGraph, sources: Mapping[str, str], reached: set[str], tests: set[str]
) -> set[str]:
    """A test that starts a program may run any module, so it is always affected."""
    starters = (p for p in sources if is_test_file(p) and _STARTS_PROGRAMS.search(sources[p]))
    reached = reached | graph.reaching(set(starters) - reached)
    for path in graph.computing_imports():
        if path not in reached and graph.reaching([path]) & (tests - reached):
            raise DoubtError(f"{path} imports modules by computed names")
    return reached


def _check_plugins(reached: Collection[str], graph: ImportGraph, settings: str) -> None:
    """pytest loads these before every test."""
    declared = " ".join(re.findall(r"pytest11.*\n?.*|(?<![\w-])-p\W+[\w.]+", settings))
    plugins = set(re.findall(r"[\w.]+", declared))
    for path in sorted(reached) if plugins else ():
        if graph.names(path) & plugins:
            raise DoubtError(f"the change reaches {path}, which is a pytest plugin")


def _leaving_out(target: Target, unaffected: set[str], sources: Mapping[str, str]) -> list[str]:
    """Leaving files out, unlike naming them, keeps the command's choice and works behind make."""
    paths = [target.folder.root / path for path in sorted(unaffected)]
    options = [f"--ignore={path}" for path in paths]
    if any("def pytest_ignore_collect" in text for text in sources.values()):  # it beats --ignore
        ids = (os.path.relpath(path, target.step.folder.path) for path in paths)
        wanted = sources.keys() - unaffected
        options += [f"--deselect={x}::" for x in ids if not any(p.endswith(x) for p in wanted)]
    return options


def _for_unittest(target: Target, affected: set[str]) -> Selection | None:
    if any(word.startswith("-k") for word in target.words):
        return None  # more patterns would widen its choice
    patterns = sorted({f"-k*{module_parts(path)[-1]}.*" for path in affected})
    command = target.with_arguments(patterns)
    return Selection(command) if command else None
