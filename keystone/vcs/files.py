"""Which files make up a project."""

import os
from collections.abc import Iterator
from pathlib import Path

from keystone.ecosystems import registry
from keystone.vcs.git import git, split_paths, top_level

# Never part of the work, even when someone commits them.
CACHE_FOLDERS = (".keystone", *registry.names(lambda each: each.files.caches))
# Left out while untracked, even where nobody told git to ignore them.
UNTRACKED_CLUTTER = (*CACHE_FOLDERS, ".DS_Store", *registry.names(lambda x: x.files.installed))
LIST_UNTRACKED = (
    *("ls-files", "-z", "--others", "--exclude-standard"),
    *(f"--exclude={name}" for name in UNTRACKED_CLUTTER),
)

_SIGNS = registry.names(lambda each: each.files.installed_sign)


def project_files(root: Path) -> list[str]:
    """Tracked files that exist and untracked ones that are not ignored, relative to `root`."""
    if top_level(root) is None:
        return walk(root)
    listed = split_paths(git(root, *LIST_UNTRACKED, "--cached", "--deduplicate"))
    return sorted(path for path in listed if os.path.isfile(f"{root}/{path}"))


def untracked_files(folder: Path) -> list[str]:
    """A nested repository is one entry, which ends in a slash."""
    return split_paths(git(folder, *LIST_UNTRACKED))


def is_installed(folder: str | Path) -> bool:
    """Whether it holds installed packages, whatever it is called."""
    return any(os.path.exists(f"{folder}/{sign}") for sign in _SIGNS)


def walk(root: Path) -> list[str]:
    """The files of a project that has no git to say what is ignored."""
    return sorted(os.path.relpath(path, root) for path in entries(root) if os.path.isfile(path))


def entries(root: Path) -> Iterator[str]:
    """The whole path of each file and link, in a fixed order, without clutter."""
    clutter = {*UNTRACKED_CLUTTER, ".git"}
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(x for x in {*folders} - clutter if not is_installed(f"{folder}/{x}"))
        links = (name for name in folders if os.path.islink(f"{folder}/{name}"))
        yield from (f"{folder}/{name}" for name in sorted({*names, *links} - clutter))


def ignored_entries(top: Path) -> list[str]:
    """A folder that is ignored as a whole is one entry, which ends in a slash."""
    asked = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return split_paths(git(top, *asked))
