"""What lies behind symbolic links that lead out of a project. Git records only their text."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from keystone.vcs.files import entries

MOST_FILES_BEHIND_A_LINK = 10_000


def linked_files(top: Path, links: Iterable[str]) -> list[str]:
    """The files that the links reach outside `top`, by their real paths from `top`."""
    home, seen = top.resolve(), set[Path]()

    def behind(link: Path) -> Iterator[Path]:
        target = Path(os.path.realpath(link))
        if target in seen or not _is_outside(target, home):
            return
        seen.add(target)
        for path in map(Path, entries(target)) if target.is_dir() else [target]:
            if path.is_symlink():
                yield from behind(path)
            elif path.is_file():
                yield path

    found = (islice(behind(top / link), MOST_FILES_BEHIND_A_LINK) for link in sorted(links))
    return sorted({os.path.relpath(path, top) for each in found for path in each})


def _is_outside(target: Path, top: Path) -> bool:
    """A folder around the project, or one such as `/tmp`, is never the same twice."""
    return len(target.parts) > 2 and not (target.is_relative_to(top) or top.is_relative_to(target))
