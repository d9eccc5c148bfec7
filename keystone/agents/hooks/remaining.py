"""What an agent has left to do when there is no fresh pass."""

from keystone.machine.position import command_for, next_stage
from keystone.model.receipt import Receipt
from keystone.model.verdict import Code, Result
from keystone.model.workflow import DONE, Builtin, Decision
from keystone.project.project import Project
from keystone.reports.phrases import reason_line
from keystone.stages.work import Work, open_work
from keystone.text.clean import one_line

_AGENT_CAN_UNBLOCK = {Code.NOT_IMPLEMENTED, Code.NO_CONTRACT}
_STEPS: dict[str, str] = {
    Builtin.TEST_FIRST: "Write a failing test for each criterion, and run `keystone test-first`.",
    Builtin.IMPLEMENT: "Finish the code, and run `keystone implement done`.",
    Builtin.DIAGNOSE: "Run `keystone diagnose`, record the cause, and fix it.",
}
_LINK = "Link each criterion to its test with `keystone plan link`."


def remaining_work(project: Project, receipt: Receipt | None, stale: str) -> str | None:
    """The reason and the commands, for the agent to read. None when a person is needed."""
    work = open_work(project)
    stage = next_stage(work.workflow, work.facts)
    blockers = _blockers(work, receipt)
    if work.state.escalate or blockers - _AGENT_CAN_UNBLOCK or _waits_for_person(work, stage):
        return None
    is_claim = work.state.verify_result == Result.PASS and (not receipt or bool(receipt.reasons))
    lines = [
        f"Keystone: this work is not verified. {stale}",
        "The pass in the state is a claim: no receipt backs it." if is_claim else "",
        one_line(reason_line(receipt.reasons[0]), 400) if receipt and receipt.reasons else "",
        _way_on(work, stage, blockers),
        "If you need a person, say what for. Do not report the work as done.",
    ]
    return "\n".join(filter(None, lines))


def _blockers(work: Work, receipt: Receipt | None) -> set[Code]:
    is_blocked = work.state.last_decision == Decision.BLOCKED
    return {reason.code for reason in receipt.reasons} if receipt and is_blocked else set()


def _waits_for_person(work: Work, name: str) -> bool:
    stage = work.workflow.stages.get(name)
    waits = stage is not None and stage.added and not stage.run
    return waits or name == Builtin.PLAN or work.state.last_decision == Decision.FAIL_SPEC


def _way_on(work: Work, stage: str, blockers: set[Code]) -> str:
    if stage in (Builtin.REVIEW, DONE):  # reached on a pass that has expired, or by hand
        stage = Builtin.VERIFY
    if refusal := work.refusal(stage):
        step = f"{refusal.cause} {refusal.fix}"
    elif stage != Builtin.VERIFY:
        step = _STEPS.get(stage) or f"Run `{command_for(work.workflow, stage)}`."
    elif Code.NO_CONTRACT in blockers:
        step = _LINK
    else:
        return "Run `keystone verify`."
    return f"{step} Then follow `keystone next` until `keystone verify` passes."
