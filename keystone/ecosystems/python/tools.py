"""Confirming that a Python tool is in the project's environment, without creating one."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Problem
from keystone.ecosystems.commands.wrappers import Words, program_name, unwrap
from keystone.ecosystems.running.environment import project_env
from keystone.model.commands import Obstacle
from keystone.text.patterns import regex

PROBE_SECONDS = 20

_MODULES = frozenset({"pytest", "build", "mypy", "ruff", "flake8", "pyright", "tox", "nox"})
# These need the project's packages, so a copy from further on PATH would fail a healthy project.
_IMPORTERS = ("pytest", "mypy")
# A folder named `build` would be found too, as a namespace package, but with no origin.
_PROBE = (
    "import sys, importlib.util as u; spec = u.find_spec(sys.argv[1]); "
    "sys.exit(0 if spec and spec.origin else 3)"
)
_NOT_FOUND = 3
_OTHER_ENVIRONMENT = regex(r"--(?:with|isolated|no-project|project|directory|active|script)")


def missing_python_tool(words: Words, folder: Folder, env: Mapping[str, str]) -> Problem | None:
    program, tool = program_name(words[0]), unwrap(words)[0]
    if program == "python" and words[1:3] == ("-m", tool):
        python = words[0] if "/" in words[0] else shutil.which(words[0], path=env.get("PATH"))
        return _missing(tool, python, folder, env, f"run `{words[0]} -m pip install {tool}`")
    if words[0] in _IMPORTERS and (active := env.get("VIRTUAL_ENV")):
        return _missing(tool, f"{active}/bin/python", folder, env, f"install {tool} there")
    if words[:2] == ("poetry", "run"):
        return _managed(tool, _poetry_python(folder, env), folder, env, "run `poetry install`")
    in_project = folder.has("pyproject.toml") and not any(map(_OTHER_ENVIRONMENT.match, words))
    if words[:2] == ("uv", "run") and in_project:
        remedy = "run `uv sync`, with the extra or group that has the tool"
        return _managed(tool, _uv_python(folder, env), folder, env, remedy)
    return None


def is_installed(module: str, folder: Folder) -> bool:
    env = project_env(folder.path, folder.root)
    python = shutil.which("python", path=env.get("PATH"))
    done = _ask((python, "-c", _PROBE, module), folder, env) if python else None
    return done is not None and done.returncode == 0


def _managed(
    tool: str, python: str | None, folder: Folder, env: Mapping[str, str], remedy: str
) -> Problem | None:
    """uv and Poetry would create an environment, or quietly start a global pytest."""
    if not python:
        return Problem(Obstacle.TOOL_MISSING, "the project has no virtualenv yet", remedy)
    if tool not in _IMPORTERS and shutil.which(tool, path=env.get("PATH")):
        return None
    return _missing(tool, python, folder, env, remedy)


def _missing(
    module: str, python: str | None, folder: Folder, env: Mapping[str, str], remedy: str
) -> Problem | None:
    if python and module in _MODULES and not _lies_beside(folder.path / python, module):
        done = _ask((python, "-c", _PROBE, module), folder, env)
        if done and done.returncode == _NOT_FOUND:
            reason = f"`{module}` is not installed in the project's Python"
            return Problem(Obstacle.TOOL_MISSING, reason, remedy)
    return None


def _lies_beside(python: Path, module: str) -> bool:
    """The usual case, which needs no Python to be started."""
    home = python.parent.parent
    found = home.glob(f"lib/python*/site-packages/{module}/__init__.py")
    return (home / "pyvenv.cfg").exists() and any(found)


def _uv_python(folder: Folder, env: Mapping[str, str]) -> str | None:
    name = f"{env.get('UV_PROJECT_ENVIRONMENT') or '.venv'}/bin/python"
    return next((str(place.path / name) for place in folder.upward() if place.has(name)), None)


def _poetry_python(folder: Folder, env: Mapping[str, str]) -> str | None:
    if active := env.get("VIRTUAL_ENV"):  # Poetry would use it too, and is slow to ask
        return os.path.join(active, "bin", "python")
    done = _ask(("poetry", "env", "info", "--executable"), folder, env)
    return done.stdout.strip() if done and os.path.exists(done.stdout.strip()) else None


def _ask(
    argv: Words, folder: Folder, env: Mapping[str, str]
) -> "subprocess.CompletedProcess[str] | None":
    try:
        return subprocess.run(
            argv,
            cwd=folder.path,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
