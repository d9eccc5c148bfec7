"""The record step: the receipt, what the block learned, the route and the telemetry."""

from msgspec.structs import replace

from keystone.evidence.failures import defects, failing
from keystone.evidence.gates import failures_first, verdict_of
from keystone.evidence.memos import last_base
from keystone.evidence.open_failures import Answers, still_open
from keystone.evidence.verdict import decide
from keystone.gates.record import record_run
from keystone.machine.load import load_workflow
from keystone.model.block import Block, OpenFailures
from keystone.model.outcomes import Verification
from keystone.model.receipt import Met, Receipt
from keystone.model.state import State
from keystone.model.verdict import Code, Result
from keystone.model.workflow import Builtin, Decision
from keystone.reports.verify_markdown import verification_report
from keystone.stages.seal import with_new_commands
from keystone.stages.verify.answers import answers
from keystone.stages.verify.inputs import Inputs
from keystone.stages.verify.preconditions import unblocking_stage
from keystone.stages.verify.run import Results
from keystone.stages.work import Entry, Work, deciding, destination, record
from keystone.store import disk, receipts, telemetry
from keystone.store.changed_tests import save_changed_tests
from keystone.store.history import HISTORY, load_history
from keystone.text.clean import one_line
from keystone.text.secrets import secret_values

MOST_NAMES_IN_AN_EVENT = 50

_LINK = "keystone plan link"
_DECISIONS = {
    Result.PASS: Decision.PASS,
    Result.FAIL_BUG: Decision.FAIL_BUG,
    Result.FAIL_SPEC: Decision.FAIL_SPEC,
    Result.BLOCKED: Decision.BLOCKED,
}


def record_verdict(inputs: Inputs, results: Results | None, receipt: Receipt) -> Verification:
    """Without `results`, nothing was run."""
    project, now = inputs.project, answers(inputs, results, receipt.reasons) if results else None
    # Without state no history is begun, but one that `gate` began must hear of this run.
    if results and (inputs.work or (project.use_state and (project.root / HISTORY).exists())):
        _add_to_history(inputs, results, receipt)
        save_changed_tests(project.root, receipt.reasons, receipt.findings)
    receipt = receipts.without_secrets(receipt, results.secrets if results else secret_values())
    if inputs.work is None:
        # With nothing to record, the default workflow still says where a verdict would lead.
        inline = Work(project, State(), Block(), load_workflow(project.root, "default"))
        to = destination(inline, _entry(inputs, inline, receipt, now))
        done = Verification(replace(receipt, next_skill=to), None, None)
    else:
        done = _record(inputs, receipt, now)
    if inputs.binding.report:
        report = verification_report(done.receipt).encode(errors="replace")
        disk.replace_file(project.root / inputs.binding.report, report)
    return replace(done, report=inputs.binding.report or done.report)


def _add_to_history(inputs: Inputs, results: Results, receipt: Receipt) -> None:
    """Wrong work counts against the tree, even where no gate sees it, as with a lost test."""
    wrong = [each for each in receipt.reasons if decide([each]) is Result.FAIL_BUG]
    reasons = failures_first([*results.report.reasons, *wrong, *results.moved])
    # With no trunk, the next light gate measures its change from the first commit that we saw.
    base = results.report.base or last_base(load_history(inputs.project.root)) or results.commit
    report = replace(results.report, verdict=verdict_of(reasons), base=base)
    record_run(inputs.project, results.id, inputs.suites, report, results.secrets)


def _record(inputs: Inputs, receipt: Receipt, now: Answers | None) -> Verification:
    with deciding(inputs.project, since=inputs.block) as work:
        entry = _entry(inputs, work, receipt, now)
        receipt = replace(receipt, next_skill=destination(work, entry), block=entry.block.id)
        receipts.save_receipt(inputs.project.root, receipt, verification_report(receipt))
        step = record(work, entry)
    is_unlinked = any(x.result is Met.NO_COVERAGE and not x.executed for x in receipt.criteria)
    if is_unlinked and {reason.code for reason in receipt.reasons} == {Code.NO_COVERAGE}:
        step = replace(step, next_command=_LINK)  # the plan itself may well be right
    return Verification(receipt, step, f"{receipts.run_folder(receipt.id)}/{receipts.REPORT}")


def _entry(inputs: Inputs, work: Work, receipt: Receipt, now: Answers | None) -> Entry:
    result, failures = receipt.result, work.state.verify_failure_count
    stored = None if result is Result.BLOCKED else result.value
    in_a_row = {Result.PASS: 0, Result.BLOCKED: failures}.get(result, failures + 1)
    codes = dict.fromkeys(reason.code for reason in receipt.reasons)
    gaps = [each for each in receipt.criteria if each.result is Met.NO_COVERAGE]
    event = {
        "verify_result": stored,
        "test_pass": receipt.counts.passed,
        "test_fail": receipt.counts.failed,
        "test_skip": receipt.counts.skipped,
        "reasons": tuple(codes),
        "failed_tests": tuple(test.id for test in failing(receipt.tests))[:MOST_NAMES_IN_AN_EVENT],
        "flaky_tests": receipt.flaky[:MOST_NAMES_IN_AN_EVENT],
        "unproven": tuple(one_line(f"{g.id}: {g.text}") for g in gaps[:MOST_NAMES_IN_AN_EVENT]),
        "coverage": receipt.coverage.percent,
        "test_seconds": round(sum(c.duration for c in receipt.commands), 3) if now else None,
        "run": receipt.id,
        "tree": receipt.tree,
    }
    block = replace(
        work.block, id=work.block.id or inputs.sealed.id or telemetry.new_id(), receipt=receipt.id
    )
    first = receipt.reasons[0] if receipt.reasons else None
    detour = unblocking_stage(inputs, set(codes)) if result is Result.BLOCKED else None
    if first and first.code is Code.WEAK_EVIDENCE:
        detour = _stage_for_tests(inputs, work)
    return Entry(
        Builtin.VERIFY,
        _DECISIONS[result],
        receipt.actor,
        f"{first.code}: {first.detail}" if first else "Every criterion has fresh evidence",
        _learned(inputs, block, receipt, now) if now else block,
        {"verify_result": stored, "verify_failure_count": in_a_row},
        event,
        next_skill=detour,
    )


def _stage_for_tests(inputs: Inputs, work: Work) -> str | None:
    """Where tests get written. The plan is not in question."""
    can_pin = inputs.work is None or (work.block.is_underway and not inputs.exception)
    stages = (Builtin.TEST_FIRST, Builtin.IMPLEMENT) if can_pin else (Builtin.IMPLEMENT,)
    return next((stage for stage in stages if stage in work.workflow.stages), None)


def _learned(inputs: Inputs, block: Block, receipt: Receipt, now: Answers) -> Block:
    """What the block keeps from a run."""
    block = replace(block, tests_ran=True, failures=_failures(inputs, block, receipt, now))
    codes = {reason.code for reason in receipt.reasons}
    if block.closed or not codes.isdisjoint((Code.PLAN_CHANGED, Code.COMMAND_CHANGED)):
        return block  # this run was about something other than what the block agreed
    broken = set(defects(receipt.tests))
    red = (
        each.id
        for each in receipt.criteria
        if each.result is Met.FAIL and (not each.tests or not broken.isdisjoint(each.tests))
    )
    seal = block.seal
    if seal and receipt.strength:  # a weak test is there to be rewritten, without a waiver
        weak = {each.subject for each in receipt.strength.weak}
        seal = replace(seal, pins=tuple(pin for pin in seal.pins if pin.criterion not in weak))
    return replace(
        block,
        seal=seal and replace(seal, commands=with_new_commands(seal.commands, inputs.suites)),
        seen_red=tuple(dict.fromkeys((*block.seen_red, *red))),
        id_links=now.linker.id_links(),
        contract=inputs.agreement.contract,
    )


def _failures(inputs: Inputs, block: Block, receipt: Receipt, now: Answers) -> OpenFailures:
    failures, spec = block.failures, inputs.binding.spec
    if any(reason.code is Code.CONFORMANCE_FIX for reason in receipt.reasons):
        failures = replace(failures, spec=spec)
    elif spec == failures.spec and not receipt.conformance.not_assessed:
        failures = replace(failures, spec=None)
    return still_open(failures, now, block.seal is not None)
