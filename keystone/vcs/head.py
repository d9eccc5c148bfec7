"""Which branch is checked out, and where it came from, read from git's own files.

`state get` asks on every call, so this starts no process and imports nothing heavy.
"""

import os

DETACHED = "HEAD"  # git allows no branch of this name

_HEADS = "refs/heads/"
_CREATED = "branch: Created from "


class Checkout:
    """The git folder of one worktree."""

    def __init__(self, folder: str) -> None:
        self._own = folder
        self._common = os.path.join(folder, _read(f"{folder}/commondir"))

    @classmethod
    def around(cls, root: str | os.PathLike[str]) -> "Checkout | None":
        folder = os.fspath(root)
        while not os.path.exists(entry := os.path.join(folder, ".git")):
            folder, child = os.path.dirname(folder), folder
            if folder == child:
                return None
        pointer = _read(entry).removeprefix("gitdir: ")
        return cls(os.path.join(folder, pointer) if pointer else entry)

    def branch(self) -> str:
        """During a rebase, the branch that is being rebased."""
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            ref = _read(f"{self._own}/{name}").removeprefix("ref: ")
            if ref == f"{_HEADS}.invalid":  # the refs are in a reftable, which only git reads
                ref = self._ask("symbolic-ref", "--quiet", "HEAD")
            if ref.startswith(_HEADS):
                return ref.removeprefix(_HEADS)
        return DETACHED

    def birth(self, branch: str) -> str:
        """What tells a branch from an earlier one of the same name. Empty if git does not say."""
        first = _read(self._log(branch))
        return first if f"\t{_CREATED}" in first else ""

    def is_older(self, branch: str, moment: float) -> bool:
        """Whether the branch was there before `moment`. Its log gives only whole seconds."""
        facts = _read(self._log(branch)).partition("\t")[0].split()
        return bool(facts) and min(int(facts[-2]) + 1, os.path.getmtime(self._log(branch))) < moment

    def former_names(self, branch: str) -> list[str]:
        renames = (x.split() for x in _messages(self._log(branch)) if x.startswith("Branch: ren"))
        return [words[2].removeprefix(_HEADS) for words in renames][::-1]

    def is_same(self, one: str, other: str) -> bool:
        """Whether they name one branch, which may have been renamed."""
        return one == other or one in self.former_names(other) or other in self.former_names(one)

    def made_from(self, branch: str) -> str | None:
        """The name that `git branch` or `git switch -c` started it from, if one of them did."""
        start = self.birth(branch).partition(_CREATED)[2]
        if start not in ("HEAD", "@"):
            return start.removeprefix(_HEADS) or None
        commit = self.birth(branch).split()[1]
        for line in reversed(_lines(f"{self._own}/logs/HEAD")):
            words = line.split()
            if words[:2] == [commit, commit] and words[-2:] == ["to", branch] and "moving" in words:
                return DETACHED if words[-3] == commit else words[-3]
        return None

    def merging(self) -> str:
        """The commit that an unfinished merge brings in."""
        return _read(f"{self._own}/MERGE_HEAD")

    def _log(self, branch: str) -> str:
        return f"{self._common}/logs/{_HEADS}{branch}"

    def _ask(self, *args: str) -> str:
        import subprocess

        done = subprocess.run(["git", f"--git-dir={self._own}", *args], capture_output=True)
        return os.fsdecode(done.stdout).strip()


def current_branch(root: str | os.PathLike[str]) -> str | None:
    """None outside a repository."""
    checkout = Checkout.around(root)
    return checkout.branch() if checkout else None


def _read(path: str) -> str:
    """The first line; empty where there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.readline().decode(errors="replace").strip()
    except OSError:
        return ""


def _lines(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        return file.read().decode(errors="replace").splitlines()


def _messages(log: str) -> list[str]:
    return [line.partition("\t")[2] for line in _lines(log)]
