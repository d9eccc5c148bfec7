"""Whether `node_modules` links the project's own packages to another checkout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from keystone.ecosystems.javascript import SUFFIXES
from keystone.ecosystems.running.protocol import Launch
from keystone.vcs.files import project_files
from keystone.vcs.git import top_level


class _Package(msgspec.Struct):
    name: str


def other_copies(launch: Launch) -> Iterator[str]:
    """As in a worktree that borrows the first checkout's `node_modules`, or lies inside it."""
    top = (top_level(launch.root) or launch.root).resolve()
    files = project_files(top)
    for name in sorted(_package_names(top, files)):
        linked = _resolved(name, launch.folder.resolve())
        if linked and not linked.is_relative_to(top) and "node_modules" not in linked.parts:
            wanted = re.compile(
                rb"""(?:from|import|require)\W+%s["'/]""" % re.escape(name.encode())
            )
            if any(wanted.search((top / x).read_bytes()) for x in files if x.endswith(SUFFIXES)):
                yield f"`{name}` from {linked}"


def _package_names(top: Path, files: list[str]) -> Iterator[str]:
    """Not the outermost package, which finds itself by its own name."""
    for path in (each for each in files if each.endswith("/package.json")):
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            yield msgspec.json.decode((top / path).read_bytes(), type=_Package).name


def _resolved(name: str, folder: Path) -> Path | None:
    places = (each / "node_modules" / name for each in (folder, *folder.parents))
    return next((place.resolve() for place in places if place.is_dir()), None)
