"""Putting a shim in a program's way."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from keystone.runners.journal import open_journals
from keystone.runners.protocol import Launch

INJECTED = Path(__file__).with_name("injected")

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""
_COMMAND_START = rf"(?:^|[;&|(\n])[ \t]*(?:\w+=(?:{_QUOTED}|[^\s'\"\\;&|()])*[ \t]+)*"
_MAY_CHANGE_PATH = re.compile(r"\bPATH=|(?:^|[\s;&(])(?:source|\.)\s")


def shims_folder(launch: Launch) -> Path:
    return launch.scratch / "watch"


def intercept(launch: Launch, script: Path, *programs: str) -> Launch:
    """Sends the programs to `script`: those on PATH, and those that the command finds itself."""
    for program in programs:
        if found := shutil.which(program, path=launch.env.get("PATH")):
            stub = shims_folder(launch) / "bin" / program
            write_stub(launch, stub, script, f"ks_find {program} {shlex.quote(found)}")
            launch = _first_on_path(launch, stub.parent)
        stub = shims_folder(launch) / "through" / program
        if (command := _routed(launch.command, program, stub)) != launch.command:
            write_stub(launch, stub, script, 'ks_take "$@"; shift')
            launch = replace(launch, command=command)
    return open_journals(launch)


def write_stub(launch: Launch, stub: Path, script: Path, set_program: str) -> None:
    settings = {
        "ks_shims": shims_folder(launch),
        "ks_python": sys.executable,
        "ks_relay": INJECTED / "relay.py",
        "ks_injected": script.parent,
    }
    lines = [
        "#!/bin/sh",
        *(f"{name}={shlex.quote(str(value))}" for name, value in settings.items()),
        f". {shlex.quote(str(INJECTED / 'watch.sh'))}",
        set_program,
        'ks_is_wanted || exec "$ks_program" "$@"',
        f". {shlex.quote(str(script))}\n",
    ]
    stub.parent.mkdir(parents=True, exist_ok=True)
    stub.write_bytes(os.fsencode("\n".join(lines)))
    stub.chmod(0o700)


def _first_on_path(launch: Launch, folder: Path) -> Launch:
    path = launch.env.get("PATH", os.defpath).split(os.pathsep)
    if str(folder) in path:
        return launch
    return replace(launch, env=launch.env | {"PATH": os.pathsep.join((str(folder), *path))})


def _routed(command: str, program: str, stub: Path) -> str:
    """`STUB ./gradlew test` for `./gradlew test`. Quoted text may be meant for another machine."""
    if program not in command or "<<" in command:
        return command
    folder = r"(?:[\w.~$/{}+@-]*/)" + ("?" if _MAY_CHANGE_PATH.search(command) else "")
    return re.sub(
        rf"({_COMMAND_START})(?={folder}{program}(?!\S))|{_QUOTED}",
        lambda found: found[0] if found[1] is None else f"{found[0]}{shlex.quote(str(stub))} ",
        command,
    )
