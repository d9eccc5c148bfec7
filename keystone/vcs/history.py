"""Commits, and the files in them. Paths are relative to the folder that is asked about."""

import io
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from keystone.vcs.git import ask, git, join_paths, split_paths
from keystone.vcs.index import private_index


def head(root: Path) -> str | None:
    """None before the first commit, and without git."""
    return resolve(root, "HEAD")


def resolve(root: Path, ref: str) -> str | None:
    return ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def commit_or_head(root: Path, commit: str | None) -> str | None:
    """A recorded commit may be gone, after a rebase and git's clean-up."""
    return (commit and resolve(root, commit)) or head(root)


def merge_base(root: Path, ref: str) -> str | None:
    """Where HEAD left `ref`. None when `ref` is unknown, or a shallow clone lacks the history."""
    commit = resolve(root, ref)
    return ask(root, "merge-base", commit, "HEAD") if commit else None


def last_change(root: Path, path: str) -> str | None:
    """The latest commit that touched a file."""
    return ask(root, "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path)


def changes_to(root: Path, path: str, tip: str, most: int) -> list[str]:
    """The latest commits that changed a file. A merged branch counts as one."""
    listing = ("rev-list", "--first-parent", f"-{most}", tip, "--", path)
    return (ask(root, "--literal-pathspecs", *listing) or "").split()


def user_name(root: Path) -> str | None:
    return ask(root, "config", "user.name")


def files_at(root: Path, commit: str) -> dict[str, str]:
    """The blob id of each regular file."""
    entries = (entry.split("\t", 1) for entry in split_paths(git(root, "ls-tree", "-rz", commit)))
    return {path: facts.split()[2] for facts, path in entries if facts.startswith("100")}


def read_blobs(root: Path, commit: str, paths: Iterable[str]) -> dict[str, bytes]:
    """The content of those of `paths` that are files in the commit."""
    wanted = [path for path in paths if "\n" not in path and not path.startswith(("/", "../"))]
    request = os.fsencode("".join(f"{commit}:./{path}\n" for path in wanted))
    answer = io.BytesIO(git(root, "cat-file", "--batch", stdin=request))
    blobs = {}
    for path in wanted:
        header = answer.readline()
        if header.endswith(b" missing\n"):
            continue
        _, kind, size = header.split()
        content = answer.read(int(size) + 1)[:-1]
        if kind == b"blob":
            blobs[path] = content
    return blobs


def checked_out(top: Path, commit: str, paths: Iterable[str]) -> dict[str, bytes]:
    """Like `read_blobs`, but as a checkout would write them: with git's filters and line ends."""
    wanted = sorted(files_at(top, commit).keys() & set(paths))
    with private_index(top, commit) as index, tempfile.TemporaryDirectory() as folder:
        index.run(
            "checkout-index", f"--prefix={folder}/", "-z", "--stdin", stdin=join_paths(wanted)
        )
        return {path: Path(folder, path).read_bytes() for path in wanted}
