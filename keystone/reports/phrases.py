"""Short phrases that several reports share."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from keystone.model.plans import Waiver
from keystone.model.receipt import CoverageSummary
from keystone.model.results import Counts
from keystone.model.strength import Strength
from keystone.model.verdict import Finding, Reason
from keystone.text.clean import counted, listed


def tally(counts: Counts) -> str:
    return f"{counts.passed} passed, {counts.failed} failed, {counts.skipped} skipped"


def reason_line(reason: Reason) -> str:
    return f"{reason.code}: {reason.detail}"


def finding_line(finding: Finding) -> str:
    return f"{finding.where}: {finding.defect}" if finding.where else finding.defect


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    """In full: each with the other tests that it is about, and how to accept it."""
    groups = ((finding_line(each), *each.details[1:], each.fix) for each in findings)
    return [line for lines in groups for line in lines if line]


def waiver_line(waiver: Waiver) -> str:
    return f"{waiver.test}: {waiver.reason}"


def coverage_line(coverage: CoverageSummary) -> str:
    if coverage.percent is None:
        return f"not available: {coverage.unavailable}"
    return f"{coverage.percent:g}% ({coverage.covered_lines} of {coverage.total_lines} lines)"


def strength_lines(strength: Strength | None) -> list[str]:
    """Survivors are told among the findings, and weak evidence among the reasons."""
    if strength is None:
        return []
    noticed = f"the tests noticed {strength.killed} of {counted(strength.mutants, 'mutant')}"
    by_reason: dict[str, list[str]] = {}
    for each in strength.exempt:
        by_reason.setdefault(each.why, []).append(each.subject)
    return [
        *([noticed] if strength.mutants else []),
        *(f"not measured: {each}" for each in strength.not_measured),
        *(f"exempt: {listed(subjects, 8)}: {why}" for why, subjects in by_reason.items()),
    ]


def uncovered_ranges(coverage: CoverageSummary) -> list[str]:
    """One entry a file, as `slug.py:4-6, 9`."""
    changes = coverage.uncovered_changes.items()
    return [f"{path}:{listed(list(_ranges(lines)), 12)}" for path, lines in changes]


def capped(lines: Sequence[str], most: int, indent: str = "  ") -> list[str]:
    rest = [f"and {len(lines) - most} more"] if len(lines) > most else []
    return [indent + line for line in (*lines[:most], *rest)]


def _ranges(lines: Iterable[int]) -> Iterable[str]:
    for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (line for _, line in run)
        yield f"{first}-{rest[-1]}" if rest else str(first)
