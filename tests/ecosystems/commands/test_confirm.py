import os
import venv

import pytest

from keystone.ecosystems.commands.confirm import confirm
from keystone.model.commands import Obstacle
from tests.support.commands import folder_with, package


@pytest.fixture
def launchers(tmp_path_factory, monkeypatch):
    """Programs that are looked for on PATH but must never be started."""
    folder = tmp_path_factory.mktemp("bin")
    for name in ("uv", "npm", "make", "bundle"):
        (folder / name).write_text("#!/bin/sh\ntouch started\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.mark.parametrize(
    "command",
    [
        "true",
        "A=1 python -m pytest -q",
        "absent-tool || true",
        "source env.sh && absent-tool",
        "export PATH=bin:$PATH; absent-tool",
        "PATH=bin absent-tool",
        "$RUNNER --all",
        'cd "$HOME" && absent-tool',
        "mkdir out && cd out && ./made",
        "if absent-tool; then true; fi",
        "for a in b; do absent-tool; done",
        "run() { true; }; run",
        "npm test --workspaces",
        "npm run absent --if-present",
        "make generated",
        "uv run --with pytest pytest",
    ],
)
def test_what_cannot_be_told_is_allowed(tmp_path, launchers, command):
    files = {"Makefile": "include more.mk\n", "pyproject.toml": ""}
    assert confirm(command, folder_with(tmp_path, files)) is None


@pytest.mark.parametrize(
    ("command", "obstacle", "said"),
    [
        ("A=1 absent-tool | tee log", Obstacle.TOOL_MISSING, "`absent-tool` is not on PATH"),
        ("cd nowhere && ls", Obstacle.UNDECLARED, "no folder nowhere"),
        ("./run.sh", Obstacle.TOOL_MISSING, "chmod +x run.sh"),
        ("npm run lint", Obstacle.UNDECLARED, "no `lint` script"),
        ("CI=true npm test", Obstacle.TOOL_MISSING, "npm install"),
        ("make test", Obstacle.UNDECLARED, "no `test` target"),
        ("bundle exec rake test", Obstacle.UNDECLARED, "no Rakefile"),
        ("uv run pytest", Obstacle.TOOL_MISSING, "uv sync"),
        ("true && ruff check --fix", Obstacle.REWRITES, "`ruff check --fix` rewrites"),
    ],
)
def test_an_obstacle_is_named_and_nothing_is_started(tmp_path, launchers, command, obstacle, said):
    files = {"run.sh": "", "Makefile": "lint:\n", "pyproject.toml": ""}
    files |= package({"test": "absent-runner"}, devDependencies={"absent-runner": "1"})
    problem = confirm(command, folder_with(tmp_path, files))
    assert problem.obstacle is obstacle
    assert said in f"{problem.reason} {problem.remedy}"
    assert sorted(os.listdir(tmp_path)) == sorted(files)


def test_a_tool_must_be_in_the_projects_own_environment(tmp_path, launchers):
    venv.create(tmp_path / ".venv", symlinks=True)
    folder = folder_with(tmp_path, {"pyproject.toml": "", "build/lib/a.py": ""})
    commands = ("pytest", "python -m pytest", "uv run --frozen pytest")
    for command in (*commands, "python -m build", "mypy .", "uv run mypy"):
        assert "is not installed in the project's Python" in confirm(command, folder).reason
    (next(tmp_path.glob(".venv/lib/*/site-packages")) / "pytest.py").write_text("1 / 0")
    assert [confirm(command, folder) for command in commands] == [None] * 3
