"""Keeping our entry in a variable that the command itself sets anew.

`PYTHONPATH=src pytest` and `NODE_OPTIONS=--trace-warnings jest` would lose our reporter. In the
command we can add to the assignment. In a Makefile or a package script we cannot, so the
interpreter is reached through a small script on PATH that puts the entry back.
"""

import re
import shlex
import shutil
from collections.abc import Iterable

from msgspec.structs import replace

from keystone.ecosystems.running.protocol import Launch
from keystone.ecosystems.running.shims.stubs import INJECTED, first_on_path, put_first, write_stub


def keep_entry(
    launch: Launch, variable: str, entry: str, separator: str, programs: Iterable[str]
) -> Launch:
    """Puts `entry` first in `variable`, and sees that it is there when a program starts."""
    folder = launch.scratch / f"{variable.lower()}-shims"  # preload.cjs knows this name
    settings = {"folder": str(folder), "name": variable, "entry": entry, "separator": separator}
    for program in programs:
        if found := shutil.which(program, path=launch.env.get("PATH")):
            write_stub(folder / program, settings | {"found": found}, INJECTED / "keep.sh")
    command = launch.command
    if shlex.quote(entry + separator) == entry + separator:  # safe inside any quotation marks
        assignment = re.compile(rf"(?<![\w${{]){variable}=(?=[\w./$]|[\"'][\w./$])")
        command = assignment.sub(lambda found: found[0] + entry + separator, command)
    launch = put_first(replace(launch, command=command), variable, entry, separator)
    return first_on_path(launch, folder)
