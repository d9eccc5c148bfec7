"""Whether a command can run, as far as that can be told without running it.

Only the first program is judged: it may install the next one, or change its PATH.
"""

import os
import shutil
from collections.abc import Mapping

from keystone.ecosystems.commands.expand import does_work, expand, first_program
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call, read_makefile
from keystone.ecosystems.commands.protocol import Problem
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.shell import is_literal
from keystone.ecosystems.commands.wrappers import Words, commands_of
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.environment import project_env
from keystone.model.commands import Obstacle
from keystone.text.clean import one_line

_INSTALL_LINES = {
    "just": "pipx install rust-just",
    "task": "go install github.com/go-task/task/v3/cmd/task@latest",
    "bazel": "npm install -g @bazel/bazelisk",
    **{name: line for x in ECOSYSTEMS for name, line in x.commands.install_lines.items()},
}


def confirm(command: str, folder: Folder) -> Problem | None:
    if part := rewriting_part(command, folder):
        return Problem(Obstacle.REWRITES, f"`{one_line(part, 80)}` rewrites files")
    return _cannot_start(command, folder) or _in_recipe(command, folder)


def _in_recipe(command: str, folder: Folder) -> Problem | None:
    """The tool that a Make target starts with, unless the Makefile says where to find tools."""
    first = first_program(command, folder)
    call = first and make_call(first.simple.words)
    makefile = read_makefile(first.folder.below(call.folder), call.file) if first and call else None
    if not makefile or makefile.open_ended or {"PATH", "SHELL"} & set(makefile.variables):
        return None
    step = next(filter(does_work, expand(command, folder)), None)
    if (
        not step
        or step.simple.in_logic
        or step.simple.then == "||"
        or "/" in "".join(step.simple.words[:1])
    ):
        return None
    problem = _cannot_start(step.simple.text, step.folder)
    return problem if problem and problem.obstacle is Obstacle.TOOL_MISSING else None


def _cannot_start(command: str, folder: Folder) -> Problem | None:
    step = first_program(command, folder)
    if not step:
        return None
    if not os.path.isdir(step.folder.path):
        return Problem(Obstacle.UNDECLARED, f"there is no folder {step.folder.shown('.')}")
    words, env = step.simple.words, project_env(folder.path, folder.root)
    return (
        undeclared(words, step.folder)
        or _missing_program(words[0], step.folder, env)
        or next(
            filter(None, (x.confirm(words, step.folder, env) for x in commands_of(words))), None
        )
    )


def undeclared(words: Words, folder: Folder) -> Problem | None:
    """A call of a package script or a Make target that is not there."""
    scripts = (each.undeclared(words, folder) for each in commands_of(words))
    return next(filter(None, scripts), None) or _undeclared_target(words, folder)


def _missing_program(program: str, folder: Folder, env: Mapping[str, str]) -> Problem | None:
    if "/" not in program:
        if shutil.which(program, path=env.get("PATH")):
            return None
        line = _INSTALL_LINES.get(program)
        remedy = f"run `{line}`" if line else f"install {program}"
        return Problem(Obstacle.TOOL_MISSING, f"`{program}` is not on PATH", remedy)
    if not folder.has(program):
        return Problem(Obstacle.TOOL_MISSING, f"{program} does not exist")
    if not os.access(folder.path / program, os.X_OK):
        remedy = f"run `chmod +x {folder.shown(program)}`"
        return Problem(Obstacle.TOOL_MISSING, f"{program} is not executable", remedy)
    return None


def _undeclared_target(words: Words, folder: Folder) -> Problem | None:
    call = make_call(words)
    if not call or not all(map(is_literal, words)):
        return None
    folder = folder.below(call.folder)
    makefile = read_makefile(folder, call.file)
    if not makefile:
        return Problem(Obstacle.UNDECLARED, f"there is no {folder.shown(call.file or 'Makefile')}")
    for name in () if makefile.open_ended else call.targets:
        if name not in makefile.targets and not folder.first(f"{name}.*"):  # a built-in rule
            return Problem(Obstacle.UNDECLARED, f"the Makefile has no `{name}` target", "add it")
    return None
