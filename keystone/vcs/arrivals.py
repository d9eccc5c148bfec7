"""What merges, pulls and rebases have brought into a branch since its work began."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from keystone.vcs.branch import is_ancestor
from keystone.vcs.changes import changed_between
from keystone.vcs.git import ask, git, split_paths
from keystone.vcs.head import Checkout
from keystone.vcs.history import head, read_blobs
from keystone.vcs.trunk import TRUNKS, fork_point

_MADE_HERE = ("commit", "cherry-pick", "revert", "am", "keystone run")
_REBASED = re.compile(r"\(finish\): .* onto ([0-9a-f]{40,64})$")
_NAMES = ("-r", "-z", "--name-only", "--no-renames", "--relative")


class Arrival(Struct, frozen=True):
    """Other people's edits to `paths`, which took them from one commit to another."""

    before: str
    after: str
    paths: frozenset[str]


def arrivals(root: Path, base: str, begun_on: str | None, mark: str) -> list[Arrival]:
    """Those from the trunk first. Any other branch that holds the file `mark` is the same work."""
    checkout, tip = Checkout.around(root), head(root)
    if not (checkout and tip) or (tip == base and not checkout.merging()):
        return []
    branch, tips = checkout.branch(), [tip, *checkout.merging().split()]
    own, rebased_onto = _made_on(root, {branch, *({begun_on or branch} - {*TRUNKS})})
    forks = [fork for each in tips if (fork := fork_point(root, each, but=branch))]
    merges = _ask_all(root, "rev-list", "--first-parent", "--merges", "--parents", tip, f"^{base}")
    others = (
        *tips[1:],
        *(parent for line in merges for parent in line.split()[2:]),
        *(commit for commit in rebased_onto if is_ancestor(root, commit, tip)),
    )
    found = [*forks]
    for commit in dict.fromkeys(others):
        beyond = _commits(root, commit, base, *forks)
        if beyond and own.isdisjoint(beyond) and not read_blobs(root, commit, [mark]):
            found.append(commit)
    latest = _ask_all(root, "merge-base", "--independent", *found) if found[1:] else found
    each = (_arrival(root, base, x, own) for x in dict.fromkeys(found) if x in latest)
    return [arrival for arrival in each if arrival]


def _arrival(root: Path, base: str, after: str, own: set[str]) -> Arrival | None:
    commits = _commits(root, after, base)
    before = ask(root, "merge-base", base, after) if commits - own else None
    if before is None:
        return None
    paths = set(changed_between(root, before, after))
    if commits & own:  # the trunk has some of this work already, and it is still this work
        theirs = "".join(f"{commit}\n" for commit in commits - own).encode()
        listing = git(root, "diff-tree", "--stdin", "--no-commit-id", *_NAMES, stdin=theirs)
        paths &= set(split_paths(listing))
    return Arrival(before, after, frozenset(paths))


def _made_on(root: Path, branches: Iterable[str]) -> tuple[set[str], list[str]]:
    """The commits that were made on these branches, and those that they were rebased onto."""
    own, onto = set(), []
    form = ("-n200", "--no-show-signature", "--format=%H %gs")
    for branch in branches:
        for line in _ask_all(root, "reflog", "show", *form, f"refs/heads/{branch}", "--"):
            commit, _, message = line.partition(" ")
            if message.startswith(_MADE_HERE):
                own.add(commit)
            elif rebased := _REBASED.search(message):
                own |= _commits(root, commit, rebased[1])
                onto.append(rebased[1])
    return own, onto


def _commits(root: Path, tip: str, *known: str) -> set[str]:
    return set(_ask_all(root, "rev-list", "--no-merges", tip, *(f"^{each}" for each in known)))


def _ask_all(root: Path, *args: str) -> list[str]:
    return (ask(root, *args) or "").splitlines()
