"""Splitting a lint command into its linters: old debt in one stops a chain before the next."""

import re
import shlex

from msgspec import Struct

from keystone.ecosystems.commands.expand import expand, shell_script
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import Simple
from keystone.ecosystems.registry import ECOSYSTEMS, names

_CHECKS_NOTHING = ("echo", "printf", "set", "true", ":", "mkdir")
_PREPARES = ("export", "source", ".", "unset")
_STEERS = ("cd", "pushd", "exit")


class Part(Struct, frozen=True):
    command: str
    folder: str  # from the project root
    keeps_going: bool = False  # it was told not to stop at the first package with a problem


def split_linters(command: str, folder: Folder) -> list[Part] | None:
    """Each linter as a command of its own. None if there may be several, tangled in shell logic."""
    steps = [
        inner
        for step in expand(command, folder)
        for inner in expand(shell_script(step), step.folder) or [step]
    ]
    parts, preamble, pending = [], "", ""
    for step in steps:
        simple = step.simple
        if simple.then in ("|", "||", "|&"):
            pending += f"{simple.text} {simple.then} "
        elif not pending and (not simple.words or simple.words[0] in _PREPARES):
            preamble += f"{simple.text}; "
        elif pending or simple.words[0] not in (*_CHECKS_NOTHING, *_STEERS):
            ways = (each.linting.keep_going(simple) for each in ECOSYSTEMS if simple.words)
            thorough = next(filter(None, ways), None)
            text = with_package_tools(step.folder) + preamble + pending + (thorough or simple.text)
            parts.append(Part(text, step.folder.shown("."), thorough is not None))
            pending = ""
    return None if len(parts) > 1 and any(_is_tangled(step.simple) for step in steps) else parts


def _is_tangled(simple: Simple) -> bool:
    """Whether it depends on a condition or on the script's arguments, or steers what follows."""
    steers = any(word in _STEERS for word in simple.words[:1])
    return simple.in_logic or steers or re.search(r"\$\{?[0-9@*]", simple.text) is not None


def with_package_tools(folder: Folder) -> str:
    """A package script finds its tools in a folder of the package, so its parts must too."""
    tools = names(lambda each: each.linting.tool_folder)
    places = [place.path / name for place in folder.upward() for name in tools]
    found = "".join(f"{shlex.quote(str(place))}:" for place in places if place.is_dir())
    return f'export PATH={found}"$PATH"; ' if found else ""
