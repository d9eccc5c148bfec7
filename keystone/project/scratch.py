"""A throwaway copy of the project, with other versions of some files."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from keystone.ecosystems.registry import names
from keystone.vcs.git import git, top_level

# New content by path from the project root; None removes a file.
Overlay = Mapping[str, bytes | None]

# A tool that filled one of these from the copy would leave wrong answers for the real tree.
_NOT_SHARED = (
    ".git",
    ".keystone",
    "build",
    "[._]*cache",
    "[._]*cache__",
    *names(lambda each: each.files.build_state),
)


@contextmanager
def scratch_copy(root: Path, files: Sequence[str], overlay: Overlay) -> Iterator[Path]:
    """`files` are copied. All else, such as installed packages and what lies beside, is linked."""
    top = top_level(root) or root
    with tempfile.TemporaryDirectory(prefix="keystone-copy-", ignore_cleanup_errors=True) as folder:
        new_top = Path(folder).resolve() / (top.name or "project")
        inside = root.relative_to(top)
        contents = {Path(os.path.normpath(inside / path)): new for path, new in overlay.items()}
        written = {*contents, *(inside / path for path in files)}
        present = {path for path in written if contents.get(path, b"") is not None}
        folders = {
            inside,
            *inside.parents,
            *(parent for path in present for parent in path.parents),
        }
        for each in folders:
            (new_top / each).mkdir(parents=True, exist_ok=True)
        for path in present - folders:
            _place(top / path, new_top / path, contents.get(path))
        if (top / ".git").exists():  # for tools that ask git which files there are
            git(new_top, "init", "--quiet", "--template=")
            git(new_top, "add", "--all", "--intent-to-add")
        ours = written | {parent for path in written for parent in path.parents} | folders
        for each in folders:
            _link_the_rest(top, new_top, each, ours)
        yield new_top / inside


def _place(original: Path, copy: Path, content: bytes | None) -> None:
    if original.is_file():
        shutil.copy(original, copy)
    if content is not None:
        copy.touch()
        copy.chmod(copy.stat().st_mode | 0o200)
        copy.write_bytes(content)


def _link_the_rest(top: Path, new_top: Path, folder: Path, ours: set[Path]) -> None:
    for name in os.listdir(top / folder) if (top / folder).is_dir() else ():
        if folder / name not in ours and not any(fnmatchcase(name, x) for x in _NOT_SHARED):
            (new_top / folder / name).symlink_to(top / folder / name)
