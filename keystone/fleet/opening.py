"""Getting a job's run ready on this machine: from its plan, or from its last finished step."""

from msgspec.structs import replace

from keystone.agents.loop.starting import Options, resume, start
from keystone.errors import KeystoneError
from keystone.fleet.context import Fleet
from keystone.fleet.jobs import Files
from keystone.fleet.worktrees import JobWorktree
from keystone.model.fleet import Job
from keystone.model.loop import DEFAULT_STEPS, Run
from keystone.project.executor import Progress
from keystone.project.project import open_project
from keystone.stages.approve import Approval, approve
from keystone.store import layout, loop
from keystone.store.state_edit import init_state
from keystone.vcs.branch import edited_files, new_files
from keystone.vcs.history import resolve

ACTOR = "keystone fleet"


def fetch_base(fleet: Fleet, job: Job) -> str:
    assert job.base
    if not resolve(fleet.top, job.base):
        fleet.remote.download(fleet.remote.tips("refs/heads/*", "refs/tags/*"))
    if not resolve(fleet.top, job.base):
        cause = f"{fleet.remote.shown} lacks {job.base[:12]}, the commit that the job starts from."
        raise KeystoneError(cause, "Push it.")
    return job.base


def earlier_worktree(fleet: Fleet, job: Job) -> JobWorktree | None:
    """The one with the last finished step, if it is here and free. It has any later work too."""
    is_here = job.worktree and layout.has_state(fleet.home / job.worktree / job.folder)
    return JobWorktree.take(fleet, job, job.worktree) if job.worktree and is_here else None


def prepare(worktree: JobWorktree, progress: Progress) -> tuple[str, ...]:
    """Runs the set-up. Returns the files that it wrote, which are no part of the work."""
    before = {*new_files(worktree.top, ()), *edited_files(worktree.top)}
    worktree.set_up(progress)
    return tuple(sorted({*new_files(worktree.top, ()), *edited_files(worktree.top)} - before))


def start_run(worktree: JobWorktree, job: Job, options: Options, progress: Progress) -> Run:
    root = worktree.root
    is_own = job.workflow != open_project(root).config.workflow
    init_state(root, {"workflow": job.workflow} if is_own else {})
    approve(open_project(root), Approval(str(root / job.plan), by=ACTOR), progress)
    run = start(root, options, worktree.branch)
    run = replace(run, origin=None, strength=True, note=job.note)
    loop.save_run(root, run)
    return run


def resume_run(worktree: JobWorktree, job: Job, options: Options) -> Run:
    """The limit on steps counts from the latest retry."""
    run = loop.load_run(worktree.root)
    assert run
    loop.save_run(worktree.root, replace(run, branch=worktree.branch))
    limit = job.earlier_steps + (options.max_steps or DEFAULT_STEPS)
    return resume(worktree.root, replace(options, max_steps=limit))


def fill(worktree: JobWorktree, job: Job, plan: Files, records: Files) -> None:
    """What the branch holds has the last word, once the job has started."""
    worktree.write(plan, over=job.commit is None)
    worktree.write(records, over=False)
