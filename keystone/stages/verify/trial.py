"""Running a case, and putting what happened into a receipt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from keystone.evidence.conformance import conformance_findings, conformance_reasons
from keystone.evidence.coverage import summarise
from keystone.evidence.criteria import judge_linked, unproven
from keystone.evidence.failures import flaky, judge_runs
from keystone.evidence.linking import Linker
from keystone.evidence.verdict import decide, in_order
from keystone.gates.executor import Executor
from keystone.model.receipt import CommandEvidence, CoverageSummary, CriterionResult, Receipt
from keystone.model.results import Counts, LineCoverage, SuiteRun
from keystone.model.verdict import Code, Finding, Reason
from keystone.stages import checks, freshness
from keystone.stages.verify import comparisons
from keystone.stages.verify.case import Case
from keystone.stages.verify.mapping import map_criteria, never_red
from keystone.testsource.read import is_test_file
from keystone.vcs.changes import changed_lines


def try_case(case: Case, executor: Executor, blank: Receipt) -> tuple[Receipt, Linker]:
    """`blank` holds what is known before the run."""
    files = case.files  # as they are when the tests start
    run_tests = partial(checks.run_suites, executor, case.suites, coverage=case.request.coverage)
    full = None
    if case.request.full:
        from keystone.gates.change import change_since
        from keystone.gates.full import run_beside_tests  # loads every gate

        change = case.base and change_since(case.project, case.base, case.request.base or "")
        full = run_beside_tests(executor, case.suites, run_tests, change or None)
    runs = full.runs if full else run_tests()
    commands = checks.run_linked_commands(executor, case.agreement.criteria)
    coverage, coverage_evidence = _coverage(case, executor, runs)
    tree, moved = executor.finish()

    tests = tuple(test for run in runs for test in run.tests)
    linker = Linker(case.agreement.criteria, files, case.past, tests)
    criteria = map_criteria(case, linker, commands)
    doubts: list[Reason] = []
    if case.request.prove:
        from keystone.stages.verify.prove import prove

        criteria, doubts = prove(case, executor, criteria)
    compared = list(comparisons.test_comparisons(case, runs))
    conformance = comparisons.conformance(case)
    reasons = in_order(
        [
            *comparisons.moved_agreement(case, linker),
            *_run_reasons(case, runs, linker, criteria),
            *(reason for run in commands.values() for reason in judge_linked(run)),
            *(reason for comparison in compared for reason in comparison.reasons),
            *conformance_reasons(conformance),
            *(full.reasons if full else ()),
            *doubts,
            *moved,
            *_documents_moved(case),
            *unproven(criteria),
        ]
    )
    flakes = flaky(case.block.failed_tests if case.block.failed_tree == tree else (), tests)
    findings = [
        *(finding for comparison in compared for finding in comparison.findings),
        *comparisons.base_findings(case),
        *conformance_findings(conformance),
        *never_red(case, criteria),
        *(Finding("flaky", "flaky: it failed, then passed on the same tree", x) for x in flakes),
    ]
    if full and case.work:
        from keystone.gates.full import record_full_run

        shortcuts = [reason for comparison in compared for reason in comparison.reasons]
        record_full_run(case.project, case.suites, full, tree, [*moved, *shortcuts])
    evidence = [
        *(map(executor.evidence, runs) if runs else _no_tests(case)),
        *(full.commands if full else ()),
        *map(executor.evidence, commands.values()),
        *coverage_evidence,
    ]
    receipt = replace(
        blank,
        result=decide(reasons),
        reasons=reasons,
        commands=tuple(evidence),
        conformance=conformance,
        criteria=criteria,
        findings=tuple(dict.fromkeys(findings)),
        counts=sum((run.counts for run in runs), Counts()),
        tests=tests,
        errors=tuple(error for run in runs for error in run.errors),
        flaky=flakes,
        coverage=coverage,
        tree=tree,
        commit=executor.watch.commit,
    )
    return receipt, linker


def skipped(reason: Reason) -> CommandEvidence:
    return CommandEvidence("", None, f"skipped: {reason.detail}")


def _no_tests(case: Case) -> list[CommandEvidence]:
    return [skipped(reason) for reason in checks.lack_of_command(case.suites)]


def _run_reasons(
    case: Case, runs: Sequence[SuiteRun], linker: Linker, criteria: Sequence[CriterionResult]
) -> list[Reason]:
    linked = {test for criterion in criteria for test in criterion.tests}
    waived = {test.id for waiver in case.waivers for test in linker.ran.named(waiver.test)}
    before = case.baseline.results if case.baseline else None
    is_one_program = partial(checks.is_one_program, case.project.root)
    reasons = judge_runs(runs, before, linked, waived, is_one_program)
    # Under a controlled exception, a project need not have any tests.
    return [x for x in reasons if not (case.exception and x.code is Code.NO_TESTS_RAN)]


def _documents_moved(case: Case) -> list[Reason]:
    if freshness.says_the_same(case.project, case.binding):
        return []
    detail = "the plan or the contract changed while the checks ran"
    return [Reason(Code.TREE_CHANGED, detail, "Run again without editing.")]


def _coverage(
    case: Case, executor: Executor, runs: Sequence[SuiteRun]
) -> tuple[CoverageSummary, list[CommandEvidence]]:
    """A declared coverage command is run as declared. Its outcome is shown, and decides nothing."""
    if not case.request.coverage:
        return CoverageSummary(unavailable="turned off with --no-coverage"), []
    own_runs = [
        executor.run_tests(command, suite, coverage=True)
        for suite in case.suites
        if (command := checks.coverage_command(suite))
    ]
    measured: list[LineCoverage] = [run.coverage for run in (*runs, *own_runs)]
    if not measured:
        return CoverageSummary(unavailable="no tests ran"), []
    has_lines = any(each.files for each in measured)
    start = case.start or executor.watch.commit
    changed = changed_lines(case.project.root, start) if has_lines else {}
    evidence = [executor.evidence(run.process) for run in own_runs]
    return summarise(measured, changed, is_test_file), evidence
