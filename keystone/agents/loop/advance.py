"""Advancing a run by one step. All that it needs is on disk, before and after."""

from pathlib import Path

from msgspec.structs import replace

from keystone.agents.loop import checks
from keystone.agents.loop.ignored_code import without_ignored_code
from keystone.agents.loop.killed import marking_alive
from keystone.agents.loop.outcome import Outcome, with_row
from keystone.agents.loop.step import ActiveStep
from keystone.agents.loop.turn import Turn, kept, undone
from keystone.agents.loop.worktree import Worktree
from keystone.evidence import loop_rules
from keystone.model.loop import Ending, Run, StepStatus, Stop
from keystone.project.executor import Progress
from keystone.project.project import Project, open_project
from keystone.reports.loop_text import verdict_line
from keystone.stages.work import Work, open_work
from keystone.store import loop, telemetry
from keystone.system.watchdog import wait_for_watchdog
from keystone.text.clean import counted
from keystone.vcs.branch import Branch


def advance(root: Path, agent: str | None = None, progress: Progress | None = None) -> Run:
    """Records one more row, or the ending. `agent` is the stored command with its secrets."""
    run = loop.load_run(root)
    assert run, "a run is started or resumed before it is advanced"
    if run.ending:
        return run
    work = open_work(open_project(root))
    if run.standing is None:
        return _saved(root, _baseline(work.project, run, progress))
    stage = checks.stage_due(work)
    if ending := _ending(work, run, stage):
        if ending.result is Stop.PASS:
            ending = without_ignored_code(root, run, ending, progress)
        return _saved(root, replace(run, ending=ending))

    step = ActiveStep.begin(work, run, stage)
    try:
        with marking_alive(root):
            if stage in checks.AGENT_STAGES:
                outcome = Turn(step, agent or run.agent, progress).take()
            else:
                outcome = kept(step, checks.run_checks(step, progress))
    except BaseException:
        recover(step)  # now, so that whatever changes before the resume is a person's doing
        raise
    return _finish(step, outcome)


def unfinished_step(root: Path, run: Run) -> ActiveStep | None:
    """The step that was under way when the run was killed. Its agent has ended on return."""
    before = loop.load_checkpoint(root)
    if before is None:
        return None
    step = ActiveStep(root, run, before)
    if step.private.is_there():
        wait_for_watchdog(step.private.pid_file)
    if (before.run, before.iteration) == (run.id, len(run.rows)):
        return step
    step.close()
    return None


def recover(step: ActiveStep) -> Run:
    """What the step left is committed, and is scored together with the next attempt."""
    violations = step.restore()
    step.keep_output()
    if violations and not step.was_killed:
        why = "; ".join(("undone", *violations))
        return _finish(step, undone(step, StepStatus.INTERRUPTED, why, step.run.head))
    commit = step.commit()
    if violations:
        step.restore_documents()
        commit = step.commit()
    if step.was_killed and commit != step.run.head:  # some may be a person's: never go back past it
        step = replace(step, run=replace(step.run, standing=None))
    said = "; ".join(("to be taken up again", *violations))
    return _finish(step, Outcome(StepStatus.INTERRUPTED, said, commit, commit))


def _baseline(project: Project, run: Run, progress: Progress | None) -> Run:
    worktree = Worktree.of(project, run.ignored)
    branch = Branch(worktree.top, run.branch)
    commit = branch.commit(worktree.changes() & worktree.documents, "Add the approved plan")
    receipt = checks.measure(project.root, progress)
    ending = loop_rules.ending_at_baseline(receipt)
    outcome = Outcome(
        StepStatus.BASELINE, verdict_line(receipt), commit, commit, receipt, ending=ending
    )
    return with_row(run, "start", outcome, telemetry.now())


def _ending(work: Work, run: Run, stage: str) -> Ending | None:
    if ending := checks.ending_at(work, stage):
        return ending
    if run.agent_failures >= loop_rules.MOST_AGENT_FAILURES:
        detail = f"{run.agent_failures} times in a row, {run.rows[-1].description}"
        log = loop.log_path(run, run.rows[-1].iteration)
        return Ending(Stop.BLOCKED, detail, f"Check the agent and `--step-timeout`. Log: {log}")
    if stage in checks.AGENT_STAGES and not run.has_steps(1):
        fix = "Look at the results. To go on, raise `--max-steps`."
        return Ending(Stop.OUT_OF_STEPS, f"no pass in {counted(run.steps, 'step')}", fix)
    return None


def _finish(step: ActiveStep, outcome: Outcome) -> Run:
    ending = outcome.ending
    outcome = replace(
        outcome,
        description=step.masked(outcome.description),
        ending=ending and replace(ending, detail=step.masked(ending.detail)),
    )
    run = with_row(step.run, step.before.stage, outcome, telemetry.now())
    loop.save_run(step.root, run)
    step.close()
    return run


def _saved(root: Path, run: Run) -> Run:
    loop.save_run(root, run)
    return run
