"""A run of the gates or of the tests alone, as a report, a memo in the history and an event."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from keystone.evidence.failures import defects, failing, flaky
from keystone.evidence.gates import failures_first, verdict_of
from keystone.evidence.memos import failed_on
from keystone.gates.memos import commands_digest, settings_digest
from keystone.gates.unit import unit_of
from keystone.model.commands import Suite
from keystone.model.events import Event
from keystone.model.gates import Gate, GateReport, GateResult, Memo, Tier, Verdict
from keystone.model.results import Counts, SuiteRun, TestResult
from keystone.model.verdict import Code, Finding, Reason
from keystone.project.executor import Executor
from keystone.project.project import Project
from keystone.store import disk, telemetry
from keystone.store.history import add_run, latest_results, load_history
from keystone.text.clean import listed
from keystone.text.secrets import mask

MAX_FAILURES_KEPT = 50  # test ids in a memo or an event


def report_of(
    results: Sequence[GateResult], tier: Tier, tree: str, others: Sequence[Reason]
) -> GateReport:
    """`others` are the reasons that belong to no one gate, such as a tree that changed."""
    reasons = failures_first([*(each for result in results for each in result.reasons), *others])
    counts = sum((run.counts for result in results for run in result.runs), Counts())
    return GateReport(
        verdict_of(reasons), tier, tree, tuple(results), reasons=reasons, counts=counts
    )


def with_history(project: Project, report: GateReport) -> GateReport:
    """The report, with what earlier runs on its tree add: flaky tests, and failures left out."""
    if _has_moved(report):
        return report
    failed = failed_on(load_history(project.root), report.tree)
    is_needed = failed or defects(report.tests)
    earlier = latest_results(project.root, report.tree).tests if is_needed else ()
    left_out = {test.id for test in failing(earlier)} & failed - {x.id for x in report.tests}
    findings = report.findings
    if left_out and report.runs and report.verdict is Verdict.VERIFIED:
        defect = f"{listed(sorted(left_out))} failed on these very files, and was not run again"
        findings += (Finding("failure_left_out", defect),)
    return replace(report, flaky=flaky(report.tests, failed, earlier), findings=findings)


def record_run(
    project: Project,
    run_id: str,
    suites: Sequence[Suite],
    report: GateReport,
    secrets: tuple[str, ...],
) -> None:
    """Adds to the history. It takes the lock."""
    tests = [] if _has_moved(report) else [_stored(test, secrets) for test in report.tests]
    failed = [] if _has_moved(report) else defects(report.tests)
    memo = Memo(
        telemetry.now(),
        report.verdict,
        report.tier,
        report.tree,
        settings_digest(project.config, suites),
        commands_digest(suites),
        tuple(
            (each.gate, each.outcome, "" if each.reasons else each.detail) for each in report.gates
        ),
        report.only,
        report.base,
        report.counts,
        tuple(mask(name, secrets) for name in failed[:MAX_FAILURES_KEPT]),
        tuple(mask(name, secrets) for name in report.flaky[:MAX_FAILURES_KEPT]),
        run_id,
        report.compared,
        report.failed_at_base,
        report.ignored,
    )
    ended_early = any(run.incomplete or run.stopped_early or run.errors for run in report.runs)
    with disk.locked(project.root):
        add_run(project.root, memo, tests, report.tier is Tier.FULL and not ended_early)


def record_tests(
    executor: Executor, suites: Sequence[Suite], runs: Sequence[SuiteRun], tier: Tier
) -> tuple[Reason, ...]:
    """Ends a run of the tests that leads to no verdict. Gives what changed in the meantime."""
    tree, moved = executor.finish()
    if runs and not moved:
        report = report_of([unit_of(executor, suites, runs)], tier, tree, ())
        report = with_history(executor.project, replace(report, only=Gate.UNIT))
        record_run(executor.project, executor.id, suites, report, executor.secrets)
    return moved


def log_event(project: Project, run_id: str, report: GateReport) -> None:
    ran_tests = bool(report.runs)
    event = Event(
        "gate",
        telemetry.now(),
        f"gate-{report.verdict.lower().replace(' ', '-')}",
        block=project.state.current_block if project.state else None,
        actor=project.actor(),
        note=report.escalation or None,
        test_pass=report.counts.passed if ran_tests else None,
        test_fail=report.counts.failed if ran_tests else None,
        test_skip=report.counts.skipped if ran_tests else None,
        reasons=tuple(dict.fromkeys(reason.code.value for reason in report.reasons)),
        failed_tests=tuple(test.id for test in failing(report.tests))[:MAX_FAILURES_KEPT],
        flaky_tests=report.flaky,
        test_seconds=round(sum(r.process.duration for r in report.runs), 3) if ran_tests else None,
        run=run_id,
        tree=report.tree,
        tier=report.tier.value,
    )
    with disk.locked(project.root):
        telemetry.append(project.root, asdict(event))


def _has_moved(report: GateReport) -> bool:
    return any(reason.code is Code.TREE_CHANGED for reason in report.reasons)


def _stored(test: TestResult, secrets: tuple[str, ...]) -> TestResult:
    """Enough to find a test and say how it ended. The logs have the rest."""
    name, groups = mask(test.name, secrets), tuple(mask(each, secrets) for each in test.groups)
    place = (test.file, groups, test.line, test.folder)
    return TestResult(mask(test.id, secrets), name, test.status, *place)
