"""One job on one worker. A step ends with its commit pushed, and then its records stored."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from keystone.agents.loop.advance import advance
from keystone.agents.loop.drive import Interrupt
from keystone.agents.loop.starting import Options
from keystone.errors import KeystoneError
from keystone.fleet import jobs, opening, records
from keystone.fleet.context import Fleet
from keystone.fleet.database import JOBS, DatabaseError
from keystone.fleet.job_branch import BranchMovedError, JobBranch
from keystone.fleet.jobs import Kind
from keystone.fleet.queue import Queue
from keystone.fleet.worktrees import JobWorktree
from keystone.model.fleet import ACTIVE, Job, JobStatus
from keystone.model.loop import Ending, Run, Stop
from keystone.store import loop
from keystone.store.state_view import load_state
from keystone.system.crash import crash_error
from keystone.text.clean import one_line
from keystone.vcs.git import GitError

Result = TypeVar("Result")

_RETRY_SECONDS = 2
_SIGNAL_SECONDS = 0.3  # Ctrl-C also fails a git command, a moment before we hear of it
_STATUSES = {
    Stop.PASS: JobStatus.PASSED,
    Stop.OUT_OF_STEPS: JobStatus.FAILED,
    Stop.FAIL_SPEC: JobStatus.FAILED,
    Stop.BLOCKED: JobStatus.BLOCKED,
}


class Shared(Struct, frozen=True):
    """What all of a worker's attempts have in common."""

    fleet: Fleet
    queue: Queue
    worker: str
    options: Options
    say: Callable[[str], None]
    stopping: threading.Event

    def stored(self, change: Callable[[sa.Connection], Result]) -> Result:
        """Waits for the database for as long as it is away."""
        while True:
            with suppress(DatabaseError), self.fleet.database.transaction() as db:
                return change(db)
            time.sleep(_RETRY_SECONDS)


class Attempt:
    """It lasts as long as its claim on the job."""

    def __init__(self, shared: Shared, job: Job) -> None:
        self.job = job
        self.claim = job.claim
        self.interrupted = threading.Event()
        self._shared, self._fleet = shared, shared.fleet
        self._worktree: JobWorktree | None = None
        self._branch: JobBranch | None = None
        self.run: Run | None = None
        self._stored: dict[str, bytes] = {}

    @classmethod
    def claiming(cls, shared: Shared, job: str, attempt: int) -> "Attempt | None":
        """None if the job has ended, or was queued again since."""
        values = {
            "status": JobStatus.RUNNING,
            "claim": os.urandom(8).hex(),
            "worker": shared.worker,
            "started": sa.func.coalesce(JOBS.c.started, time.time()),
        }
        wanted = {"attempt": attempt, "status": ACTIVE}
        claimed = shared.stored(lambda db: jobs.update(db, job, wanted, **values))
        return cls(shared, claimed) if claimed else None

    def step(self) -> bool:
        """False once this attempt is over."""
        try:
            run = self._advance(self.run) if self.run else self._open()
            self._save(run)
            if run.ending:
                self._end(run.ending)
            return run.ending is None
        except (Interrupt, BranchMovedError):
            self._save_if_stopping()
        except Exception as error:
            if not self._shared.stopping.wait(_SIGNAL_SECONDS):
                told = error if isinstance(error, KeystoneError) else crash_error(error)
                self._end(Ending(Stop.BLOCKED, told.cause, told.fix))
        return False

    def close(self) -> None:
        if self._worktree:
            self._worktree.close()

    def _open(self) -> Run:
        fleet, options = self._fleet, self._shared.options
        branch = self._branch = self._reaching(lambda: JobBranch(fleet.remote, self.job))
        if self.job.commit and (theirs := branch.persons_commit()):
            self._update(commit=theirs, worktree=None)
        commit = self.job.commit or self._reaching(lambda: opening.fetch_base(fleet, self.job))
        self._reaching(lambda: branch.push(commit))

        job = self.job
        plan, settings, self._stored = self._shared.stored(
            lambda db: [
                jobs.read_files(db, job.id, x) for x in (Kind.PLAN, Kind.SETTINGS, Kind.RECORD)
            ]
        )
        earlier = opening.earlier_worktree(fleet, job)
        worktree = self._worktree = earlier or JobWorktree.create(fleet, job, commit)
        worktree.write(settings)
        if not earlier:
            self._update(stage="setup")
            opening.fill(worktree, job, plan, self._stored)
            options = replace(options, ignored=opening.prepare(worktree, self._watch))
        if job.commit:
            return opening.resume_run(worktree, job, options)
        self._update(stage="plan")
        return opening.start_run(worktree, job, options, self._watch)

    def _advance(self, run: Run) -> Run:
        assert self._worktree
        if run.wait_until:
            self._wait(run.wait_until - time.time(), run.rows[-1].description)
        self._watch("", "")
        return advance(self._worktree.root, self._shared.options.agent, self._watch)

    def _save(self, run: Run) -> None:
        worktree, branch, job = self._worktree, self._branch, self.job.id
        assert worktree and branch
        if run.head != branch.tip:
            self._reaching(lambda: branch.push(run.head))
        files = records.read_records(worktree.root, run)
        changed = {path: data for path, data in files.items() if self._stored.get(path) != data}

        def store(db: sa.Connection) -> None:
            jobs.drop_files(db, job, Kind.RECORD, self._stored.keys() - files.keys())
            jobs.write_files(db, job, Kind.RECORD, changed)

        self._update(
            store,
            commit=run.head,
            worktree=worktree.name,
            stage=load_state(worktree.root).next_skill or "",
            steps=run.steps,
            score=run.standing and run.standing.score,
            revision=JOBS.c.revision + 1,
        )
        for row in run.rows[len(self.run.rows) :] if self.run else ():
            self._shared.say(f"{job}: {row.stage} {row.status}: {one_line(row.description)}")
        self.run, self._stored = run, files

    def _save_if_stopping(self) -> None:
        """What the interrupted step left. If that fails, this worktree still has it."""
        if self._shared.stopping.is_set() and self._worktree and self.run:
            with suppress(Interrupt, BranchMovedError, KeystoneError):
                self._save(loop.load_run(self._worktree.root) or self.run)

    def _end(self, ending: Ending) -> None:
        job, status, queue = self.job, _STATUSES[ending.result], self._shared.queue
        detail = one_line(ending.detail, 900)
        fix = "" if status is JobStatus.PASSED else one_line(ending.fix, 900)
        facts = {
            "detail": detail,
            "fix": fix,
            "seconds": round(time.time() - (job.started or 0), 1),
        }

        def store(db: sa.Connection) -> Job | None:
            ended = jobs.end(db, job.id, {"claim": self.claim}, status, **facts)
            if ended and status is JobStatus.PASSED:
                for follower in jobs.select(db, JOBS.c.after == job.id, JOBS.c.base.is_(None)):
                    queue.put(db, follower.id, {"status": JobStatus.QUEUED}, base=job.commit)
            return ended

        if self._shared.stored(store):
            self._shared.say(f"{job.id}: {status.upper()}: {detail}")

    def _update(self, also: Callable[[sa.Connection], None] | None = None, **values: Any) -> None:
        def store(db: sa.Connection) -> Job | None:
            job = jobs.update(db, self.job.id, {"claim": self.claim}, **values)
            if job and also:
                also(db)
            return job

        if (job := self._shared.stored(store)) is None:
            raise Interrupt
        self.job = job

    def _reaching(self, action: Callable[[], Result]) -> Result:
        """Waits for the remote for as long as it is away."""
        seconds = 1
        while True:
            try:
                return action()
            except GitError as error:
                if not self._fleet.database.is_shared:
                    raise
                self._wait(seconds, f"waiting for the remote: {error.cause}")
                seconds = min(seconds * 2, 60)

    def _wait(self, seconds: float, why: str) -> None:
        self._update(status=JobStatus.WAITING, detail=one_line(why, 900))
        self.interrupted.wait(seconds)
        self._watch("", "")
        self._update(status=JobStatus.RUNNING, detail="")

    def _watch(self, command: str, line: str) -> None:
        if self.interrupted.is_set() or self._shared.stopping.is_set():
            raise Interrupt
