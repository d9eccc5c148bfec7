"""A verify from start to end: the verdict, the receipt, the route and the telemetry."""

import time
from dataclasses import replace

from keystone.evidence.failures import defects, failing
from keystone.evidence.linking import Linker
from keystone.evidence.verdict import in_order
from keystone.machine.load import load_workflow
from keystone.model.block import Block
from keystone.model.outcomes import Verification
from keystone.model.receipt import Met, Receipt
from keystone.model.state import State
from keystone.model.verdict import Code, Result
from keystone.model.workflow import Builtin, Decision
from keystone.project.executor import Executor, Progress
from keystone.project.project import Project
from keystone.reports.verify_markdown import verification_report
from keystone.stages.seal import with_new_commands
from keystone.stages.verify.case import Case, open_case
from keystone.stages.verify.comparisons import conformance
from keystone.stages.verify.judgement import judge
from keystone.stages.verify.preconditions import obstacles, unblocking_stage
from keystone.stages.verify.request import Request
from keystone.stages.verify.trial import run_trial, skipped
from keystone.stages.work import Entry, Work, deciding, destination, record
from keystone.store import disk, receipts, telemetry
from keystone.text.clean import one_line
from keystone.text.secrets import secret_values

MOST_NAMES_IN_AN_EVENT = 50

# The gates themselves do not see these, and a green memo would authorise a push.
_UNFIT_TO_PUSH = (Code.TEST_LOST, Code.TEST_CHANGED, Code.TREE_CHANGED)
_DECISIONS = {
    Result.PASS: Decision.PASS,
    Result.FAIL_BUG: Decision.FAIL_BUG,
    Result.FAIL_SPEC: Decision.FAIL_SPEC,
    Result.BLOCKED: Decision.BLOCKED,
}


def verify(project: Project, request: Request, progress: Progress | None = None) -> Verification:
    started = time.monotonic()
    case = open_case(project, request)
    receipt, linker, secrets = _receipt(case, progress)
    receipt = replace(receipt, duration=round(time.monotonic() - started, 3))
    receipt = receipts.without_secrets(receipt, secrets)
    if case.work is None:
        # With nothing to record, the default workflow still says where a verdict would lead.
        inline = Work(project, State(), Block(), load_workflow(project.root, "default"))
        to = destination(inline, _entry(case, inline, receipt, linker))
        done = Verification(replace(receipt, next_skill=to), None, None)
    else:
        done = _record(case, receipt, linker)
    if case.binding.report:
        report = verification_report(done.receipt).encode(errors="replace")
        disk.replace_file(project.root / case.binding.report, report)
    return replace(done, report=case.binding.report or done.report)


def _receipt(
    case: Case, progress: Progress | None
) -> tuple[Receipt, Linker | None, tuple[str, ...]]:
    """The receipt, the links if anything ran, and the secrets that the receipt may hold."""
    work, plan = case.work, case.agreement.plan
    blank = Receipt(
        telemetry.new_id(),
        telemetry.now(),
        Result.BLOCKED,
        Builtin.VERIFY,
        waivers=(*case.waivers, *case.block.repins),
        exception=case.exception,
        base=case.start,
        binding=case.binding,
        title=plan.title if plan else "",
        workflow=f"{work.workflow.name}@{work.workflow.digest}" if work else "",
        actor=case.project.actor(case.request.by),
        implementer=case.block.implementer,
    )
    if reasons := in_order(obstacles(case)):
        commands = (skipped(reasons[0]),)
        receipt = replace(blank, reasons=reasons, commands=commands, conformance=conformance(case))
        return receipt, None, secret_values()
    _ = case.statements  # a mistyped id should not cost a run of the suite
    documents = (case.binding.plan, case.binding.report)
    executor = Executor(case.project, keep=work is not None, documents=documents, progress=progress)
    trial = run_trial(case, executor)
    receipt = judge(case, executor, trial, replace(blank, id=executor.id))
    if trial.gates and work:
        from keystone.gates.full import record_full_run

        unfit = [reason for reason in receipt.reasons if reason.code in _UNFIT_TO_PUSH]
        record_full_run(case.project, case.suites, trial.gates, trial.tree, unfit)
    return receipt, trial.linker, executor.secrets


def _record(case: Case, receipt: Receipt, linker: Linker | None) -> Verification:
    with deciding(case.project, since=case.block) as work:
        entry = _entry(case, work, receipt, linker)
        receipt = replace(receipt, next_skill=destination(work, entry), block=entry.block.id)
        receipts.save_receipt(case.project.root, receipt, verification_report(receipt))
        step = record(work, entry)
    return Verification(receipt, step, f"{receipts.run_folder(receipt.id)}/{receipts.REPORT}")


def _entry(case: Case, work: Work, receipt: Receipt, linker: Linker | None) -> Entry:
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
        "test_seconds": round(sum(c.duration for c in receipt.commands), 3) if linker else None,
        "run": receipt.id,
        "tree": receipt.tree,
    }
    block = replace(work.block, id=work.block.id or telemetry.new_id(), receipt=receipt.id)
    first = receipt.reasons[0] if receipt.reasons else None
    return Entry(
        Builtin.VERIFY,
        _DECISIONS[result],
        receipt.actor,
        f"{first.code}: {first.detail}" if first else "Every criterion has fresh evidence",
        _learned(case, block, receipt, linker) if linker else block,
        {"verify_result": stored, "verify_failure_count": in_a_row},
        event,
        next_skill=unblocking_stage(case, set(codes)) if result is Result.BLOCKED else None,
    )


def _learned(case: Case, block: Block, receipt: Receipt, linker: Linker) -> Block:
    """What the block keeps from a run."""
    failed = defects(receipt.tests)
    earlier = block.failed_tests if block.failed_tree == receipt.tree else ()
    block = replace(
        block,
        tests_ran=True,
        failed_tree=receipt.tree,
        failed_tests=tuple(dict.fromkeys((*earlier, *failed))),
    )
    codes = {reason.code for reason in receipt.reasons}
    if block.closed or not codes.isdisjoint((Code.PLAN_CHANGED, Code.COMMAND_CHANGED)):
        return block  # this run was about something other than what the block agreed
    broken = set(failed)
    red = (
        each.id
        for each in receipt.criteria
        if each.result is Met.FAIL and (not each.tests or not broken.isdisjoint(each.tests))
    )
    seal = block.seal
    return replace(
        block,
        seal=seal and replace(seal, commands=with_new_commands(seal.commands, case.suites)),
        seen_red=tuple(dict.fromkeys((*block.seen_red, *red))),
        id_links=linker.id_links(),
        contract=case.agreement.contract,
    )
