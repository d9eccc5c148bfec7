"""Writing a shim, and putting it on PATH."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.protocol import Launch

INJECTED = Path(__file__).with_name("injected")
ADDED = "KEYSTONE_RUN_ADDED"  # a line of `VARIABLE|SEPARATOR|ENTRY` for each entry of ours


def write_stub(stub: Path, settings: Mapping[str, str | Path], *steps: str | Path) -> None:
    """A script that sets `ks_NAME` for each setting, then runs each line or sources each file."""
    lines = [
        "#!/bin/sh",
        *(f"ks_{name}={shlex.quote(str(value))}" for name, value in settings.items()),
        *(f". {shlex.quote(str(step))}" if isinstance(step, Path) else step for step in steps),
    ]
    stub.parent.mkdir(parents=True, exist_ok=True)
    stub.write_bytes(os.fsencode("\n".join(lines) + "\n"))
    stub.chmod(0o700)


def first_on_path(launch: Launch, folder: Path) -> Launch:
    path = launch.env.get("PATH", os.defpath)
    if str(folder) in path.split(os.pathsep):
        return launch
    launch = replace(launch, env=launch.env | {"PATH": path})
    return put_first(launch, "PATH", str(folder), os.pathsep)


def put_first(launch: Launch, variable: str, entry: str, separator: str) -> Launch:
    """Adds to a variable, and notes it so that a runner can take it out again for its tests."""
    value = separator.join(filter(None, (entry, launch.env.get(variable))))
    added = f"{launch.env.get(ADDED, '')}{variable}|{separator}|{entry}\n"
    return replace(launch, env=launch.env | {variable: value, ADDED: added})
