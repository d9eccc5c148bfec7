"""`status`: where the work stands, and whether its evidence is fresh."""

from collections.abc import Iterable

from keystone.machine.position import command_for, next_stage
from keystone.model.block import ELSEWHERE, Block
from keystone.model.outcomes import CriterionLine, Status
from keystone.model.plans import Criterion
from keystone.model.receipt import Receipt
from keystone.model.verdict import Result
from keystone.model.workflow import DONE, Builtin, Decision
from keystone.project.project import Project
from keystone.stages import freshness
from keystone.stages.work import Work, open_work
from keystone.store import layout


def status(project: Project) -> Status:
    work = open_work(project)
    state, receipt = work.state, work.receipt()
    evidence, detail = _evidence(work, receipt)
    stage = next_stage(work.workflow, work.facts)
    if stage == Builtin.REVIEW and evidence != "fresh":
        stage = Builtin.VERIFY
    if work.block.closed and work.block.reviewed_run == ELSEWHERE:
        stage = DONE
    return Status(
        workflow=work.workflow.name,
        block=work.block.id,
        current_stage=state.current_stage,
        last_decision=state.last_decision,
        next_skill=stage,
        next_command=command_for(work.workflow, stage),
        verify_result=state.verify_result,
        evidence=evidence,
        detail=detail,
        plan=project.plan,
        criteria=criterion_lines(work.block.seal.criteria if work.block.seal else (), receipt),
        escalate=state.escalate,
        controlled_exception=work.facts.exception,
        shared_review=shared_review(project, work.block),
    )


def shared_review(project: Project, block: Block) -> str | None:
    """It is shown, and opens no guard: only a run in this clone does that."""
    if not (block.id and (project.root / layout.SHARED).is_dir()):
        return None
    from keystone.store.events import pulled_events

    reviews = (x for x in pulled_events(project.root, block.id) if x.skill == Builtin.REVIEW)
    latest = max(reviews, key=lambda event: event.ts, default=None)
    if latest is None:
        return None
    if latest.decision == Decision.REJECTED:
        return f"rejected by {latest.actor} at {latest.ts}: {latest.note}"
    is_current = latest.tree == project.fingerprint()
    said = f"approved by {latest.actor}, {'on these files' if is_current else 'on other files'}"
    closing = "; `git pull` closes the block here, once they have pushed its requirements"
    return said + (f" ({latest.note})" if latest.note else "") + closing * (not block.closed)


def criterion_lines(
    criteria: Iterable[Criterion], receipt: Receipt | None
) -> tuple[CriterionLine, ...]:
    """Each criterion with its latest result. With no criteria, those that the receipt has."""
    assessed = {
        (each.id, each.text): CriterionLine(each.id, each.text, each.result, each.evidence)
        for each in (receipt.criteria if receipt else ())
    }
    lines = tuple(assessed.get((c.id, c.text)) or CriterionLine(c.id, c.text) for c in criteria)
    return lines or tuple(assessed.values())


def _evidence(work: Work, receipt: Receipt | None) -> tuple[str, str]:
    claimed = work.state.verify_result
    if claimed and (receipt is None or receipt.result != claimed):
        return "claim", f"The state says {claimed}, which is a claim: no receipt backs it."
    stale = freshness.stale_pass(work.project, receipt)
    if receipt is None:
        return "none", stale
    if receipt.result is not Result.PASS:
        return "failed", stale
    return ("stale", stale) if stale else ("fresh", "The latest verify passed, and still holds.")
