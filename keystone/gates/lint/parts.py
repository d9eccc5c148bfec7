"""Splitting a lint command into its linters: old debt in one stops a chain before the next."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from keystone.ecosystems.commands.expand import Step, expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import Simple
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.javascript.package_scripts import script_call

_CHECKS_NOTHING = ("echo", "printf", "set", "true", ":", "mkdir")
_PREPARES = ("export", "source", ".", "unset")
_SHELL_LOGIC = re.compile(r"(?:fi|done|esac|\}|cd|pushd|exit)(?:\s|$)|.*\$\{?[0-9@*]", re.S)


@dataclass(frozen=True)
class Part:
    command: str
    folder: str  # from the project root
    keeps_going: bool = False  # it was told not to stop at the first package with a problem


def split_linters(command: str, folder: Folder) -> list[Part] | None:
    """Each linter as a command of its own. None if there may be several, tangled in shell logic."""
    steps = [inner for step in expand(command, folder) for inner in _opened(step)]
    parts, preamble, pending = [], "", ""
    for step in steps:
        simple = step.simple
        if simple.then in ("|", "||", "|&"):
            pending += f"{simple.text} {simple.then} "
        elif not pending and (not simple.words or simple.words[0] in _PREPARES):
            preamble += f"{simple.text}; "
        elif pending or simple.words[0] not in _CHECKS_NOTHING:
            thorough = _keeping_going(simple)
            text = with_package_tools(step.folder) + preamble + pending + (thorough or simple.text)
            parts.append(Part(text, step.folder.shown("."), thorough is not None))
            pending = ""
    linters = [part for part in parts if not _SHELL_LOGIC.match(part.command)]
    is_tangled = any(_SHELL_LOGIC.match(step.simple.text) for step in steps)
    return None if is_tangled and len(linters) > 1 else linters


def _keeping_going(simple: Simple) -> str | None:
    words = unwrap(simple.words)
    call = script_call(words)
    if words[:2] == ("cargo", "clippy"):  # as warnings, which leave the verdict to us
        return f"{simple.text}{'' if '--' in words else ' --'} --cap-lints warn && false"
    if call and call.manager == "pnpm" and call.in_workspaces:
        return simple.text.replace("pnpm ", "pnpm --no-bail ", 1)
    if words[:1] == ("turbo",) and not any(word.startswith("--") for word in words):
        return f"{simple.text} --continue"
    return None


def _opened(step: Step) -> Iterator[Step]:
    """The steps of a shell script that belongs to the project, or else the step itself."""
    words = step.simple.words
    name = "".join(words[1:2] if words[:1] in (("sh",), ("bash",)) else words[:1])
    is_local = ("/" in name or name.endswith(".sh")) and not re.match(r"/|.*\bbin/", name)
    text = step.folder.text(name) if is_local else ""
    is_script = bool(text) and (name.endswith(".sh") or re.match(r"#!.*sh\b", text))
    yield from expand(text, step.folder) if is_script else [step]


def with_package_tools(folder: Folder) -> str:
    """A package script finds its tools in `node_modules`, so its parts must too."""
    places = [place.path / "node_modules/.bin" for place in folder.upward()]
    found = "".join(f"{shlex.quote(str(place))}:" for place in places if place.is_dir())
    return f'export PATH={found}"$PATH"; ' if found else ""
