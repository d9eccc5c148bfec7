"""A stage's brief, with the facts that whoever carries it out will need."""

from contextlib import suppress

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.machine.position import command_for
from keystone.model.outcomes import Briefing
from keystone.model.plans import Criterion
from keystone.model.receipt import Receipt
from keystone.model.requirements import TOUCHED
from keystone.model.workflow import DONE, Builtin, Decision
from keystone.project.project import Project
from keystone.reports.phrases import finding_line, reason_line, uncovered_ranges
from keystone.stages import documents
from keystone.stages.diagnose import failures
from keystone.stages.review import gate_note, risks
from keystone.stages.status import criterion_lines, status
from keystone.stages.work import Work, open_work
from keystone.vcs.changes import diff_summary
from keystone.vcs.history import commit_or_head

_ENDINGS: dict[str, tuple[str, ...]] = {
    Builtin.DIAGNOSE: (
        "keystone diagnose bug --cause TEXT",
        "keystone diagnose spec --cause TEXT",
        "keystone diagnose unknown --cause TEXT",
    ),
    Builtin.REVIEW: (
        "keystone review approve [--risk TEXT]",
        "keystone review reject --reason TEXT",
    ),
}
_WHAT_WAS_SAID: dict[str | None, str] = {
    Decision.ROOT_CAUSE: "cause",
    Decision.SPEC_AT_FAULT: "cause",
    Decision.CAUSE_UNKNOWN: "known so far",
    Decision.REJECTED: "rejected",
}
_WRITES_TESTS = (Builtin.TEST_FIRST, Builtin.IMPLEMENT)
_STRENGTHEN = """\
The tests pass, and still pass when the changed code is broken on purpose. Rewrite the weak
evidence, which is no longer pinned: call the real code, and check the exact result that the
criterion asks for. A better test may pass at once, or fail and show that the code is wrong."""
_DONE = "The block is closed. For the next piece of work, write a new plan and approve it."


def briefing(project: Project, name: str | None = None) -> Briefing:
    """Of the named stage, or else of the one that is next."""
    work = open_work(project)
    name = name or status(project).next_skill
    if name == DONE:
        return Briefing(DONE, _DONE, (command_for(work.workflow, Builtin.PLAN),), work.block.id)
    if name not in work.workflow.stages:
        cause = f"The workflow {work.workflow.name} has no {name} stage."
        raise KeystoneError(cause, "Run `keystone next`.")
    stage, receipt = work.workflow.stages[name], work.receipt()
    commands = _ENDINGS.get(name, (command_for(work.workflow, name),))
    if name == Builtin.REVIEW and work.stale_pass():  # an approval would be refused
        commands = (status(project).next_command, *commands[1:])
    if stage.added and not stage.run:
        commands += (f"keystone stage reject {name} --reason TEXT",)
    criteria, notes = _criteria(work, name)
    found = Briefing(
        name,
        stage.brief,
        commands,
        work.block.id,
        project.plan,
        criterion_lines(criteria, receipt),
        (*notes, *_history(work, receipt)),
    )
    if receipt and receipt.strength and receipt.strength.weak and name in _WRITES_TESTS:
        to_do = tuple(map(finding_line, receipt.findings))
        found = replace(found, findings=to_do)
        if work.state.last_decision == Decision.FAIL_SPEC:
            found = replace(found, brief=_STRENGTHEN)
    if receipt and name in (Builtin.DIAGNOSE, Builtin.IMPLEMENT):
        return replace(found, failures=failures(work, receipt))
    return _for_review(work, receipt, found) if receipt and name == Builtin.REVIEW else found


def _criteria(work: Work, name: str) -> tuple[tuple[Criterion, ...], list[str]]:
    """As sealed; or as the plan stands, while it is being written."""
    project = work.project
    if work.block.seal and name != Builtin.PLAN:
        return work.block.seal.criteria, []
    with suppress(KeystoneError):
        agreement = documents.read_agreement(project, project.plan)
        if agreement.criteria or name != Builtin.PLAN:
            return agreement.criteria, []
        lack = documents.lack_of_plan(
            project.root, agreement.plan, naming="keystone plan approve --plan FILE"
        )
        return (), [f"{lack.detail}. {lack.fix}"]
    return (), [f"{project.plan} cannot be read; `keystone plan show` says why"]


def _history(work: Work, receipt: Receipt | None) -> list[str]:
    state = work.state
    notes = [reason_line(reason) for reason in receipt.reasons] if receipt else []
    if state.last_decision in _WHAT_WAS_SAID:
        notes.append(f"{_WHAT_WAS_SAID[state.last_decision]}: {state.exit_reason}")
    if receipt and receipt.reasons:
        notes += [f"{x.kind}: {x.defect}" for x in receipt.findings if x.kind == TOUCHED][:5]
        notes += [f"log: {command.log}" for command in receipt.commands[:1] if command.log]
    if state.escalate:
        notes.append("escalate: this work has gone round in circles; a person should look at it.")
    return notes


def _for_review(work: Work, receipt: Receipt, found: Briefing) -> Briefing:
    root = work.project.root
    notes = [
        *filter(None, [work.stale_pass()]),
        *(f"amendment: {amendment}" for amendment in work.block.amendments),
        *([f"controlled exception: {receipt.exception}"] if receipt.exception else []),
        *(f"risk: {risk}" for risk in risks(receipt, work.block)),
        *([f"no coverage: {receipt.coverage.unavailable}"] if receipt.coverage.unavailable else []),
        gate_note(work),
    ]
    if receipt.actor == receipt.implementer:
        notes.append(f"implemented and verified by the same actor, {receipt.actor}")
    return replace(
        found,
        notes=(*found.notes, *notes),
        changes=tuple(diff_summary(root, commit_or_head(root, receipt.base))),
        uncovered_changed_lines=tuple(uncovered_ranges(receipt.coverage)),
        findings=tuple(map(finding_line, receipt.findings)),
        waivers=receipt.waivers,
    )
