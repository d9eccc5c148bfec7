"""What a trial amounts to: each criterion's result, every reason not to pass, and the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from keystone.evidence.conformance import conformance_findings, conformance_reasons
from keystone.evidence.criteria import judge_linked, unproven
from keystone.evidence.failures import flaky, judge_runs
from keystone.evidence.verdict import decide, in_order
from keystone.model.receipt import CriterionResult, Receipt
from keystone.model.results import Counts
from keystone.model.verdict import Code, Finding, Reason
from keystone.project.executor import Executor
from keystone.stages import checks, freshness
from keystone.stages.verify import comparisons
from keystone.stages.verify.case import Case
from keystone.stages.verify.mapping import map_criteria, never_red
from keystone.stages.verify.trial import Trial


def judge(case: Case, executor: Executor, trial: Trial, blank: Receipt) -> Receipt:
    """`blank` holds what was known before the run."""
    criteria, doubts = _criteria(case, executor, trial)
    compared = list(comparisons.test_comparisons(case, trial.runs))
    shortcuts = [reason for comparison in compared for reason in comparison.reasons]
    conformance = comparisons.conformance(case)
    reasons = in_order(
        [
            *comparisons.moved_agreement(case, trial.linker),
            *_run_reasons(case, trial, criteria),
            *shortcuts,
            *conformance_reasons(conformance),
            *doubts,
            *unproven(criteria),
        ]
    )
    failed_before = case.block.failed_tests if case.block.failed_tree == trial.tree else ()
    flakes = flaky(failed_before, trial.tests)
    findings = [
        *(finding for comparison in compared for finding in comparison.findings),
        *comparisons.base_findings(case),
        *conformance_findings(conformance),
        *never_red(case, criteria),
        *(Finding("flaky", "flaky: it failed, then passed on the same tree", x) for x in flakes),
    ]
    return replace(
        blank,
        result=decide(reasons),
        reasons=reasons,
        commands=trial.evidence,
        conformance=conformance,
        criteria=criteria,
        findings=tuple(dict.fromkeys(findings)),
        counts=sum((run.counts for run in trial.runs), Counts()),
        tests=trial.tests,
        errors=tuple(error for run in trial.runs for error in run.errors),
        flaky=flakes,
        coverage=trial.coverage,
        tree=trial.tree,
        commit=executor.watch.commit,
    )


def _criteria(
    case: Case, executor: Executor, trial: Trial
) -> tuple[tuple[CriterionResult, ...], list[Reason]]:
    criteria = map_criteria(case, trial.linker, trial.commands)
    if not case.request.prove:
        return criteria, []
    from keystone.stages.verify.prove import prove  # seldom asked for

    return prove(case, executor, criteria)


def _run_reasons(case: Case, trial: Trial, criteria: Sequence[CriterionResult]) -> Iterator[Reason]:
    linked = {test for criterion in criteria for test in criterion.tests}
    waived = {test.id for waiver in case.waivers for test in trial.linker.ran.named(waiver.test)}
    before = case.baseline.results if case.baseline else None
    is_one_program = partial(checks.is_one_program, case.project.root)
    for reason in judge_runs(trial.runs, before, linked, waived, is_one_program):
        # Under a controlled exception, a project need not have any tests.
        if not (case.exception and reason.code is Code.NO_TESTS_RAN):
            yield reason
    for run in trial.commands.values():
        yield from judge_linked(run)
    yield from trial.gates.reasons if trial.gates else ()
    yield from trial.moved
    if not freshness.says_the_same(case.project, case.binding):
        detail = "the plan or the contract changed while the checks ran"
        yield Reason(Code.TREE_CHANGED, detail, "Run again without editing.")
