"""Whether a command can run, as far as that can be told without running it.

Only the first program is judged: it may install the next one, or change its PATH.
"""

import os
import re
import shutil
from collections.abc import Mapping

from keystone.ecosystems.commands.expand import Step, steps_of
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call, read_makefile
from keystone.ecosystems.commands.protocol import Problem
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.shell import is_literal
from keystone.ecosystems.commands.wrappers import Words
from keystone.ecosystems.javascript.package_scripts import (
    MANIFEST,
    dependencies_in,
    nearest_package,
    script_call,
    scripts_in,
)
from keystone.ecosystems.python.tools import missing_python_tool
from keystone.ecosystems.running.environment import project_env
from keystone.model.commands import Obstacle
from keystone.text.clean import one_line

_SHELL_WORD = re.compile(
    r"[.:]|alias|builtin|case|cd|command|declare|echo|eval|exec|exit|export|false|for|function"
    r"|hash|kill|let|local|popd|printf|pushd|pwd|read|readonly|select|set|shift|shopt|source|test"
    r"|time|trap|true|type|typeset|ulimit|umask|unset|wait"
)
_FROM_YARN_OR_BUN = ("run", "node")
_SEARCH_PATHS = ("PATH=", "PYTHONPATH=", "VIRTUAL_ENV=", "UV_", "POETRY_", "PYENV_")


def confirm(command: str, folder: Folder) -> Problem | None:
    if part := rewriting_part(command, folder):
        return Problem(Obstacle.REWRITES, f"`{one_line(part, 80)}` rewrites files")
    step = _first_program(command, folder)
    if not step:
        return None
    if not os.path.isdir(step.folder.path):
        return Problem(Obstacle.UNDECLARED, f"there is no folder {step.folder.shown('.')}")
    words, env = step.simple.words, project_env(folder.path, folder.root)
    return (
        undeclared(words, step.folder)
        or _missing_program(words[0], step.folder, env)
        or _missing_package(words, step.folder, env)
        or _missing_rakefile(words, step.folder)
        or missing_python_tool(words, step.folder, env)
    )


def undeclared(words: Words, folder: Folder) -> Problem | None:
    """A call of a package script or a Make target that is not there."""
    return _undeclared_script(words, folder) or _undeclared_target(words, folder)


def _first_program(command: str, folder: Folder) -> Step | None:
    """The first step, if the command cannot succeed without it and it is plain to read."""
    step = next(steps_of(command, folder), None)
    if not step or not step.simple.words or "||" in command or step.simple.then == "(":
        return None
    program = step.simple.words[0]
    elsewhere = any(variable.startswith(_SEARCH_PATHS) for variable in step.simple.variables)
    conditional = command.lstrip().startswith(("if ", "while ", "until ", "! "))
    unclear = elsewhere or conditional or _SHELL_WORD.fullmatch(program) or not is_literal(program)
    return None if unclear else step


def _missing_program(program: str, folder: Folder, env: Mapping[str, str]) -> Problem | None:
    if "/" not in program:
        if shutil.which(program, path=env.get("PATH")):
            return None
        return Problem(Obstacle.TOOL_MISSING, f"`{program}` is not on PATH", f"install {program}")
    if not folder.has(program):
        return Problem(Obstacle.TOOL_MISSING, f"{program} does not exist")
    if not os.access(folder.path / program, os.X_OK):
        remedy = f"run `chmod +x {folder.shown(program)}`"
        return Problem(Obstacle.TOOL_MISSING, f"{program} is not executable", remedy)
    return None


def _undeclared_script(words: Words, folder: Folder) -> Problem | None:
    call = script_call(words)
    if not call or not call.required or call.in_workspaces:
        return None
    package = nearest_package(folder.below(call.folder))
    if call.name in scripts_in(package) or not is_literal(call.name + call.folder):
        return None
    reason = f"{package.shown(MANIFEST)} declares no `{call.name}` script"
    return Problem(Obstacle.UNDECLARED, reason, "add the script")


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


def _missing_package(words: Words, folder: Folder, env: Mapping[str, str]) -> Problem | None:
    """A script whose tool is a dependency that nobody has installed yet."""
    call = script_call(words)
    if words[:2] in (("npx", "--no-install"), ("pnpm", "exec")):
        manager, script = words[0].replace("npx", "npm"), " ".join(words[2:3])
    elif call and not call.in_workspaces:
        folder = nearest_package(folder.below(call.folder))
        scripts = scripts_in(folder)
        manager, script = call.manager, scripts.get(f"pre{call.name}", scripts.get(call.name, ""))
    else:
        return None
    step = _first_program(script, folder)
    if not step or not dependencies_in(folder) or "/" in (tool := step.simple.words[0]):
        return None
    installed = (f"node_modules/.bin/{tool}", ".pnp.cjs", ".pnp.js")
    places = (folder.path, *folder.path.parents)
    if any(os.path.exists(place / name) for place in places for name in installed):
        return None
    if tool in _FROM_YARN_OR_BUN or shutil.which(tool, path=env.get("PATH")):
        return None
    return Problem(Obstacle.TOOL_MISSING, f"`{tool}` is not installed", f"run `{manager} install`")


def _missing_rakefile(words: Words, folder: Folder) -> Problem | None:
    """Listing the tasks with `rake -T` would load the whole application, so we only read."""
    if words != ("bundle", "exec", "rake", "test"):
        return None
    if folder.search(r"(?i)test|load_tasks|Hoe", "Rakefile*", "rakefile*", "rakelib/*.rake"):
        return None
    return Problem(Obstacle.UNDECLARED, "no Rakefile defines a `test` task", "add a Rake::TestTask")
