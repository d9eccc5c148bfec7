"""Committing to a branch and taking commits back, with nobody there to answer a prompt.

Only plumbing is used, so no hook runs and nothing is signed. Paths start at the top level.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from keystone.vcs.files import UNTRACKED_CLUTTER, ignored_entries, untracked_files
from keystone.vcs.git import ask, git, join_paths, split_paths
from keystone.vcs.objects import commit_tree

_NO_HOOKS = ("-c", "core.hooksPath=/dev/null", "-c", "core.safecrlf=false")
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
_OVERLOOKED = {"assume-unchanged": "hs", "skip-worktree": "Ss"}  # their tags in `ls-files -v`
_ENV_TEMPLATES = (".example", ".sample", ".template", ".dist")


class Branch(Struct, frozen=True):
    top: Path
    name: str

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.name}"

    def attach(self, commit: str) -> None:
        """Puts the branch, HEAD and the index at `commit`. No file changes."""
        set_ref(self.top, self.ref, commit)
        git(self.top, *_NO_HOOKS, "symbolic-ref", "HEAD", self.ref)
        git(self.top, *_NO_HOOKS, "reset", "--quiet", "--mixed")

    def commit(self, paths: Collection[str], message: str) -> str:
        """Returns the tip, which is the old one if `paths` hold no change."""
        tip, old_tree = self._run("rev-parse", self.ref, f"{self.ref}^{{tree}}").split()
        if not paths:
            return tip
        adding = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        with _overlooking_nothing(self.top):
            self._run(*adding, stdin=join_paths(sorted(paths)))
        if (tree := self._run("write-tree")) == old_tree:
            return tip
        commit = commit_tree(self.top, tree, tip, message)
        set_ref(self.top, self.ref, commit)
        return commit

    def go_back(self, commit: str) -> None:
        """Unlike a hard reset, this writes only the files that differ between the two commits."""
        with _overlooking_nothing(self.top):
            self._run("read-tree", "--reset", "-u", self.ref, commit)
        set_ref(self.top, self.ref, commit)

    def _run(self, *args: str, stdin: bytes = b"") -> str:
        return git(self.top, *_NO_HOOKS, *args, stdin=stdin).decode().strip()


def current_branch(top: Path) -> str | None:
    ref = ask(top, "symbolic-ref", "--quiet", "HEAD")
    return ref and ref.removeprefix("refs/heads/")


def set_ref(top: Path, ref: str, commit: str) -> None:
    git(top, *_NO_HOOKS, "update-ref", "-m", "keystone run", ref, commit)


def own_file(top: Path, name: str) -> Path:
    """A path in the git folder of this worktree alone."""
    return top / os.fsdecode(git(top, "rev-parse", "--git-path", name)).rstrip("\n")


def unfinished_operation(top: Path) -> str | None:
    """The git command that a person is in the middle of."""
    folder = own_file(top, "HEAD").parent
    return next((verb for name, verb in _UNFINISHED.items() if (folder / name).exists()), None)


def exclude(top: Path, pattern: str) -> None:
    """Has git ignore files in this clone, without an edit to the project."""
    path = own_file(top, "info/exclude")
    if not path.exists() or pattern not in path.read_text(errors="replace").splitlines():
        path.parent.mkdir(exist_ok=True)
        with path.open("a") as file:
            file.write(f"\n{pattern}\n")


def is_ancestor(top: Path, older: str, newer: str) -> bool:
    return ask(top, "merge-base", older, newer) == older


def touched_by_commits(top: Path, since: str, tip: str) -> set[str]:
    form = ("-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-m")
    return set(filter(None, split_paths(git(top, "log", *form, f"{since}..{tip}", "--"))))


def edited_files(top: Path) -> list[str]:
    """Tracked files that differ from HEAD, staged or not, whatever git was told to overlook."""
    with _overlooking_nothing(top):
        listing = git(top, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=no")
    return [entry[3:] for entry in split_paths(listing)]


def new_files(top: Path, even_in_clutter: Iterable[str]) -> list[str]:
    """Untracked files that are not ignored. A nested repository is no part of this one."""
    found = untracked_files(top)
    if named := [path for path in even_in_clutter if not path.startswith("../")]:
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--", *named)
        found += split_paths(git(top, "--literal-pathspecs", *listing))
    return [path for path in found if not path.endswith("/")]


def ignored_by_rule(top: Path) -> tuple[str, ...]:
    """Git also lists a folder that merely holds nothing but ignored files, which this does not."""
    entries = sorted(ignored_entries(top))
    pairs = zip(entries, [*entries[1:], ""], strict=False)
    return tuple(a for a, b in pairs if not (a.endswith("/") and b.startswith(a)))


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name == ".env" or (name.startswith(".env.") and not name.endswith(_ENV_TEMPLATES))


def env_files(top: Path) -> list[str]:
    """Tracked, untracked and ignored alike."""
    clutter = (f"--exclude={name}" for name in UNTRACKED_CLUTTER)
    listing = git(top, "ls-files", "-z", "--cached", "--others", *clutter, "--", ":(glob)**/.env*")
    return sorted({p for p in split_paths(listing) if is_env_file(p) and (top / p).is_file()})


@contextmanager
def _overlooking_nothing(top: Path) -> Iterator[None]:
    """Lifts the flags that hide a file's edits, and sets them again. A sparse checkout stays."""
    flagged = [(tag, path) for tag, path in _flagged(top) if tag == "h" or (top / path).exists()]
    _update_flags(top, "--no-", flagged)
    try:
        yield
    finally:
        if flagged:
            tracked = set(split_paths(git(top, "ls-files", "-z")))
            _update_flags(top, "--", [(tag, path) for tag, path in flagged if path in tracked])


def _flagged(top: Path) -> list[tuple[str, str]]:
    return re.findall(r"\0([hSs]) ([^\0]+)", os.fsdecode(b"\0" + git(top, "ls-files", "-vz")))


def _update_flags(top: Path, prefix: str, flagged: list[tuple[str, str]]) -> None:
    for flag, tags in _OVERLOOKED.items():
        if paths := [path for tag, path in flagged if tag in tags]:
            asked = ("update-index", f"{prefix}{flag}", "-z", "--stdin")
            git(top, *_NO_HOOKS, *asked, stdin=join_paths(paths))
