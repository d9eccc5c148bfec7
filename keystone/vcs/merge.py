"""Merging with nobody there to answer, and moving a branch without touching anyone's edits."""

import os
from pathlib import Path

from keystone.errors import RefusedError
from keystone.vcs.git import GitError, ask, git, join_paths, split_paths
from keystone.vcs.history import files_at, resolve
from keystone.vcs.objects import identity

_PLAIN = ("-c", "core.hooksPath=/dev/null", "-c", "rerere.enabled=false")
_MERGE = ("merge", "--quiet", "--no-autostash", "--no-verify-signatures", "--no-squash", "--commit")


def merge(top: Path, commit: str, message: str) -> list[str]:
    """Commits the merge, or returns the files that conflict."""
    asked = (*_MERGE, "--no-ff", "--no-edit", "--no-gpg-sign", "-m", message, commit)
    try:
        git(top, *_PLAIN, *identity(top), *asked)
    except GitError:
        if conflicts := split_paths(git(top, "diff", "-z", "--name-only", "--diff-filter=U")):
            return conflicts
        raise
    return []


def fast_forward(top: Path, branch: str, old: str, new: str) -> bool:
    """False if the branch is no longer at `old`. Where it is checked out, the files follow."""
    ref = f"refs/heads/{branch}"
    if resolve(top, ref) != old:
        return False
    checkout = ask(top, "for-each-ref", "--format=%(worktreepath)", ref)
    try:
        if checkout:
            _update_checkout(Path(checkout), old, new)
        else:  # unlike `update-ref`, this refuses a branch that is being rebased
            git(top, *_PLAIN, "fetch", "--quiet", "--no-write-fetch-head", ".", f"{new}:{ref}")
    except GitError as error:
        if resolve(top, ref) != old:
            return False
        fix = "Commit, stash or move what is in the way, then land again."
        raise RefusedError(f"{branch} was left as it is. {error.cause}", fix) from error
    return True


def _update_checkout(top: Path, old: str, new: str) -> None:
    """An uncommitted file that is just what the commit brings, as a plan is, is not in the way."""
    coming = dict(files_at(top, new).items() - files_at(top, old).items())
    staged = set(split_paths(git(top, "diff", "-z", "--name-only", "--cached")))
    present = [x for x in coming if "\n" not in x and x not in staged and (top / x).is_file()]
    asked = os.fsencode("".join(f"{path}\n" for path in present))
    blobs = git(top, "hash-object", "--stdin-paths", stdin=asked).decode().split()
    same = join_paths(
        path for path, blob in zip(present, blobs, strict=True) if coming[path] == blob
    )
    git(top, "update-index", "--add", "-z", "--stdin", stdin=same)
    try:
        git(top, *_PLAIN, *_MERGE, "--ff-only", "--no-overwrite-ignore", new)
    except GitError:
        if same:
            unstaging = ("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
            git(top, "--literal-pathspecs", *unstaging, stdin=same)
        raise
