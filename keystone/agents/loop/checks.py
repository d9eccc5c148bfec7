"""The stages that need no agent, and where the workflow leaves the run after them."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.agents.loop.step import ActiveStep
from keystone.errors import RefusedError
from keystone.evidence.loop_rules import ending_of
from keystone.machine.position import command_for
from keystone.model.loop import Ending, Stop
from keystone.model.receipt import Receipt
from keystone.model.workflow import DONE, Builtin, Decision
from keystone.project.executor import Progress
from keystone.project.project import open_project
from keystone.stages.added import run_stage
from keystone.stages.status import status
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import preview, verify
from keystone.stages.work import Work, open_work

ACTOR = "keystone run"
AGENT_STAGES = (Builtin.TEST_FIRST, Builtin.IMPLEMENT, Builtin.DIAGNOSE)


class Checked(Struct, frozen=True):
    receipt: Receipt | None = None  # None when the workflow did not reach verify
    failures: tuple[str, ...] = ()  # of added stages
    ending: Ending | None = None


def measure(root: Path, progress: Progress | None) -> Receipt:
    return preview(open_project(root), progress)


def stage_due(work: Work) -> str:
    """After a fail_spec, a person may have added the missing test, and left the plan alone."""
    stage = status(work.project).next_skill
    is_unproven = stage == Builtin.PLAN and work.state.last_decision == Decision.FAIL_SPEC
    return Builtin.VERIFY if is_unproven else stage


def is_automatic(work: Work, stage: str) -> bool:
    return stage == Builtin.VERIFY or (stage != DONE and bool(work.workflow.stages[stage].run))


def run_checks(step: ActiveStep, progress: Progress | None) -> Checked:
    """Follows the workflow until it needs the agent or a person."""
    done, passed_by = Checked(), set()
    while True:
        work = open_work(open_project(step.root))
        if not is_automatic(work, stage := stage_due(work)):
            return done
        if stage in passed_by:
            detail = "; ".join((f"the workflow came back to {stage}", *done.failures))
            fix = f"Make `{command_for(work.workflow, stage)}` pass."
            return replace(done, ending=Ending(Stop.BLOCKED, detail, fix))
        passed_by.add(stage)
        if stage == Builtin.VERIFY:
            step.commit()
            request = Request(by=ACTOR, strength=step.run.strength)
            receipt = verify(work.project, request, progress).receipt
            done = replace(done, receipt=receipt, ending=ending_of(receipt))
        else:
            done = _added_stage(work, stage, done, progress)
        if done.ending:
            return done


def ending_at(work: Work, stage: str) -> Ending | None:
    """Why the run stops before `stage`; None if it can carry it out."""
    if stage in AGENT_STAGES:
        refusal = work.refusal(stage)
        return Ending(Stop.BLOCKED, refusal.cause, refusal.fix) if refusal else None
    if is_automatic(work, stage):
        return None
    fix = f"Run `{command_for(work.workflow, stage)}`."
    if stage == Builtin.PLAN:
        detail = f"the plan is in question: {work.state.exit_reason}"
        return Ending(Stop.FAIL_SPEC, detail, "Fix the plan, and run `keystone plan approve`.")
    if work.stale_pass():
        return Ending(Stop.BLOCKED, f"the stage {stage} waits for a person", fix)
    return Ending(Stop.PASS, "every criterion has fresh evidence", "" if stage == DONE else fix)


def _added_stage(work: Work, stage: str, done: Checked, progress: Progress | None) -> Checked:
    try:
        step = run_stage(work.project, stage, ACTOR, progress)
    except RefusedError as refusal:
        return replace(done, ending=Ending(Stop.BLOCKED, refusal.cause, refusal.fix))
    if step.decision == f"{stage}-pass":
        return done
    return replace(done, failures=(*done.failures, f"{stage} failed: {'; '.join(step.notes)}"))
