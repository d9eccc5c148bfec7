"""What lies behind symbolic links that lead out of a repository. Git records only their text."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from keystone.vcs.files import UNTRACKED_CLUTTER

MOST_FILES_BEHIND_A_LINK = 10_000


def linked_files(top: Path, links: Iterable[str]) -> list[str]:
    """The files that the links reach outside `top`, by their real paths from `top`."""
    targets = {Path(os.path.realpath(top / link)) for link in links}
    outside = sorted(target for target in targets if _is_outside(target, top.resolve()))
    found = (path for each in outside for path in islice(_files(each), MOST_FILES_BEHIND_A_LINK))
    return [os.path.relpath(path, top) for path in found]


def _is_outside(target: Path, top: Path) -> bool:
    """A folder around the repository, or one such as `/tmp`, is never the same twice."""
    return len(target.parts) > 2 and not (target.is_relative_to(top) or top.is_relative_to(target))


def _files(target: Path) -> Iterator[Path]:
    if target.is_file():
        yield target
    for folder, folders, names in os.walk(target):
        folders[:] = sorted({*folders} - {*UNTRACKED_CLUTTER, ".git"})
        yield from (Path(folder, name) for name in sorted({*names} - {*UNTRACKED_CLUTTER}))
