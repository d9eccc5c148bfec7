"""Putting a watcher in a program's way."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.journal import open_journals
from keystone.ecosystems.running.protocol import Launch
from keystone.ecosystems.running.shims.stubs import INJECTED, first_on_path, write_stub
from keystone.text.patterns import regex

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""
_COMMAND_START = rf"(?:^|[;&|(\n])[ \t]*(?:\w+=(?:{_QUOTED}|[^\s'\"\\;&|()])*[ \t]+)*"
_MAY_CHANGE_PATH = regex(r"\bPATH=|(?:^|[\s;&(])(?:source|\.)\s")


def watch_folder(launch: Launch) -> Path:
    return launch.scratch / "watch"


def intercept(launch: Launch, script: Path, *programs: str) -> Launch:
    """Sends the programs to `script`: those on PATH, and those that the command finds itself."""
    for program in programs:
        if found := shutil.which(program, path=launch.env.get("PATH")):
            stub = watch_folder(launch) / "bin" / program
            write_watcher(launch, stub, script, f"ks_find {program} {shlex.quote(found)}")
            launch = first_on_path(launch, stub.parent)
        stub = watch_folder(launch) / "through" / program
        if (command := _routed(launch.command, program, stub)) != launch.command:
            write_watcher(launch, stub, script, 'ks_take "$@"; shift')
            launch = replace(launch, command=command)
    return open_journals(launch)


def write_watcher(launch: Launch, stub: Path, script: Path, set_program: str) -> None:
    """`set_program` is a line of shell that sets `ks_program` to the real program."""
    settings: dict[str, str | Path] = {
        "shims": watch_folder(launch),
        "python": sys.executable,
        "relay": INJECTED / "relay.py",
        "injected": script.parent,
    }
    stand_aside = 'ks_is_wanted || exec "$ks_program" "$@"'
    write_stub(stub, settings, INJECTED / "watch.sh", set_program, stand_aside, script)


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
