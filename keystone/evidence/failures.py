"""Failures in the light of earlier runs: old, waived, or flaky."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from keystone.evidence.runs import is_environmental, judge_run
from keystone.model.results import Counts, Status, SuiteRun, TestResult
from keystone.model.verdict import Code, Reason
from keystone.text.clean import listed


def failing(tests: Iterable[TestResult]) -> list[TestResult]:
    return [test for test in tests if test.status is Status.FAILED]


def defects(tests: Iterable[TestResult]) -> list[str]:
    """The ids of failed tests, but for those that a missing service or variable explains."""
    return [test.id for test in failing(tests) if not is_environmental(test.message)]


def judge_runs(
    runs: Sequence[SuiteRun],
    at_baseline: Mapping[str, Status] | None,
    linked: Collection[str],
    waived: Collection[str],
    is_one_program: Callable[[SuiteRun], bool],
) -> list[Reason]:
    """The runs' reasons, where a failure from before the work began is not laid at its door."""
    before = at_baseline or {}
    failed = defects(test for run in runs for test in run.tests)
    old = (name for name in failed if before.get(name) is Status.FAILED)
    unwaived = [name for name in old if name not in linked and name not in waived]
    excused = {*unwaived, *waived}
    reasons = [x for run in runs for x in judge_run(without(run, excused, is_one_program))]
    if unwaived and not any(reason.code is Code.TEST_FAILED for reason in reasons):
        detail = f"{listed(unwaived)} failed before this work began, and no criterion names it"
        fix = "Fix it, or accept it with `keystone plan waive TEST --reason TEXT`."
        reasons.append(Reason(Code.BASELINE_RED, detail, fix, tuple(unwaived)))
    return reasons


def flaky(
    tests: Sequence[TestResult], failed_before: Collection[str], earlier: Iterable[TestResult]
) -> tuple[str, ...]:
    """The tests that pass now and failed before, or the reverse, on one tree or in one run."""
    passed_before = {test.id for test in earlier if test.status is Status.PASSED}
    recovered = (
        t.id for t in tests if t.flaky or (t.status is Status.PASSED and t.id in failed_before)
    )
    return (*recovered, *(name for name in defects(tests) if name in passed_before))


def without(
    run: SuiteRun, excused: Collection[str], is_one_program: Callable[[SuiteRun], bool]
) -> SuiteRun:
    """The run as if the excused tests that failed had been skipped."""
    failed = {test.id for test in failing(run.tests) if test.id in excused}
    if not failed:
        return run
    tests = tuple(replace(t, status=Status.SKIPPED) if t.id in failed else t for t in run.tests)
    # In a recipe or a chain, the failure may have kept a later program from starting.
    was_cut_short = run.stopped_early or (run.process.exit_status and not is_one_program(run))
    run = replace(run, tests=tests, counts=Counts.of(tests))
    if run.counts.failed or run.errors or run.process.timed_out:
        return run
    if was_cut_short:
        why = "an excused failure may have stopped the run early; fix it, or skip it and waive that"
        return replace(run, incomplete=why)
    return replace(run, process=replace(run.process, exit_status=0))
