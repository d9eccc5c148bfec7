"""The branches that a team's work is merged into."""

from pathlib import Path

from keystone.vcs.git import ask
from keystone.vcs.head import current_branch

TRUNKS = ("main", "master", "develop", "trunk")


def fork_point(root: Path, commit: str = "HEAD", *, but: str | None = None) -> str | None:
    """The latest commit in the history of `commit` that a trunk has, here or on a remote.

    The local branch `but` does not count.
    """
    default = ask(root, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    default = default.removeprefix("refs/remotes/origin/")
    refs = _refs(root, *TRUNKS)
    # A clone of a checkout takes whichever branch that had open for the default.
    if default and default not in TRUNKS and not (refs and default == current_branch(root)):
        refs += _refs(root, default)
    refs = [ref for ref in refs if ref != f"refs/heads/{but}"]
    return ask(root, "merge-base", commit, *refs) if refs else None


def _refs(root: Path, *names: str) -> list[str]:
    patterns = (f"refs/{at}/{name}" for name in names for at in ("heads", "remotes/*"))
    return (ask(root, "for-each-ref", "--format=%(refname)", *patterns) or "").split()
