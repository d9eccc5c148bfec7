"""What the project says outranks what we guess, part by part."""

import pytest

from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.model.commands import Kind
from keystone.store.config import load_config
from tests.support.commands import folder_with, package

PYTHON = {"pyproject.toml": "[tool.pytest.ini_options]\n", "tests/test_a.py": "def test_a(): ...\n"}
NODE = package({"test": "node --test"}) | {"a.test.js": ""}
GO = {"go.mod": "module a\n", "a_test.go": "package a\n"}
PYTEST, NPM = "python -m pytest", "CI=true npm run test"


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def workflow(*commands):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {".github/workflows/ci.yml": f"jobs:\n  test:\n    steps:\n{steps}"}


def declared(path, files, kind=Kind.TEST):
    folder_with(path, files)
    suites = resolve_suites(path, load_config(path), [Kind.TEST, Kind.TYPECHECK, Kind.E2E])
    return {x.folder: x.commands[kind].declared for x in suites if x.commands[kind].declared}


OWN_WAYS = {
    "a documented script": (
        {"AGENTS.md": "Run all the tests with `./scripts/ci.sh`.\n", "scripts/ci.sh": "true\n"},
        "./scripts/ci.sh",
    ),
    "a documented runner that we do not know": (
        {"AGENTS.md": "## Testing\n\n```sh\nbazel test //...\n```\n"},
        "bazel test //...",
    ),
    "a script for other tests than the suite": (
        {"AGENTS.md": "```sh\n./smoke/run-smoke.sh all  # All suites\n```\n"},
        PYTEST,
    ),
    "a target with settings of its own": (
        {"Makefile": "test:\n\tSHOP_MODE=test pytest shop tests\n"},
        "make test",
    ),
    "a target that only starts the usual tool": ({"Makefile": "test:\n\tpytest -q\n"}, PYTEST),
    "a target that installs first": (
        {"Makefile": "test:\n\tpip install -e .\n\tpytest shop tests\n"},
        "pytest shop tests",
    ),
    "a recipe of just": ({"justfile": "test:\n    pytest shop tests\n"}, "just test"),
    "tox with nothing of its own": (
        {"tox.ini": "[testenv]\ncommands = pytest {posargs}\n"},
        PYTEST,
    ),
    "a script for the tests": ({"pyproject.toml": "", "runtests.py": ""}, "python runtests.py"),
}


@pytest.mark.parametrize(("files", "command"), OWN_WAYS.values(), ids=OWN_WAYS)
def test_the_projects_own_way(tmp_path, files, command):
    assert declared(tmp_path, PYTHON | files) == {".": command}


@pytest.mark.parametrize(
    "files",
    [
        {"tox.ini": "[testenv:types]\ncommands = mypy shop\n"},
        {"Makefile": "check:\n\tmypy shop\n"},
        workflow("mypy shop"),
    ],
    ids=["tox", "make", "ci"],
)
def test_a_type_checker_gets_the_projects_own_paths(tmp_path, files):
    files = PYTHON | {"mypy.ini": "[mypy]\n", "shop/__init__.py": ""} | files
    assert declared(tmp_path, files, Kind.TYPECHECK) == {".": "mypy shop"}


LAYOUTS = {
    "two parts": (under("api", PYTHON) | under("web", NODE), {"api": PYTEST, "web": NPM}),
    "a part below the root": (GO | under("ui", NODE), {".": "go test ./...", "ui": NPM}),
    "an example is no part": (GO | under("examples/ui", NODE), {".": "go test ./..."}),
    "a part with no tests": (GO | under("ui", package({"start": "x"})), {".": "go test ./..."}),
}


@pytest.mark.parametrize(("files", "commands"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_part_is_tested_in_its_folder(tmp_path, files, commands):
    assert declared(tmp_path, files) == commands


def test_a_part_that_only_a_browser_tests_is_checked_too(tmp_path):
    web = package({"test": "playwright test"}, devDependencies={"@playwright/test": "1"})
    web |= {"playwright.config.ts": "", "tests/a.spec.ts": ""}
    assert list(declared(tmp_path, under("api", PYTHON) | under("web", web), Kind.E2E)) == ["web"]


@pytest.mark.parametrize(("in_ci", "command"), [("mvn verify", "mvn"), ("gradle check", "gradle")])
def test_ci_chooses_between_two_builds(tmp_path, in_ci, command):
    files = {"pom.xml": "<project/>", "build.gradle": "", "src/test/java/ATest.java": ""}
    assert declared(tmp_path, files | workflow(in_ci)) == {".": f"{command} test"}
