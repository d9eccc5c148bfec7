"""The project's installed packages: confirming a tool, and lending them to a copy."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from keystone.ecosystems.commands.expand import first_program
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Problem
from keystone.ecosystems.commands.shell import Simple, is_literal
from keystone.ecosystems.commands.wrappers import Words, unwrap
from keystone.ecosystems.javascript.package_scripts import (
    MANIFEST,
    dependencies_in,
    nearest_package,
    script_call,
    scripts_in,
)
from keystone.model.commands import Obstacle


def undeclared_script(words: Words, folder: Folder) -> Problem | None:
    call = script_call(words)
    if not call or not call.required or call.in_workspaces:
        return None
    package = nearest_package(folder.below(call.folder))
    if call.name in scripts_in(package) or not is_literal(call.name + call.folder):
        return None
    reason = f"{package.shown(MANIFEST)} declares no `{call.name}` script"
    return Problem(Obstacle.UNDECLARED, reason, "add the script")


def missing_package(words: Words, folder: Folder, env: Mapping[str, str]) -> Problem | None:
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
    step = first_program(script, folder)
    if not step or not dependencies_in(folder) or "/" in (tool := step.simple.words[0]):
        return None
    installed = (f"node_modules/.bin/{tool}", ".pnp.cjs", ".pnp.js")
    places = (folder.path, *folder.path.parents)
    if any(os.path.exists(place / name) for place in places for name in installed):
        return None
    if tool in ("run", "node") or shutil.which(
        tool, path=env.get("PATH")
    ):  # Yarn and Bun supply those two
        return None
    return Problem(Obstacle.TOOL_MISSING, f"`{tool}` is not installed", f"run `{manager} install`")


def keep_going(simple: Simple) -> str | None:
    words = unwrap(simple.words)
    call = script_call(words)
    if call and call.manager == "pnpm" and call.in_workspaces:
        return simple.text.replace("pnpm ", "pnpm --no-bail ", 1)
    if words[0] == "turbo" and not any(word.startswith("--") for word in words):
        return f"{simple.text} --continue"
    return None


def borrow_packages(top: Path, copy: Path, *_: object) -> None:
    """Links each package. One that is a workspace of this repository links to its copy."""
    for folder in [entry[0] for entry in os.walk(copy)]:
        twin = Path(folder, "node_modules")
        installed = top / twin.relative_to(copy)
        if installed.is_dir() and (twin.is_symlink() or not twin.exists()):
            twin.unlink(missing_ok=True)
            _link_packages(installed, top, copy)


def _link_packages(folder: Path, top: Path, copy: Path) -> None:
    twin = copy / folder.relative_to(top)
    twin.mkdir()
    for entry in folder.iterdir():
        if entry.is_dir() and (entry.name.startswith("@") or entry.name == ".bin"):
            _link_packages(entry, top, copy)
        elif not entry.name.startswith((".cache", ".vite")):
            target = entry.resolve()
            is_own = target.is_relative_to(top) and "node_modules" not in target.parts
            (twin / entry.name).symlink_to(copy / target.relative_to(top) if is_own else target)
