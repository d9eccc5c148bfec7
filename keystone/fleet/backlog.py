"""`fleet add`, `cancel` and `retry`."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from keystone.errors import KeystoneError, RefusedError, UsageError
from keystone.fleet import jobs, records
from keystone.fleet.context import Fleet
from keystone.fleet.inputs import plan_files, settings_files, uncommitted_settings
from keystone.fleet.jobs import Files, Kind
from keystone.fleet.queue import Queue
from keystone.fleet.worktrees import remove_closed
from keystone.machine.load import load_workflow
from keystone.model.fleet import ACTIVE, CLOSED, Job, JobStatus
from keystone.plans.locate import plan_file, split_name
from keystone.project.project import Project, open_project
from keystone.text.clean import listed
from keystone.vcs.git import ask
from keystone.vcs.history import resolve

_LONGEST_NAME = 40
_COMMON_NAMES = ("plan", "spec", "requirements", "tasks", "index", "readme")
_HAS_RESULT = (JobStatus.PASSED, JobStatus.CONFLICT, JobStatus.LANDED)
_RETRIED = (JobStatus.FAILED, JobStatus.BLOCKED, JobStatus.CANCELLED, JobStatus.CONFLICT)


def add(fleet: Fleet, given: Sequence[str], base: str | None, after: str | None) -> list[Job]:
    """All the plans or none. One that has an open job already keeps that job."""
    if base and after:
        raise UsageError("--base and --after both say where to start.", "Give one of them.")
    project, known = open_project(fleet.root), fleet.jobs()
    load_workflow(project.root, project.workflow)
    plans = {plan: plan_files(project, plan) for plan in map(project.path_of, given)}
    before = _job_before(known, after, plans, project) if after else None
    after = before.id if before else None
    start = {} if before else _start(fleet, base or "HEAD")
    settings, folder = uncommitted_settings(project), os.path.relpath(fleet.root, fleet.top)
    is_open = {(job.plan, job.after): job for job in known if job.status not in CLOSED}
    fleet.create()
    queue, added = Queue(fleet.database), []
    with fleet.database.transaction() as db:
        if before:
            before = jobs.lock(db, before.id)
            start = {"base": before.commit if before.status in _HAS_RESULT else None}
            start["base_branch"] = before.base_branch
        for plan, files in plans.items():
            job = Job(_new_id(project, plan), plan, folder, project.workflow, time.time())
            same = is_open.get((plan, after))
            is_same_start = same and (not base or same.base == start["base"])
            if same and is_same_start and jobs.read_files(db, same.id, Kind.PLAN) == files:
                added.append(same)
                continue
            jobs.insert(db, replace(job, after=after))
            jobs.write_files(db, job.id, Kind.PLAN, files)
            jobs.write_files(db, job.id, Kind.SETTINGS, settings)
            added.append(queue.put(db, job.id, {}, **start) or job)
    return added


def cancel(fleet: Fleet, job: Job) -> Job:
    """Its worker sees that within a second, and ends the agent."""
    unclosed = tuple(status for status in JobStatus if status not in CLOSED)
    with fleet.database.transaction() as db:
        jobs.end(db, job.id, {"status": unclosed}, JobStatus.CANCELLED, detail="")
        job = jobs.get(db, job.id)
    if job.status == JobStatus.LANDED:
        raise RefusedError(f"{job.id} has landed.", "Take it back with `git revert -m 1`.")
    records.collect(fleet, [job])
    remove_closed(fleet)
    return job


def retry(fleet: Fleet, job: Job) -> Job:
    """It goes on where it stopped, but starts anew after a conflict or with a changed plan."""
    project = open_project(fleet.root)
    if job.status not in _RETRIED:
        fix = "Cancel it first." if job.status in ACTIVE else "To do more, add a new plan."
        raise RefusedError(f"{job.id} is {job.status}, so there is nothing to retry.", fix)
    with fleet.database.transaction() as db:
        plan, stored = (jobs.read_files(db, job.id, kind) for kind in (Kind.PLAN, Kind.RECORD))
    is_here = (project.root / plan_file(project.root, job.plan)).exists()
    now = plan_files(project, job.plan) if is_here else plan
    is_anew = job.status == JobStatus.CONFLICT or job.commit is None or now != plan
    values: dict[str, object] = {"earlier_steps": job.steps, "started": None}
    if is_anew:
        values |= {"commit": None, "worktree": None, "stage": "", "score": None}
        values |= {"steps": 0, "earlier_steps": 0}
        follows_a_branch = job.status == JobStatus.CONFLICT or not job.after
        if follows_a_branch and job.base_branch and resolve(fleet.top, job.base_branch):
            values |= _start(fleet, job.base_branch)
    queue = Queue(fleet.database)
    with fleet.database.transaction() as db:
        if job.after and job.base is None:
            before = jobs.lock(db, job.after)
            values["base"] = before.commit if before.status in _HAS_RESULT else None
        queued = queue.put(db, job.id, {"status": job.status, "attempt": job.attempt}, **values)
        if queued is None:
            raise RefusedError(f"{job.id} has just changed.", "Look at `keystone fleet status`.")
        jobs.write_files(db, job.id, Kind.PLAN, now)
        jobs.write_files(db, job.id, Kind.SETTINGS, settings_files(project))
        if is_anew:
            jobs.drop_files(
                db, job.id, Kind.RECORD, [x for x in stored if not records.is_history(x)]
            )
    return queued


def _job_before(known: Sequence[Job], after: str, plans: dict[str, Files], project: Project) -> Job:
    by_id, chain = {job.id: job for job in known}, []
    if project.path_of(after) in plans:
        chain = [project.path_of(after)]
    else:
        job: Job | None = jobs.find(known, after)
        while job and job.status not in (*CLOSED, *_HAS_RESULT):
            chain.append(job.plan)
            job = by_id.get(job.after or "")
    if circular := [plan for plan in chain if plan in plans]:
        cause = f"--after makes a cycle: {listed(circular)} would wait for itself."
        raise KeystoneError(
            cause, "Add the first plan alone, then the others with `--after` its job."
        )
    return jobs.find(known, after)


def _start(fleet: Fleet, ref: str) -> dict[str, str | None]:
    commit = resolve(fleet.top, ref)
    if commit is None:
        raise KeystoneError(f"There is no commit {ref} to start from.", "Name one with `--base`.")
    if fleet.database.is_shared and not fleet.remote.has(commit):
        cause = f"{fleet.remote.shown} lacks {ref}, so no other machine could start from it."
        raise KeystoneError(cause, "Push it first.")
    return {"base": commit, "base_branch": ask(fleet.top, "rev-parse", "--symbolic-full-name", ref)}


def _new_id(project: Project, plan: str) -> str:
    """The plan's own name, or its folder's where all such plans are called alike."""
    file, part = split_name(project.root, plan)
    path = PurePosixPath(file)
    name = part or (path.parent.name if path.stem.lower() in _COMMON_NAMES else "") or path.stem
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[:_LONGEST_NAME].strip("-")
    return f"{words or 'job'}-{os.urandom(3).hex()}"
