"""Starting a run, and resuming one."""

import math
import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.agents.loop.advance import recover, unfinished_step
from keystone.agents.loop.agent import check_agent, without_secrets
from keystone.agents.loop.ignored_code import bring_back, new_ignored_code
from keystone.agents.loop.killed import with_later_edits
from keystone.agents.loop.presets import preset_of
from keystone.agents.loop.step import ActiveStep
from keystone.agents.loop.worktree import Worktree, repository_of
from keystone.errors import RefusedError, UsageError
from keystone.machine.guards import plan_sealed
from keystone.model.loop import Run
from keystone.project.project import Project, open_project
from keystone.stages.work import Work, open_work
from keystone.store import loop, telemetry
from keystone.store.blocks import load_block
from keystone.text.clean import listed
from keystone.text.secrets import MASK
from keystone.vcs import branch as git
from keystone.vcs.history import head, resolve


class Options(Struct, frozen=True):
    """What is None stays as the resumed run has it, or else as the default."""

    agent: str | None = None
    resume: bool = False
    max_steps: int | None = None
    unlimited: bool = False
    step_seconds: float | None = None
    max_hours: float | None = None  # from now
    ignored: tuple[str, ...] = ()  # never committed, though git does not ignore them

    def deadline(self) -> float:
        return time.time() + self.max_hours * 3600 if self.max_hours else math.inf


def start(root: Path, options: Options, branch: str | None = None) -> Run:
    top, last = repository_of(root), loop.load_run(root)
    check_agent(root, options.agent or "")
    _require_no_operation(top)
    if last and (step := unfinished_step(root, last)):
        _leave_behind(step)
    bring_back(root)
    work = _approved_work(root)
    commit = head(top)
    if commit is None:
        raise RefusedError("There is no commit to start from.", "Commit the project first.")
    name = telemetry.new_id()
    branch = branch or f"keystone-run/{name}"
    run = Run(name, work.block.id or "", "", branch, git.current_branch(top), commit)
    run = _with_options(top, run, options)
    _require_clean(work.project, run.ignored)
    return _begun(root, replace(run, ignored=(*run.ignored, *git.ignored_by_rule(top))))


def _leave_behind(step: ActiveStep) -> None:
    """A killed step is given up only if its person has moved on to another branch or block."""
    last = step.run
    killed = f"The run {last.id} was killed in the middle of a step"
    now = (git.current_branch(step.branch.top), load_block(step.root).id)
    if now == (last.branch, last.block):
        raise RefusedError(f"{killed}.", "Run `keystone run --resume`.")
    if changed := step.abandon():
        fix = f"Compare with the earlier version in {step.private.displaced}, then run again."
        raise RefusedError(f"{killed}, and {listed(changed)} changed since it began.", fix)


def resume(root: Path, options: Options) -> Run:
    top = repository_of(root)
    _require_no_operation(top)
    run = _resumable_run(root)
    if options.agent is None and MASK in run.agent:
        cause = "The agent's command held a secret, which was not stored."
        raise UsageError(cause, "Give the command again, with `--agent`.")
    check_agent(root, run.agent if options.agent is None else options.agent)
    bring_back(root)
    if step := unfinished_step(root, run):
        run = recover(with_later_edits(step))
    run = _with_options(top, run, options)
    edited = _require_clean(_approved_work(root).project, run.ignored)
    commit = head(top) or run.head
    if run.ending or edited or commit != run.head:  # a person had a hand in it: score it afresh
        run = replace(run, head=commit, standing=None, repairs=0, agent_failures=0, ending=None)
    ignored = {*run.ignored, *git.ignored_by_rule(top)}.difference(new_ignored_code(top, run))
    # The account may have changed, so the agent is asked again at once.
    return _begun(root, replace(run, ignored=tuple(sorted(ignored)), wait_until=None))


def _begun(root: Path, run: Run) -> Run:
    loop.save_run(root, run)
    git.Branch(repository_of(root), run.branch).attach(run.head)
    return run


def _resumable_run(root: Path) -> Run:
    top, run = repository_of(root), loop.load_run(root)
    anew = "Start one with `keystone run --agent COMMAND`."
    if run is None:
        raise RefusedError("There is no run to resume.", anew)
    if load_block(root).id != run.block:
        raise RefusedError(f"The run {run.id} was for another block.", anew)
    if resolve(top, git.Branch(top, run.branch).ref) is None and run.rows:
        raise RefusedError(f"The branch {run.branch} is gone.", anew)
    # A run with no rows may have been killed before it got to its branch.
    if git.current_branch(top) != run.branch and (run.rows or head(top) != run.head):
        cause = f"The run works on the branch {run.branch}, which is not checked out."
        raise RefusedError(cause, f"Run `git switch {run.branch}`, then resume.")
    return run


def _with_options(top: Path, run: Run, options: Options) -> Run:
    if pattern := preset_of(options.agent or run.agent).own_files:
        git.exclude(top, pattern)
    return replace(
        run,
        agent=without_secrets(options.agent) if options.agent else run.agent,
        max_steps=None if options.unlimited else options.max_steps or run.max_steps,
        step_seconds=options.step_seconds or run.step_seconds,
        ignored=(*run.ignored, *options.ignored),
    )


def _approved_work(root: Path) -> Work:
    work = open_work(open_project(root))
    if refusal := plan_sealed(work.facts, False):
        raise RefusedError(refusal.cause, refusal.fix)
    return work


def _require_no_operation(top: Path) -> None:
    if verb := git.unfinished_operation(top):
        give_up = "reset" if verb == "bisect" else "--abort"
        fix = f"Finish it, or give it up with `git {verb} {give_up}`."
        raise RefusedError(f"A {verb} is under way in this worktree.", fix)


def _require_clean(project: Project, ignored: tuple[str, ...]) -> set[str]:
    """The plan and the contract may have changes, and those that do are returned."""
    worktree = Worktree.of(project, ignored)
    changes = worktree.changes()
    if dirty := sorted(changes - worktree.documents):
        cause = f"The tree is not clean: {listed(dirty, 5)}. Undoing a step would take that too."
        raise RefusedError(
            cause, "Commit or stash it, then run again. `git ls-files -v` shows hidden ones."
        )
    return changes
