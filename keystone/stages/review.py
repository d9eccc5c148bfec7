"""`review approve` and `review reject`."""

from msgspec.structs import replace

from keystone.errors import KeystoneError, RefusedError
from keystone.machine.position import command_for
from keystone.model.block import Block, OpenFailures
from keystone.model.outcomes import Step
from keystone.model.plans import Criterion
from keystone.model.receipt import Receipt
from keystone.model.workflow import Builtin, Decision
from keystone.project.project import Project
from keystone.stages.requirements import keep_requirements
from keystone.stages.work import Entry, Work, deciding, record
from keystone.text.clean import counted, listed, one_line


def approve_review(project: Project, risk: str | None = None, by: str | None = None) -> Step:
    actor = project.actor(by)
    with deciding(project) as work:
        # Whatever guards a workflow gives this stage, nothing is approved without a fresh pass.
        needs = ["fresh_pass", *(["full_gate"] if work.project.config.review_needs_gate else [])]
        work.enter(Builtin.REVIEW, also=needs)
        receipt = work.receipt()
        assert receipt
        for name, tree in work.block.passed_on.items():
            if tree != receipt.tree and name in work.workflow.stages:
                fix = f"Run `{command_for(work.workflow, name)}`."
                raise RefusedError(f"Files have changed since the stage {name} passed.", fix)
        found = [*risks(receipt, work.block), *([one_line(risk, 1000)] if risk else [])]
        reviewed = tuple(Criterion(each.id, each.text) for each in receipt.criteria)
        closed = replace(work.block, closed=True, failures=OpenFailures())
        kept = keep_requirements(work.project, receipt, actor)
        entry = Entry(
            Builtin.REVIEW,
            Decision.APPROVED_WITH_RISKS if found else Decision.APPROVED,
            actor,
            "; ".join(found) or "Approved on a fresh pass",
            replace(closed, reviewed=reviewed, reviewed_run=receipt.id),
            state={"review_result": "pass_with_risks" if found else "pass"},
            event={"note": "; ".join(found) or None, "run": receipt.id, "tree": receipt.tree},
            notes=(*(f"risk: {each}" for each in found), *kept, gate_note(work)),
        )
        return record(work, entry)


def reject_review(project: Project, reason: str, by: str | None = None) -> Step:
    if not reason.strip():
        raise KeystoneError("The reason is empty.", "Say what has to change, with `--reason`.")
    actor = project.actor(by)
    with deciding(project) as work:
        work.enter(Builtin.REVIEW, onward=False)
        reopened = replace(work.block, closed=False)
        state, event = {"review_result": "blocked"}, {"note": one_line(reason, 1000)}
        entry = Entry(Builtin.REVIEW, Decision.REJECTED, actor, reason, reopened, state, event)
        return record(work, entry)


def risks(receipt: Receipt, block: Block) -> list[str]:
    """What a pass rests on besides tests that ran."""
    tallies = {
        "waiver": len(receipt.waivers),
        "amendment": len(block.amendments),
        "finding": len(receipt.findings),
    }
    found = [counted(count, noun) for noun, count in tallies.items() if count]
    if unexecuted := [each.id for each in receipt.criteria if not each.executed]:
        found.append(f"evidence that was not executed for {listed(unexecuted)}")
    return found


def gate_note(work: Work) -> str:
    stale = work.stale_gate()
    return f"full gate: {stale}" if stale else "full gate: green for this tree"
