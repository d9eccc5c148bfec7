"""Reading and writing git's trees directly, with no index and no checkout."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from keystone.vcs.git import ask, git, join_paths, split_paths
from keystone.vcs.history import read_blobs

_FILE, _FOLDER = "100644", "040000"
_BATCH_BYTES = 16 * 1024 * 1024
_STAND_IN = {"user.name": "keystone", "user.email": "keystone@localhost"}


class Entry(Struct, frozen=True):
    path: str  # from the top of the commit
    mode: str
    kind: str
    id: str
    size: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_file(self) -> bool:
        return self.mode == _FILE

    @property
    def is_folder(self) -> bool:
        return self.mode == _FOLDER


def list_folder(top: Path, commit: str | None, folder: str = "") -> list[Entry]:
    """One level only, since a small tree from a stranger can unfold without end."""
    if commit is None:
        return []
    inside = [f"{folder}/"] if folder else []
    listing = git(top, "--literal-pathspecs", "ls-tree", "-zl", commit, "--", *inside)
    entries = []
    for line in split_paths(listing):
        facts, path = line.split("\t", 1)
        mode, kind, object_id, size = facts.split()
        entries.append(Entry(path, mode, kind, object_id, int(size) if size.isdigit() else 0))
    return entries


def read_files(top: Path, commit: str, files: Iterable[Entry]) -> Iterator[tuple[Entry, bytes]]:
    """A batch at a time, to bound the memory that it takes."""
    batches: dict[int, list[Entry]] = defaultdict(list)
    total = 0
    for file in files:
        total += file.size
        batches[total // _BATCH_BYTES].append(file)
    for batch in batches.values():
        contents = read_blobs(top, commit, (file.path for file in batch))
        yield from ((file, contents.get(file.path, b"")) for file in batch)


def commit_files(top: Path, parent: str | None, files: Mapping[str, bytes], message: str) -> str:
    """A commit, on no branch, that holds what `parent` does with `files` written over it."""
    tree = _write_tree(top, parent, "", dict(zip(files, _write_blobs(top, files), strict=True)))
    return commit_tree(top, tree, parent, message)


def identity(top: Path) -> list[str]:
    """Options that name a stand-in where git has no user, as in CI."""
    missing = (f"{key}={value}" for key, value in _STAND_IN.items() if not ask(top, "config", key))
    return [word for setting in missing for word in ("-c", setting)]


def commit_tree(top: Path, tree: str, parent: str | None, message: str) -> str:
    """An unsigned commit."""
    parents = ("-p", parent) if parent else ()
    command = ("commit-tree", "--no-gpg-sign", *parents, "-m", message, tree)
    return git(top, *identity(top), *command).decode().strip()


def _write_blobs(top: Path, files: Mapping[str, bytes]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="keystone-") as scratch:
        for number, content in enumerate(files.values()):
            Path(scratch, str(number)).write_bytes(content)
        paths = os.fsencode("".join(f"{scratch}/{number}\n" for number in range(len(files))))
        written = git(top, "hash-object", "-w", "--no-filters", "--stdin-paths", stdin=paths)
    return written.decode().split()


def _write_tree(top: Path, parent: str | None, folder: str, blobs: Mapping[str, str]) -> str:
    entries = {e.name: f"{e.mode} {e.kind} {e.id}" for e in list_folder(top, parent, folder)}
    below: dict[str, dict[str, str]] = defaultdict(dict)
    for path, blob in blobs.items():
        name, _, rest = path.partition("/")
        if rest:
            below[name][rest] = blob
        else:
            entries[name] = f"{_FILE} blob {blob}"
    for name, inner in below.items():
        tree = _write_tree(top, parent, f"{folder}/{name}".lstrip("/"), inner)
        entries[name] = f"{_FOLDER} tree {tree}"
    listing = join_paths(f"{facts}\t{name}" for name, facts in entries.items())
    return git(top, "mktree", "-z", stdin=listing).decode().strip()
