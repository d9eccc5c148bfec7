"""The judge step: every reason not to pass, and the findings. It reads no file and runs nothing."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from keystone.evidence import agreement as rules
from keystone.evidence.conformance import conformance_findings, conformance_reasons
from keystone.evidence.criteria import judge_linked, rests_on_commands, unproven
from keystone.evidence.failures import judge_runs
from keystone.evidence.open_failures import dropped_audit, vanished
from keystone.evidence.proofs import with_proofs
from keystone.evidence.strength.verdict import judge_strength, without_weak
from keystone.evidence.verdict import decide, in_order
from keystone.model.baseline import Comparison
from keystone.model.gates import Gate
from keystone.model.plans import Contract
from keystone.model.receipt import CriterionResult, Met, Proof, Receipt
from keystone.model.verdict import Code, Finding, Reason
from keystone.model.workflow import Builtin
from keystone.stages.checks import skipped
from keystone.stages.verify.answers import answers
from keystone.stages.verify.inputs import Inputs
from keystone.stages.verify.run import Results
from keystone.text.clean import listed

_FLAKY = "flaky: it has both failed and passed on this tree"
_SEEN_RED = (Proof.PROVEN, Proof.CANNOT_LOAD)


def judge(inputs: Inputs, results: Results) -> Receipt:
    kept = {each.id for each in inputs.agreement.criteria if each.keep}
    base = inputs.start or results.commit or ""
    criteria, doubts = with_proofs(results.criteria, results.proofs, kept, base)
    comparisons = [*results.comparisons, _vanished(inputs, results)]
    strength, weak, to_do = judge_strength(results.strength) if results.strength else (None, [], ())
    reasons = in_order(
        [
            *_moved_agreement(inputs, results),
            *_run_reasons(inputs, results),
            *(reason for each in comparisons for reason in each.reasons),
            *conformance_reasons(inputs.conformance),
            *doubts,
            *weak,
            *unproven(criteria),
        ]
    )
    criteria = without_weak(criteria, strength)
    report = results.report
    findings = [
        *(finding for each in comparisons for finding in each.findings),
        *report.findings,
        *_differences_from_base(inputs),
        *conformance_findings(inputs.conformance),
        *dropped_audit(inputs.block.failures.spec, inputs.binding.spec, inputs.conformance),
        *_never_red(inputs, criteria),
        *to_do,
        *(Finding("flaky", _FLAKY, test) for test in report.flaky),
    ]
    return replace(
        _receipt(inputs, reasons),
        id=results.id,
        commands=results.evidence,
        criteria=criteria,
        findings=tuple(dict.fromkeys(findings)),
        counts=report.counts,
        tests=report.tests,
        errors=tuple(error for run in report.runs for error in run.errors),
        flaky=report.flaky,
        coverage=results.coverage,
        strength=strength,
        tree=results.tree,
        commit=results.commit,
    )


def blocked(inputs: Inputs, obstacles: Iterable[Reason]) -> Receipt:
    """The receipt of a verify that ran nothing."""
    reasons = in_order(obstacles)
    return replace(_receipt(inputs, reasons), commands=(skipped(reasons[0]),))


def _receipt(inputs: Inputs, reasons: tuple[Reason, ...]) -> Receipt:
    work, plan = inputs.work, inputs.agreement.plan
    return Receipt(
        inputs.id,
        inputs.created,
        decide(reasons),
        Builtin.VERIFY,
        reasons,
        conformance=inputs.conformance,
        waivers=(*inputs.waivers, *inputs.sealed.repins),
        later=inputs.later,
        exception=inputs.exception,
        base=inputs.start,
        binding=inputs.binding,
        title=plan.title if plan else "",
        workflow=f"{work.workflow.name}@{work.workflow.digest}" if work else "",
        actor=inputs.actor,
        implementer=inputs.block.implementer,
    )


def _moved_agreement(inputs: Inputs, results: Results) -> Iterator[Reason]:
    """The second row of the verdict table."""
    yield from rules.inconsistencies(inputs.agreement)
    if seal := inputs.sealed.seal:
        changes = rules.differences(seal.criteria, inputs.agreement, results.linker.is_renamed)
        yield from rules.plan_changed(changes)
        if inputs.block.seal:  # CI may run the tests its own way, and shows how that differs
            yield from rules.command_changes(seal.commands, inputs.test_commands)
    elif rules.has_moved_on(inputs.block, inputs.agreement):
        detail = "the block was closed on other criteria, and its links prove nothing about these"
        fix = "Start the next block with `keystone plan approve`."
        yield Reason(Code.PLAN_CHANGED, detail, fix)


def _run_reasons(inputs: Inputs, results: Results) -> Iterator[Reason]:
    linked = {test for criterion in results.criteria for test in criterion.tests}
    waived = results.excuses.excused(results.linker.ran, linked)
    before = results.excuses.at_baseline
    is_one_program = results.single_program.__contains__
    has_tests = results.report.counts.total or results.linker.tests
    needs_no_tests = inputs.exception or (
        not has_tests and rests_on_commands(inputs.agreement.criteria)
    )
    for reason in judge_runs(results.report.runs, before, linked, waived, is_one_program):
        if not (needs_no_tests and reason.code is Code.NO_TESTS_RAN):
            yield reason
    for run in results.commands.values():
        yield from judge_linked(run)
    yield from (
        x for gate in results.report.gates if gate.gate is not Gate.UNIT for x in gate.reasons
    )
    yield from results.moved


def _vanished(inputs: Inputs, results: Results) -> Comparison:
    """A run that is not green may have broken off, so nothing is missed in one."""
    if any(gate.reasons for gate in results.report.gates if gate.runs):
        return Comparison()
    return vanished(inputs.block.failures, answers(inputs, results, ()), inputs.waivers)


def _differences_from_base(inputs: Inputs) -> Iterator[Finding]:
    """With no seal, nobody agreed to the base's plan, so a difference is only shown."""
    before = inputs.at_base.criteria if inputs.at_base else ()
    if before and (changes := rules.differences(before, inputs.agreement)):
        defect = f"since the base, {rules.described(changes)}"
        yield Finding("plan_differs", defect, inputs.binding.plan or "")
    for plan in inputs.pull_request.other_plans:
        defect = f"the change has this plan too; check it with `--plan {plan}`"
        yield Finding("plan_not_checked", defect, plan)
    if inputs.left_over != Contract():
        defect = (
            "the links, waivers and exception from the base are for another plan, and were ignored"
        )
        yield Finding("contract_left_over", defect, inputs.project.contract or "")


def _never_red(inputs: Inputs, results: Sequence[CriterionResult]) -> Iterator[Finding]:
    """Where the workflow asks for red before green, and it was not seen."""
    work, block = inputs.work, inputs.block
    if not (work and block.seal and Builtin.TEST_FIRST in work.workflow.stages) or inputs.exception:
        return
    wanted = {each.id for each in inputs.agreement.criteria if rules.must_fail_first(each)}
    wanted.difference_update(block.seen_red)
    green = [
        r for r in results if r.id in wanted and r.result is Met.PASS and r.proof not in _SEEN_RED
    ]
    if green:
        defect = (
            f"never seen red: the evidence for {listed([r.id for r in green], 8)} has only passed"
        )
        first = next(iter(green[0].citations), None)
        yield Finding("never_seen_red", defect, first.where if first else "", first)
