"""Turning a run of the gates into a report, a memo and a telemetry event."""

from collections.abc import Sequence
from dataclasses import replace

from keystone.evidence.gates import failures_first, verdict_of
from keystone.gates.memos import commands_digest, settings_digest
from keystone.model.commands import Suite
from keystone.model.events import Event
from keystone.model.gates import GateReport, GateResult, Memo, Tier
from keystone.model.results import Counts, Status
from keystone.model.verdict import Reason
from keystone.project.project import Project
from keystone.store import disk, telemetry
from keystone.store.memos import add_memo, load_memos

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


def with_flaky(project: Project, report: GateReport) -> GateReport:
    """Names the tests that passed now, and failed before on the same tree."""
    earlier = (memo for memo in load_memos(project.root) if memo.tree == report.tree)
    failed = {test for memo in earlier for test in memo.failed_tests}
    return replace(report, flaky=tuple(t for t in _tests(report, Status.PASSED) if t in failed))


def save_memo(project: Project, suites: Sequence[Suite], report: GateReport) -> None:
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
        _tests(report, Status.FAILED)[:MAX_FAILURES_KEPT],
    )
    with disk.locked(project.root):
        add_memo(project.root, memo)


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
        failed_tests=_tests(report, Status.FAILED)[:MAX_FAILURES_KEPT],
        flaky_tests=report.flaky,
        test_seconds=round(sum(r.process.duration for r in report.runs), 3) if ran_tests else None,
        run=run_id,
        tree=report.tree,
        tier=report.tier.value,
    )
    with disk.locked(project.root):
        telemetry.append(project.root, vars(event))


def _tests(report: GateReport, status: Status) -> tuple[str, ...]:
    return tuple(test.id for run in report.runs for test in run.tests if test.status is status)
