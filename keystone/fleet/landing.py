"""`fleet land`: merging a job, verifying the merged tree, and only then moving the branch."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from keystone.errors import EXIT_BLOCKED, KeystoneError, RefusedError
from keystone.fleet import jobs, opening, records
from keystone.fleet.context import Fleet
from keystone.fleet.inputs import uncommitted_settings
from keystone.fleet.job_branch import JobBranch
from keystone.fleet.jobs import Kind
from keystone.fleet.worktrees import JobWorktree, remove_closed, try_lock
from keystone.model.events import Event
from keystone.model.fleet import Job, JobStatus
from keystone.model.receipt import Receipt
from keystone.model.verdict import Result
from keystone.model.workflow import DONE, Builtin, Decision
from keystone.project.executor import Progress
from keystone.project.project import open_project
from keystone.reports.fleet_text import conflict_note
from keystone.reports.loop_text import verdict_line
from keystone.stages.requirements import requirements
from keystone.stages.review import approve_review
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import verify
from keystone.store import receipts, telemetry
from keystone.store.records import encode
from keystone.store.requirements import load_deliveries
from keystone.store.state_edit import init_state
from keystone.text.clean import listed, one_line
from keystone.vcs import merge
from keystone.vcs.branch import Branch, current_branch, is_ancestor
from keystone.vcs.git import git
from keystone.vcs.history import files_at, resolve

STAGE = "landing"

_LANDABLE = (JobStatus.PASSED, JobStatus.CONFLICT)  # a person may have fixed either side


class CannotTellError(KeystoneError):
    """The merged tree could not be judged, so the job stays as it is."""

    exit_code = EXIT_BLOCKED
    label = "blocked"


def land(
    fleet: Fleet,
    names: Sequence[str],
    into: str | None,
    on_job: Callable[[Job], None],
    progress: Progress | None = None,
) -> list[Job]:
    """A conflict holds back only the jobs that build on that one."""
    chosen = _in_order(fleet.jobs(), fleet.find(names))
    target = into or current_branch(fleet.top)
    if not target or not resolve(fleet.top, f"refs/heads/{target}"):
        cause = f"There is no local branch {into}." if into else "No branch is checked out."
        raise KeystoneError(cause, "Name the branch to land on with `--into`.")
    if not (lock := try_lock(fleet.home / "landing.lock")):
        raise RefusedError("Another `keystone fleet land` is at work here.", "Let it finish.")
    done: dict[str, Job] = {}
    try:
        for job in chosen:
            before = done.get(job.after or "")
            if job.status in _LANDABLE and (not before or before.status == JobStatus.LANDED):
                job = _Landing(fleet, job, target, progress).land()
            done[job.id] = job
            on_job(job)
    finally:
        lock.release()
        records.collect(fleet, fleet.jobs())
        remove_closed(fleet)
    return list(done.values())


def _in_order(known: Sequence[Job], chosen: Sequence[Job]) -> list[Job]:
    """As they were named, but none before the job that it builds on."""
    by_id, ordered = {job.id: job for job in known}, {}

    def put(job: Job) -> None:
        if job.status not in (*_LANDABLE, JobStatus.LANDED):
            cause = f"{job.id} is {job.status}, and only a job that has passed can land."
            raise RefusedError(cause, f"See `keystone fleet log {job.id}`.")
        before = by_id.get(job.after or "")
        if before and before.status != JobStatus.LANDED and job.status in _LANDABLE:
            if before not in chosen:
                cause = f"{job.id} holds the work of {before.id}, which has not landed."
                raise RefusedError(cause, f"Run `keystone fleet land {before.id} {job.id}`.")
            put(before)
        ordered[job.id] = job

    for job in chosen:
        put(job)
    return list(ordered.values())


def _broken_requirements(root: Path, tip: str) -> list[str]:
    """Those whose tests' files the merge changed. The target may have lost others by itself."""
    changed = {path for path, _ in files_at(root, tip).items() - files_at(root, "HEAD").items()}
    return [
        f'the requirement {each.id}, "{one_line(each.text)}"'
        for each in requirements(open_project(root))
        if each.is_open and any(test.partition("::")[0] in changed for test in each.tests)
    ]


class _Landing:
    def __init__(self, fleet: Fleet, job: Job, target: str, progress: Progress | None) -> None:
        self.fleet, self.job, self.target, self.progress = fleet, job, target, progress
        self.actor = open_project(fleet.root).actor()
        self.commit = JobBranch(fleet.remote, job).tip or job.commit or ""
        self.receipt: Receipt | None = None

    def land(self) -> Job:
        """Tries again whenever the target has moved during the verify."""
        top = self.fleet.top
        while tip := resolve(top, f"refs/heads/{self.target}"):
            if is_ancestor(top, self.commit, tip):  # by hand, or just before a kill
                return self._record(JobStatus.LANDED, f"{self.target} has it already")
            worktree = JobWorktree.create(self.fleet, self.job, tip)
            try:
                merged, problem = self._merge_and_verify(worktree, tip)
                if problem:
                    return self._conflict(problem)
                if merge.fast_forward(top, self.target, tip, merged):
                    return self._record(JobStatus.LANDED, f"on {self.target} as {merged[:12]}")
            finally:
                worktree.remove()
        raise KeystoneError(f"The branch {self.target} is gone.", "Name another with `--into`.")

    def _merge_and_verify(self, worktree: JobWorktree, tip: str) -> tuple[str, str]:
        """The commit to land, or else what is wrong with it."""
        job, root = self.job, worktree.root
        if conflicts := merge.merge(worktree.top, self.commit, f"Land {job.id}: {job.plan}"):
            return "", f"it conflicts with {self.target} in {listed(conflicts, 10)}"
        with self.fleet.database.transaction() as db:
            worktree.write(jobs.read_files(db, job.id, Kind.PLAN), over=False)
        worktree.write(uncommitted_settings(open_project(self.fleet.root)))
        try:
            worktree.set_up(self.progress)
        except KeystoneError as error:
            raise CannotTellError(error.cause, "Fix `[fleet] setup`, and land again.") from error

        # The job's own stages are behind it. What is left to ask is asked of the merged tree.
        init_state(root, {"entry_mode": "release-ready", "workflow": "default"})
        project = open_project(root)
        request = Request(str(root / job.plan), base=tip, full=project.config.review_needs_gate)
        receipt = verify(project, replace(request, by=opening.ACTOR), self.progress).receipt
        self.receipt = receipt
        if receipt.result is Result.BLOCKED:
            cause = f"{job.id} could not be verified on {self.target}: {verdict_line(receipt)}"
            raise CannotTellError(cause, receipt.reasons[0].fix)
        if receipt.result is not Result.PASS:
            return "", f"merged with {self.target}, it fails: {verdict_line(receipt)}"
        if broken := _broken_requirements(root, tip):
            return "", f"merged with {self.target}, it leaves unproven {listed(broken)}"
        approve_review(open_project(root), by=self.actor)
        kept = [os.path.relpath(root / path, worktree.top) for path in load_deliveries(root)]
        branch = Branch(worktree.top, worktree.branch)
        return branch.commit(kept, f"Keep the requirements of {job.id}"), ""

    def _conflict(self, problem: str) -> Job:
        changes = git(
            self.fleet.top,
            "diff",
            "--no-ext-diff",
            "--no-color",
            f"{self.job.base}..{self.commit}",
            "--",
        )
        note = conflict_note(problem, self.commit, changes.decode(errors="replace"))
        fix = f"Run `keystone fleet retry {self.job.id}`."
        base = f"refs/heads/{self.target}"
        return self._record(JobStatus.CONFLICT, problem, note=note, fix=fix, base_branch=base)

    def _record(self, status: JobStatus, detail: str, **values: str) -> Job:
        job = self.job.id
        # The branch has moved, whatever became of the job in the meantime.
        only_if = {} if status is JobStatus.LANDED else {"status": _LANDABLE}
        with self.fleet.database.transaction() as db:
            jobs.end(db, job, only_if, status, stage=STAGE, detail=one_line(detail, 900), **values)
            if self.receipt:
                path = f"{receipts.run_folder(self.receipt.id)}/{receipts.RECEIPT}"
                jobs.write_files(db, job, Kind.RECORD, {path: encode(self.receipt)})
            run = records.stored_run(jobs.read_files(db, job, Kind.RECORD))
            if run and status is JobStatus.LANDED:  # closes the job's block for the retro
                event = Event(Builtin.REVIEW, telemetry.now(), Decision.APPROVED, block=run.block)
                jobs.add_event(db, job, replace(event, actor=self.actor, next_skill=DONE))
            return jobs.get(db, job)
