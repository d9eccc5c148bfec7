"""Confirming that a Python tool is in the project's environment, without creating one."""

import os
import shutil
import subprocess
from collections.abc import Mapping

from keystone.model.commands import Obstacle
from keystone.stacks.folder import Folder
from keystone.stacks.protocol import Problem
from keystone.stacks.wrappers import Words, program_name, unwrap

PROBE_SECONDS = 20

_MODULES = frozenset({"pytest", "build", "mypy", "ruff", "flake8", "pyright", "tox", "nox"})
# A folder named `build` would be found too, as a namespace package, but with no origin.
_PROBE = (
    "import sys, importlib.util as u; spec = u.find_spec(sys.argv[1]); "
    "sys.exit(0 if spec and spec.origin else 3)"
)
_NOT_FOUND = 3
_PLAIN_UV_OPTIONS = ("--frozen", "--locked", "--no-sync", "--all-extras", "--all-groups", "--dev")


def missing_python_tool(words: Words, folder: Folder, env: Mapping[str, str]) -> Problem | None:
    program, tool = program_name(words[0]), unwrap(words)[0]
    if program == "python" and words[1:3] == ("-m", tool):
        python = words[0] if "/" in words[0] else shutil.which(words[0], path=env.get("PATH"))
        return _missing(tool, python, folder, env, f"run `{words[0]} -m pip install {tool}`")
    if words[1:2] != ("run",):
        return None
    # Both managers would create an environment, or quietly start a global tool.
    options = (word for word in words[2:3] if word.startswith("-"))
    if program == "uv" and all(option in _PLAIN_UV_OPTIONS for option in options):
        python, remedy = _uv_python(folder, env), "run `uv sync --all-extras --all-groups`"
        if not folder.first("pyproject.toml") or "--with" in words:
            return None
    elif program == "poetry":
        python, remedy = _poetry_python(folder, env), "run `poetry install`"
    else:
        return None
    if not python:
        return Problem(Obstacle.TOOL_MISSING, "the project has no virtualenv yet", remedy)
    return _missing(tool, python, folder, env, remedy) if tool == "pytest" else None


def _missing(
    module: str, python: str | None, folder: Folder, env: Mapping[str, str], remedy: str
) -> Problem | None:
    if python and module in _MODULES:
        done = _ask((python, "-c", _PROBE, module), folder, env)
        if done and done.returncode == _NOT_FOUND:
            reason = f"`{module}` is not installed in the project's Python"
            return Problem(Obstacle.TOOL_MISSING, reason, remedy)
    return None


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
