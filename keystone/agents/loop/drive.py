"""Starting or resuming a run, and advancing it until it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from keystone.agents.loop.advance import advance, recover, unfinished_step
from keystone.agents.loop.agent import check_agent, without_secrets
from keystone.agents.loop.step import ActiveStep
from keystone.agents.loop.worktree import Worktree, repository_of
from keystone.errors import RefusedError, UsageError
from keystone.machine.guards import plan_sealed
from keystone.model.loop import Row, Run
from keystone.project.executor import Progress
from keystone.project.project import Project, open_project
from keystone.stages.work import Work, open_work
from keystone.store import loop, telemetry
from keystone.store.blocks import load_block
from keystone.store.state import require_state
from keystone.text.clean import listed
from keystone.text.secrets import MASK
from keystone.vcs.branch import Branch, current_branch, ignored_by_rule, own_file
from keystone.vcs.history import head, resolve


@dataclass(frozen=True)
class Options:
    """What is None stays as the resumed run has it, or else as the default."""

    agent: str | None = None
    resume: bool = False
    max_steps: int | None = None
    unlimited: bool = False
    step_seconds: float | None = None


def drive(
    root: Path, options: Options, on_row: Callable[[Row], None], progress: Progress | None = None
) -> Run:
    require_state(root)
    with _alone(root):
        run = _resume(root, options, on_row) if options.resume else _start(root, options)
        while run.ending is None:
            known = len(run.rows)
            run = advance(root, options.agent, progress)
            for row in run.rows[known:]:
                on_row(row)
        return run


@contextmanager
def _alone(root: Path) -> Iterator[None]:
    """One run to a worktree, since two would share its HEAD. The lock dies with its process."""
    path = own_file(repository_of(root), "keystone-run")
    try:
        held = FileLock(path, timeout=0, fallback_to_soft=False).acquire()
    except Timeout as error:
        fix = "Let it finish, or start this one in a worktree of its own (`git worktree add`)."
        raise RefusedError("Another `keystone run` is at work in this worktree.", fix) from error
    with held:
        yield


def _start(root: Path, options: Options) -> Run:
    top, last = repository_of(root), loop.load_run(root)
    check_agent(root, options.agent or "")
    if last and (step := unfinished_step(root, last)):
        _leave_behind(step)
    work = _approved_work(root)
    commit = head(top)
    if commit is None:
        raise RefusedError("There is no commit to start from.", "Commit the project first.")
    _require_clean(work.project)
    name = telemetry.new_id()
    run = Run(name, work.block.id or "", "", f"keystone-run/{name}", current_branch(top), commit)
    run = _with_options(replace(run, ignored=ignored_by_rule(top)), options)
    loop.save_run(root, run)
    Branch(top, run.branch).attach(commit)
    return run


def _leave_behind(step: ActiveStep) -> None:
    """A killed step is given up only if its person has moved on to another branch or block."""
    last = step.run
    killed = f"The run {last.id} was killed in the middle of a step"
    now = (current_branch(step.branch.top), load_block(step.root).id)
    if now == (last.branch, last.block):
        raise RefusedError(f"{killed}.", "Run `keystone run --resume`.")
    if changed := step.abandon():
        fix = f"Compare with the earlier version in {step.private.displaced}, then run again."
        raise RefusedError(f"{killed}, and {listed(changed)} changed since it began.", fix)


def _resume(root: Path, options: Options, on_row: Callable[[Row], None]) -> Run:
    top, run = repository_of(root), _resumable_run(root)
    if options.agent is None and MASK in run.agent:
        cause = "The agent's command held a secret, which was not stored."
        raise UsageError(cause, "Give the command again, with `--agent`.")
    check_agent(root, run.agent if options.agent is None else options.agent)
    if step := unfinished_step(root, run):
        run = recover(step)
        on_row(run.rows[-1])
    edited = _require_clean(_approved_work(root).project, run.ignored)
    commit = head(top) or run.head
    if run.ending or edited or commit != run.head:  # a person had a hand in it: score it afresh
        run = replace(run, head=commit, standing=None, repairs=0, agent_failures=0, ending=None)
    ignored = tuple(sorted({*run.ignored, *ignored_by_rule(top)}))
    run = _with_options(replace(run, ignored=ignored), options)
    loop.save_run(root, run)
    Branch(top, run.branch).attach(commit)
    return run


def _resumable_run(root: Path) -> Run:
    top, run = repository_of(root), loop.load_run(root)
    anew = "Start one with `keystone run --agent COMMAND`."
    if run is None:
        raise RefusedError("There is no run to resume.", anew)
    if load_block(root).id != run.block:
        raise RefusedError(f"The run {run.id} was for another block.", anew)
    if resolve(top, Branch(top, run.branch).ref) is None and run.rows:
        raise RefusedError(f"The branch {run.branch} is gone.", anew)
    # A run with no rows may have been killed before it got to its branch.
    if current_branch(top) != run.branch and (run.rows or head(top) != run.head):
        cause = f"The run works on the branch {run.branch}, which is not checked out."
        raise RefusedError(cause, f"Run `git switch {run.branch}`, then resume.")
    return run


def _with_options(run: Run, options: Options) -> Run:
    return replace(
        run,
        agent=without_secrets(options.agent) if options.agent else run.agent,
        max_steps=None if options.unlimited else options.max_steps or run.max_steps,
        step_seconds=options.step_seconds or run.step_seconds,
    )


def _approved_work(root: Path) -> Work:
    work = open_work(open_project(root))
    if refusal := plan_sealed(work.facts, False):
        raise RefusedError(refusal.cause, refusal.fix)
    return work


def _require_clean(project: Project, ignored: tuple[str, ...] = ()) -> set[str]:
    """The plan and the contract may have changes, and those that do are returned."""
    worktree = Worktree.of(project, ignored)
    changes = worktree.changes()
    if dirty := sorted(changes - worktree.documents):
        cause = f"The tree is not clean: {listed(dirty, 5)}. Undoing a step would take that too."
        raise RefusedError(cause, "Commit or stash it, then run again.")
    return changes
