"""Refs on a remote, read and moved without touching the user's index, branches or files."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.text.clean import listed
from keystone.text.secrets import mask, secret_values
from keystone.vcs.git import GitError, ask, git

_FETCH = (
    *("fetch", "--quiet", "--refmap=", "--no-write-fetch-head", "--no-tags", "--no-prune"),
    *("--no-recurse-submodules", "--no-auto-maintenance", "--no-filter"),
)
# These refs are Keystone's own, so the user's pre-push checks have nothing to say about them.
_PUSH = ("push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")


class Remote(Struct, frozen=True):
    top: Path  # of the work tree
    remote: str  # a name, a URL or a path

    @property
    def shown(self) -> str:
        return self._masked(self.remote)

    def tips(self, *patterns: str) -> dict[str, str]:
        """Where the matching refs point on the remote now."""
        listing = os.fsdecode(self._git("ls-remote", "--refs", "--", self.remote, *patterns))
        return {
            ref: commit for commit, ref in (line.split("\t", 1) for line in listing.splitlines())
        }

    def download(self, tips: Mapping[str, str]) -> None:
        """Their objects. No ref changes here."""
        asked = "".join(f"{commit}\n" for commit in tips.values()).encode()
        known = git(self.top, "cat-file", "--batch-check", stdin=asked).splitlines()
        if wanted := [ref for ref, x in zip(tips, known, strict=True) if x.endswith(b"missing")]:
            self._git(*_FETCH, "--", self.remote, *wanted)

    def has(self, commit: str) -> bool:
        """Whether one of its branches or tags leads to the commit."""
        tips = self.tips("refs/heads/*", "refs/tags/*")
        if commit in tips.values():
            return True
        self.download(tips)
        asked = "".join(f"^{tip}\n" for tip in tips.values()).encode()
        return not git(self.top, "rev-list", "-1", commit, "--stdin", stdin=asked)

    def replace(self, tips: Mapping[str, str], expected: Mapping[str, str]) -> None:
        """All of the refs or none, and only if each is still as expected, or else absent."""
        leases = (f"--force-with-lease={ref}:{expected.get(ref, '')}" for ref in tips)
        moves = (f"{commit}:{ref}" for ref, commit in tips.items())
        self._git(*_PUSH, "--atomic", *leases, "--", self.remote, *moves)

    def _git(self, *args: str) -> bytes:
        try:
            return git(self.top, *args)
        except GitError as error:
            fix = f"Check that you can reach {self.shown}, and may use Keystone's refs there."
            raise GitError(self._masked(error.cause), fix) from None

    def _masked(self, text: str) -> str:
        """A URL's user name may be a token too."""
        _, is_url, rest = self.remote.partition("://")
        login = rest.partition("/")[0].rpartition("@")[0]
        return mask(text, (*([f"{login}@"] if is_url and login else []), *secret_values()))


class RemoteRef(Remote, frozen=True):
    ref: str

    def tip(self) -> str | None:
        return self.tips(self.ref).get(self.ref)

    def fetch(self) -> str | None:
        """The tip, with its objects. The ref only grows, so a later fetch brings them too."""
        tip = self.tip()
        if tip and tip != ask(self.top, "rev-parse", "--verify", "--quiet", self.ref):
            self._git(*_FETCH, "--", self.remote, self.ref)
            self._remember(tip)
        return tip

    def push(self, commit: str) -> None:
        """Never forced: git refuses it if someone else has pushed since the commit's parent."""
        self._git(*_PUSH, "--", self.remote, f"{commit}:{self.ref}")
        self._remember(commit)

    def _remember(self, commit: str) -> None:
        """Only to keep the next fetch small, so it may lose to another worktree's."""
        with suppress(GitError):
            git(self.top, "update-ref", self.ref, commit)


def choose_remote(top: Path, given: str | None) -> str:
    """The remote that was named; else `origin`, or the only one."""
    names = (ask(top, "remote") or "").splitlines()
    if given:
        # Git would read a relative path from the top of the work tree.
        return os.path.abspath(given) if given not in names and os.path.exists(given) else given
    if "origin" in names or len(names) == 1:
        return "origin" if "origin" in names else names[0]
    if names:
        raise KeystoneError(f"There are several remotes: {listed(names)}.", "Name one of them.")
    raise KeystoneError("This repository has no remote.", "Name a URL, or run `git remote add`.")
