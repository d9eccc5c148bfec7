"""A job's branch on the remote, which only the worker that holds the job can move.

Each push also moves a lease ref, atomically, and only from the value that this worker last saw.
A worker that takes a job over pushes first, so one that wakes again is refused. The lease's
commits have every tip as a parent, so nothing that was pushed is ever lost.
"""

import os

from keystone.errors import KeystoneError
from keystone.model.fleet import Job
from keystone.vcs.git import GitError, git
from keystone.vcs.history import resolve
from keystone.vcs.remote import Remote

_IDENTITY = ("-c", "user.name=keystone", "-c", "user.email=keystone@localhost")
_TRIES = 3  # git can trip over a worktree that another slot is making


class BranchMovedError(Exception):
    """Another worker or a person has pushed since."""


class JobBranch:
    """Its methods raise `GitError` when the remote cannot be reached."""

    def __init__(self, remote: Remote, job: Job) -> None:
        self._remote = remote
        self._ref = f"refs/heads/{job.branch}"
        self._lease = f"refs/keystone/leases/{job.id}"
        self._tips = self._read()
        remote.download(self._tips)

    @property
    def tip(self) -> str | None:
        return self._tips.get(self._ref)

    def persons_commit(self) -> str | None:
        """The tip, unless a worker pushed it."""
        lease = self._tips.get(self._lease)
        return self.tip if lease and resolve(self._remote.top, f"{lease}^") != self.tip else None

    def push(self, commit: str) -> None:
        parents = (
            word for tip in dict.fromkeys((commit, *self._tips.values())) for word in ("-p", tip)
        )
        message = f"Lease {os.urandom(8).hex()}"
        making = ("commit-tree", "--no-gpg-sign", *parents, "-m", message, f"{commit}^{{tree}}")
        lease = git(self._remote.top, *_IDENTITY, *making).decode().strip()
        wanted = {self._ref: commit, self._lease: lease}
        for _ in range(_TRIES):
            try:
                self._remote.replace(wanted, expected=self._tips)
                break
            except GitError as error:
                refusal = error
            if (found := self._read()) == wanted:  # only the answer was lost
                break
            if found != self._tips:
                raise BranchMovedError
        else:
            fix = "If the branch is checked out, switch away. Else check that you may push to it."
            raise KeystoneError(refusal.cause, fix)
        self._tips = wanted

    def _read(self) -> dict[str, str]:
        return self._remote.tips(self._ref, self._lease)
