"""The verification report that is stored beside each receipt."""

from collections.abc import Iterable

from msgspec.structs import asdict

from keystone.model.conformance import Conformance
from keystone.model.receipt import Met, Receipt
from keystone.model.verdict import Finding
from keystone.reports.markup import bullets, escape, table
from keystone.reports.phrases import (
    coverage_line,
    finding_lines,
    reason_line,
    strength_lines,
    uncovered_ranges,
    waiver_line,
)

HEADING = "## Verification Report"


def verification_report(receipt: Receipt) -> str:
    """Under a controlled exception it takes the done-criteria-only form."""
    name = " ".join(filter(None, (receipt.title, receipt.block and f"({receipt.block})")))
    lines = [
        HEADING,
        "",
        f"**Current block**: {escape(name or 'none')}  ",
        f"**Verification time**: {receipt.created}  ",
        f"**Verified by**: {escape(_verifier(receipt))}",
        *(_criteria_only(receipt) if receipt.exception else _with_tests(receipt)),
        *_section("Claims", bullets(command.evidence for command in receipt.commands)),
        *_section("Conformance", bullets(_conformance(receipt.conformance))),
        *_section("Strength", bullets(strength_lines(receipt.strength))),
        *_section("Waivers", bullets(map(waiver_line, receipt.waivers))),
        *_section("Findings", [x for each in receipt.findings for x in _finding(each)]),
        *_section("Conclusion", _conclusion(receipt)),
    ]
    return "\n".join(lines) + "\n"


def _finding(finding: Finding) -> list[str]:
    first, *rest = bullets(finding_lines([finding]))
    return [first, *(f"  {line}" for line in rest)]


def _with_tests(receipt: Receipt) -> list[str]:
    counts, coverage = receipt.counts, receipt.coverage
    numbers = {"total": counts.total, **asdict(counts)}
    uncovered = bullets(f"changed and not run: {each}" for each in uncovered_ranges(coverage))
    header = ("Done Criterion", "Expected", "Actual", "Result")
    rows = [
        (
            f"{c.id}: {c.text}",
            c.expected,
            c.evidence + (f" ({c.proof})" if c.proof else ""),
            c.result,
        )
        for c in receipt.criteria
    ]
    return [
        *_section("Test Run", [f"- {name}: {count}" for name, count in numbers.items()]),
        *_section("Coverage", [escape(coverage_line(coverage)), *uncovered]),
        *_section("Behavior Checks", table(header, rows) if rows else ["Nothing was run."]),
    ]


def _criteria_only(receipt: Receipt) -> list[str]:
    evidence = (
        f"{each.id}: {each.text}: {each.evidence}"
        + ("" if each.result is Met.PASS else f" ({each.result})")
        for each in receipt.criteria
    )
    return [
        "",
        f"**Controlled exception**: {escape(receipt.exception or '')}",
        *_section("Done Criteria Evidence", bullets(evidence) or ["Nothing was run."]),
    ]


def _conclusion(receipt: Receipt) -> list[str]:
    reasons = bullets(f"{reason_line(reason)}. {reason.fix}" for reason in receipt.reasons)
    return [f"**verify_result**: {receipt.result}", *([""] if reasons else []), *reasons]


def _conformance(conformance: Conformance) -> list[str]:
    if conformance.not_assessed:
        return [conformance.not_assessed]
    return [
        f"audited in {conformance.report}: {conformance.audited}",
        *(f"{x.item}: {x.status}, {x.disposition}: {x.note}" for x in conformance.unreconciled),
    ]


def _verifier(receipt: Receipt) -> str:
    is_alone = receipt.actor == receipt.implementer
    return receipt.actor + (" (the implementer and the verifier are the same)" if is_alone else "")


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    lines = list(lines)
    return ["", f"### {heading}", *lines] if lines else []
