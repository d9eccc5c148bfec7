"""Keeping our entry in a variable that the command itself sets anew.

`PYTHONPATH=src pytest` and `NODE_OPTIONS=--trace-warnings jest` would lose our reporter. In the
command we can add to the assignment. In a Makefile or a package script we cannot, so the
interpreter is reached through a small script on PATH that puts the entry back.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from keystone.runners.protocol import Launch

SHIM = Path(__file__).with_name("shim.sh")


def keep_entry(
    launch: Launch, variable: str, entry: str, separator: str, programs: Iterable[str]
) -> Launch:
    """Puts `entry` first in `variable`, and sees that it is there when a program starts."""
    folder = launch.scratch / f"{variable.lower()}-shims"
    folder.mkdir()
    settings = {"folder": str(folder), "name": variable, "entry": entry, "separator": separator}
    lines = [f"shim_{name}={shlex.quote(value)}\n" for name, value in settings.items()]
    body = SHIM.read_text()
    path = launch.env.get("PATH", os.defpath)
    for program in programs:
        if found := shutil.which(program, path=path):
            script = "".join(["#!/bin/sh\n", *lines, f"shim_found={shlex.quote(found)}\n", body])
            (folder / program).write_bytes(os.fsencode(script))
            (folder / program).chmod(0o755)
    value = separator.join(filter(None, (entry, launch.env.get(variable))))
    env = launch.env | {variable: value, "PATH": f"{folder}{os.pathsep}{path}"}
    command = launch.command
    if shlex.quote(entry + separator) == entry + separator:  # safe inside any quotation marks
        assignment = re.compile(rf"(?<![\w${{]){variable}=(?=[\w./$]|[\"'][\w./$])")
        command = assignment.sub(lambda found: found[0] + entry + separator, command)
    return replace(launch, command=command, env=env)
