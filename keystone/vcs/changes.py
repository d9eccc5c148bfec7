"""How the working tree differs from a commit. With no commit, every file is new."""

import os
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from keystone.model.outcomes import FileChange
from keystone.text.patterns import regex
from keystone.vcs.files import CACHE_FOLDERS, project_files, untracked_files
from keystone.vcs.git import git, split_paths
from keystone.vcs.history import read_blobs

_DIFF = ("-c", "core.quotePath=false", "diff", "--relative", "--no-ext-diff", "--no-textconv")
_HUNK = regex(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_EVERY_LINE = range(1, 2**31)


def changed_files(root: Path, commit: str | None) -> list[str]:
    """Files that were edited, added or deleted. A rename is a deletion and an addition."""
    tracked = _diff_entries(root, commit, "--name-only")
    return sorted({path for path in (*tracked, *_new_files(root, commit)) if _is_work(path)})


def changed_between(root: Path, before: str, after: str) -> list[str]:
    return split_paths(git(root, *_DIFF, "--no-renames", "-z", "--name-only", before, after, "--"))


def differing_files(root: Path, commit: str, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that the commit lacks or has otherwise, even if git ignores them."""
    then = read_blobs(root, commit, paths) if paths else {}
    lines = ((path, (root / path).read_bytes().splitlines()) for path in paths)
    return [path for path, now in lines if path not in then or then[path].splitlines() != now]


def diff_summary(root: Path, commit: str | None) -> list[FileChange]:
    changes = [FileChange(path, _count_lines(root / path), 0) for path in _new_files(root, commit)]
    for entry in _diff_entries(root, commit, "--numstat"):
        added, removed, path = entry.split("\t", 2)
        # Git gives `-` as the counts of a binary file.
        changes.append(FileChange(path, int(added.strip("-") or 0), int(removed.strip("-") or 0)))
    return sorted((c for c in changes if _is_work(c.path)), key=lambda change: change.path)


def changed_lines(root: Path, commit: str | None) -> dict[str, Container[int]]:
    """The added and edited lines of each file, as it is numbered now."""
    lines: dict[str, Container[int]] = dict.fromkeys(_new_files(root, commit), _EVERY_LINE)
    if commit:
        # With other indicators, no line of content can pass for a file header.
        form = ("-U0", "--inter-hunk-context=0", "--no-color", "--no-prefix", "-M")
        marks = ("--output-indicator-new=>", "--output-indicator-old=<")
        lines |= _added_lines(git(root, *_DIFF, *form, *marks, commit, "--").split(b"\n"))
    return lines


def _added_lines(patch: Iterable[bytes]) -> dict[str, set[int]]:
    lines: dict[str, set[int]] = {}
    current: set[int] = set()
    for line in patch:
        if line.startswith(b"+++ "):
            current = lines.setdefault(_unquote(line[4:].removesuffix(b"\t")), set())
        elif hunk := _HUNK.match(line):
            first = int(hunk[1])
            current.update(range(first, first + int(hunk[2] or 1)))
    return lines


def _unquote(name: bytes) -> str:
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _diff_entries(root: Path, commit: str | None, form: str) -> list[str]:
    if commit is None:
        return []
    return split_paths(git(root, *_DIFF, "--no-renames", "-z", form, commit, "--"))


def _new_files(root: Path, commit: str | None) -> list[str]:
    return untracked_files(root) if commit else project_files(root)


def _is_work(path: str) -> bool:
    return not any(part in CACHE_FOLDERS for part in path.split("/"))


def _count_lines(path: Path) -> int:
    try:
        with path.open("rb") as file:
            return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b""))
    except OSError:
        return 0
