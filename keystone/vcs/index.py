"""A private git index, so that computing a tree id adds nothing to the user's repository."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from keystone.text.digest import digest
from keystone.vcs.files import CACHE_FOLDERS
from keystone.vcs.git import git, join_paths, split_paths, starting

# A split index would write into `.git`, and a hook or a monitor would run the project's programs.
_PRIVATE = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.hooksPath=/dev/null"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.safecrlf=false"),
)
_MOST_ARGUMENTS = 100


class Listing:
    """The index's entries, searched as bytes: splitting 100,000 of them costs more than git."""

    def __init__(self, output: bytes) -> None:
        self._entries = b"\0" + output  # each is `TAG MODE ID STAGE`, a tab, a path and a NUL

    def recipe(self, top: Path, staged: Collection[str], dropped: Collection[str]) -> str:
        """A digest of all that decides the tree, once these files are staged and dropped."""
        files = (f"{name}\0{_content(top / name)}" for name in sorted(staged))
        return digest(self._entries, *files, "", *sorted(dropped))

    def tagged(self, tag: str) -> list[str]:
        return self._holding(f"\0{tag} ")

    def links(self) -> list[str]:
        return self._of_mode("120000")

    def submodules(self) -> list[str]:
        return self._of_mode("160000")

    def in_caches(self) -> list[str]:
        found = (path for name in CACHE_FOLDERS for path in self._holding(f"{name}/"))
        return [path for path in found if not set(CACHE_FOLDERS).isdisjoint(path.split("/"))]

    def among(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that are in the index."""
        if len(paths) < 20:
            return {path for path in paths if path in self._holding(f"\t{path}\0")}
        return {x.partition("\t")[2] for x in split_paths(self._entries[1:])}.intersection(paths)

    def _of_mode(self, mode: str) -> list[str]:
        is_possible = f" {mode} ".encode() in self._entries
        return (
            [x for tag in "HhSs" for x in self._holding(f"\0{tag} {mode} ")] if is_possible else []
        )

    def _holding(self, text: str) -> list[str]:
        entries, needle, found = self._entries, os.fsencode(text), []
        at = entries.find(needle)
        while at >= 0:
            start, end = entries.rfind(b"\0", 0, at + 1), entries.find(b"\0", at + 1)
            found.append(os.fsdecode(entries[entries.find(b"\t", start) + 1 : end]))
            at = entries.find(needle, end)
        return found


def _content(path: Path) -> str:
    if path.is_symlink():
        return f"link {path.readlink()}"
    if not path.is_file():  # gone; or a pipe, which would hang us
        return ""
    try:
        with path.open("rb") as file:
            return f"{path.stat().st_mode} {hashlib.file_digest(file, 'sha256').hexdigest()}"
    except OSError as error:
        return f"error {error.errno}"


class PrivateIndex:
    def __init__(self, top: Path, env: dict[str, str]) -> None:
        self.top = top
        self.env = env

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        return git(self.top, *_PRIVATE, *args, stdin=stdin, env=self.env)

    def listing(self) -> Listing:
        return Listing(self.run("ls-files", "-svz"))

    def starting(self, *args: str) -> AbstractContextManager[Callable[[], bytes]]:
        return starting(self.top, *_PRIVATE, *args, env=self.env)

    def update(self, paths: Collection[str], *flags: str) -> None:
        if paths:
            self.run("update-index", *flags, "-z", "--stdin", stdin=join_paths(paths))

    def stage(self, paths: Collection[str], dropped: Collection[str]) -> None:
        """Records files and drops entries, in one call: each rewrites the whole index."""
        if len(dropped) > _MOST_ARGUMENTS or not paths:
            self.update(dropped, "--force-remove")
            dropped = ()
        drop = ("--force-remove", *(f"./{name}" for name in dropped), "--no-force-remove")
        self.update(sorted(paths), *drop, "--add", "--remove", "--replace", "--info-only")

    def tree(self) -> str:
        return self.run("write-tree", "--missing-ok").decode().strip()


@contextmanager
def private_index(top: Path, commit: str | None = None) -> Iterator[PrivateIndex]:
    """An index that holds the commit, or else a copy of the repository's own."""
    where = ("rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects")
    real_index, objects = os.fsdecode(git(top, *where)).rstrip("\n").split("\n")
    with tempfile.TemporaryDirectory(prefix="keystone-index-") as scratch:
        os.mkdir(f"{scratch}/objects")
        # Quoted, because a colon would otherwise separate two stores.
        quoted = objects.replace("\\", "\\\\").replace('"', '\\"')
        env = {
            "GIT_INDEX_FILE": f"{scratch}/index",
            "GIT_OBJECT_DIRECTORY": f"{scratch}/objects",
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{quoted}"',
        }
        index = PrivateIndex(top, env)
        if commit:
            index.run("read-tree", commit)
        elif os.path.exists(real_index):
            # Git distrusts files as new as the index, so the copy must keep its time.
            shutil.copy2(real_index, env["GIT_INDEX_FILE"])
        yield index
