"""Cutting a scratch copy off from the working tree, so that tests can run in it.

A copy links to what it does not hold. A test run would load today's code through those links,
and write to the user's files. Only what the project has installed stays borrowed.
"""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from keystone.ecosystems.running.environment import project_env

MAX_IGNORED_FILE_BYTES = 50 * 1024 * 1024

_INSTALLED = ("vendor", ".bundle")
_IMPORT_FOLDERS = """\
import sys
maps = [getattr(m, "MAPPING", {}) for n, m in list(sys.modules.items()) if "__editable__" in n]
print(*sys.path, *(path + "/.." for each in maps for path in each.values()), sep="\\n")"""


def isolate(top: Path, copy: Path) -> None:
    links = [
        path
        for folder, folders, files in os.walk(copy)
        for name in (*folders, *files)
        if (path := Path(folder, name)).is_symlink()
        and not (name in _INSTALLED or (path / "pyvenv.cfg").exists())
    ]
    for link in links:
        original = top / link.relative_to(copy)
        link.unlink()
        if link.name == "node_modules" and original.is_dir():
            _borrow_packages(original, top, copy)
        elif original.is_symlink():
            link.symlink_to(_redirected(original.resolve(), top, copy))
        elif (original / ".git").exists():
            shutil.copytree(original, link, ignore=shutil.ignore_patterns(".git", "node_modules"))
        elif original.is_file() and original.stat().st_size <= MAX_IGNORED_FILE_BYTES:
            shutil.copy(original, link)  # such as settings, or a generated version module


def import_folders(top: Path, root: Path, folder: Path) -> list[Path]:
    """Where Python finds the working tree's code: `src`, and what an editable install adds."""
    found = [folder / "src"]
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.run(
            ["python", "-c", _IMPORT_FOLDERS],
            cwd=top.anchor,
            env=project_env(folder, root),
            input=b"",
            capture_output=True,
            timeout=60,
        )
        found += [Path(os.path.normpath(x)) for x in os.fsdecode(said.stdout).split("\n") if x]
    inside = (path for path in map(Path.resolve, found) if path.is_relative_to(top))
    own = (path for path in inside if path.is_dir() and "site-packages" not in path.parts)
    return [path.relative_to(top) for path in dict.fromkeys(own)]


def _borrow_packages(folder: Path, top: Path, copy: Path) -> None:
    """Links each package. One that is a workspace of this repository links to its copy."""
    twin = copy / folder.relative_to(top)
    twin.mkdir()
    for entry in folder.iterdir():
        if entry.is_dir() and (entry.name.startswith("@") or entry.name == ".bin"):
            _borrow_packages(entry, top, copy)
        elif not entry.name.startswith((".cache", ".vite")):
            (twin / entry.name).symlink_to(_redirected(entry.resolve(), top, copy))


def _redirected(target: Path, top: Path, copy: Path) -> Path:
    is_own = target.is_relative_to(top) and "node_modules" not in target.parts
    return copy / target.relative_to(top) if is_own else target
