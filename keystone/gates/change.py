"""What "the change" is: all that differs from where the branch began, committed or not."""

import os
from collections.abc import Sequence

from keystone.evidence.memos import has_passed, last_base
from keystone.model.gates import Change, Memo
from keystone.project.project import Project
from keystone.text.patterns import regex
from keystone.vcs.changes import changed_files
from keystone.vcs.files import untracked_files
from keystone.vcs.fingerprint import commit_fingerprint, stamp
from keystone.vcs.git import ask, top_level
from keystone.vcs.history import head, merge_base, resolve
from keystone.vcs.trunk import TRUNKS

_LONG_LIVED = regex(rf"{'|'.join(TRUNKS)}|(?:release|stable)(?:[/-].*)?")


def find_change(project: Project, memos: Sequence[Memo]) -> Change:
    if point := _branch_point(project):
        return change_since(project, *point)
    # With no trunk to compare with, what was committed stays in the change until it has passed.
    root, base, commit = project.root, last_base(memos), head(project.root)
    if (
        commit
        and base
        and base != commit
        and resolve(root, base)  # an amended commit is no ancestor, but still compares
        and not has_passed(memos, commit_fingerprint(root, commit, project.omissions()))
    ):
        return change_since(project, base, base[:7])
    return Change(commit, _files(project, commit))


def change_since(project: Project, commit: str, name: str) -> Change:
    return Change(commit, _files(project, commit), name, has_base=True)


def _files(project: Project, commit: str | None) -> tuple[str, ...]:
    """As in the fingerprint, files beside the project count; they begin with `../`."""
    top = top_level(project.root) or project.root
    omit = project.omissions()
    paths = (os.path.relpath(top / path, project.root) for path in changed_files(top, commit))
    left_out = {*omit.documents, *omit.products}
    # A product that git tracks, such as a snapshot, is work as soon as someone changes it.
    if touched := {p for p, was in omit.products.items() if stamp(project.root / p) != was}:
        left_out -= touched - set(untracked_files(project.root))
    return tuple(path for path in paths if path not in left_out)


def _branch_point(project: Project) -> tuple[str, str] | None:
    """The latest commit that HEAD shares with a trunk, and that trunk's name."""
    root = project.root
    branch = ask(root, "branch", "--show-current") or ""
    remote_default = ask(root, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    default = remote_default.removeprefix("refs/remotes/origin/")
    if branch and (branch == default or _LONG_LIVED.fullmatch(branch)):
        patterns = [f"refs/remotes/*/{branch}"]
    else:
        names = filter(None, (default, *TRUNKS))
        patterns = [f"refs/{place}/{name}" for name in names for place in ("heads", "remotes/*")]
    refs = (ask(root, "for-each-ref", "--format=%(refname:short)", *patterns) or "").split()
    points = {ref: commit for ref in refs or ["@{upstream}"] if (commit := merge_base(root, ref))}
    latest = ask(root, "merge-base", "--independent", *points.values()) if points else None
    return next(((commit, ref) for ref, commit in points.items() if commit in (latest or "")), None)
