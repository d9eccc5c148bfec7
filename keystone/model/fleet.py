"""A fleet's job. Its fields are the columns of the stored table."""

from enum import StrEnum

from msgspec import Struct

DEFAULT_LEASE_SECONDS = 60


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"  # for a usage limit to end, or for the remote
    PASSED = "passed"
    FAILED = "failed"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"
    CONFLICT = "conflict"
    LANDED = "landed"


ACTIVE = (JobStatus.QUEUED, JobStatus.RUNNING, JobStatus.WAITING)
CLOSED = (JobStatus.CANCELLED, JobStatus.LANDED)  # its worktrees are removed


class Job(Struct, frozen=True):
    id: str
    plan: str  # from the project's root
    folder: str  # the project's root, from git's top level
    workflow: str
    added: float  # times are in seconds since 1970
    base: str | None = None  # the commit to start from; None until the job before it has passed
    base_branch: str | None = None  # where a new start takes its base from
    after: str | None = None
    status: str = JobStatus.QUEUED
    stage: str = ""
    steps: int = 0
    earlier_steps: int = 0  # those before the latest retry, which do not count against the limit
    score: float | None = None
    detail: str = ""
    fix: str = ""
    note: str = ""  # for the agent's briefs
    commit: str | None = None  # of the last finished step
    worktree: str | None = None  # the name of the one in which that step was done
    worker: str | None = None
    started: float | None = None  # since it was added or retried
    attempt: int = 0  # rises each time the job is put in the queue
    claim: str | None = None  # a worker may write to the job only while this is the one it set
    revision: int = 0  # rises when the job's files change
    number: int | None = None  # the order of adding

    @property
    def branch(self) -> str:
        return f"keystone/{self.id}"

    @property
    def can_go_on(self) -> bool:
        return self.status in ACTIVE and self.base is not None
