"""A scratch copy in which the project's tests can run, and load the copy's code."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.registry import ECOSYSTEMS, is_foreign, names
from keystone.model.commands import Suite
from keystone.project.scratch import Overlay, scratch_copy
from keystone.vcs.files import UNTRACKED_CLUTTER, is_installed, project_files
from keystone.vcs.git import top_level

MAX_IGNORED_FILE_BYTES = 50 * 1024 * 1024

_BORROWED = names(lambda each: each.running.borrowed)


class Copy(Struct, frozen=True):
    top: Path  # of the copy
    root: Path  # the project's root in it
    env: Mapping[str, str]  # to add to each command's own


@contextmanager
def runnable_copy(root: Path, suites: Iterable[Suite], overlay: Overlay) -> Iterator[Copy]:
    """The whole repository around `root`. A path in `overlay` may begin with `../`."""
    top = top_level(root) or root
    inside = root.relative_to(top)
    changes = {os.path.normpath(inside / path): new for path, new in overlay.items()}
    folders = [root / suite.folder for suite in suites]
    with scratch_copy(top, project_files(top), changes) as copy:
        _isolate(top, copy)
        env: dict[str, str] = {}
        for each in ECOSYSTEMS:
            env |= each.running.in_copy(top, copy, root, folders) or {}
        yield Copy(copy, copy / inside, env)


def _isolate(top: Path, copy: Path) -> None:
    """A run would load today's code through the copy's links, and write to the user's files."""
    links = [
        path
        for folder, folders, files in os.walk(copy)
        for name in (*folders, *files)
        if (path := Path(folder, name)).is_symlink()
        and not (name in _BORROWED or is_installed(path))
    ]
    for link in links:
        original = top / link.relative_to(copy)
        link.unlink()
        if original.is_symlink():
            target = original.resolve()
            is_own = target.is_relative_to(top) and not is_foreign(f"{target.relative_to(top)}/")
            link.symlink_to(copy / target.relative_to(top) if is_own else target)
        elif (original / ".git").exists():
            shutil.copytree(
                original, link, ignore=shutil.ignore_patterns(".git", *UNTRACKED_CLUTTER)
            )
        elif original.is_file() and original.stat().st_size <= MAX_IGNORED_FILE_BYTES:
            shutil.copy(original, link)  # such as settings, or a generated version module
