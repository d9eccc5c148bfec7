"""A run of the gates as text for a terminal, and as the document that `gate --json` prints."""

from msgspec.structs import asdict

from keystone.evidence.memos import memo_line
from keystone.model.gates import GateReport, GateResult, Outcome, Tier, Verdict
from keystone.reports.phrases import finding_line, strength_lines
from keystone.reports.verify_json import (
    Document,
    command_document,
    finding_document,
    reason_document,
    strength_document,
)
from keystone.text.clean import counted, listed, one_line

LONGEST_DETAIL = 240
MOST_FINDINGS = 5

WORDS = {
    Outcome.PASSED: "pass",
    Outcome.FAILED: "fail",
    Outcome.INCONCLUSIVE: "blocked",
    Outcome.NOT_APPLICABLE: "n.a",
    Outcome.NOT_RUN: "not run",
}


def gate_text(report: GateReport, command: str) -> str:
    """`command` is the one that was run, and is to be repeated once the trouble is fixed."""
    lines = [headline(report)]
    for result in (each for each in report.gates if report.only in (None, each.gate)):
        detail = one_line(result.detail, LONGEST_DETAIL)
        lines.append(f"  {WORDS[result.outcome] + ':':9}{result.gate:10} {detail}")
    lines += [f"{label}: {one_line(text, LONGEST_DETAIL)}" for label, text in notes(report)]
    lines += _findings(report)
    if log := _first_log(report):
        lines.append(f"log: {log}")
    return "\n".join(filter(None, (*lines, memo_line(report), _next(report, command))))


def headline(report: GateReport) -> str:
    scope = f"--only {report.only}, " if report.only else ""
    return f"{report.verdict} ({scope}{report.tier} tier)"


def notes(report: GateReport) -> list[tuple[str, str]]:
    """What the gates' own lines leave unsaid, each with its label."""
    own = {reason for result in report.gates for reason in result.reasons}
    others = [reason.detail for reason in report.reasons if reason not in own]
    reused = report.reused and f"this tree passed at {report.reused}, so nothing was run again"
    entries = [
        ("skipped", reused and f"{reused}; --fresh reruns"),
        ("escalated", report.escalation),
        ("blocked", "; ".join(others)),
        ("not new", report.failed_at_base and f"all of this fails at {report.base!s:.12} too"),
        ("flaky", listed(report.flaky)),
        ("waived", listed([f"{waiver.test} ({waiver.reason})" for waiver in report.waivers])),
        ("strength", "; ".join(strength_lines(report.strength))),
        ("fix", report.reasons[0].fix if report.reasons else ""),
    ]
    return [(label, str(text)) for label, text in entries if text]


def gate_document(report: GateReport) -> Document:
    return {
        "verdict": report.verdict.value,
        "tier": report.tier.value,
        "gates": {result.gate.value: _gate(result) for result in report.gates},
        "tests": asdict(report.counts),
        "memo": memo_line(report),
        "reused": report.reused is not None,
        "escalation": report.escalation or None,
        "blocking_reasons": [reason_document(reason) for reason in report.reasons],
        "findings": [finding_document(finding) for finding in report.findings],
        "waivers": [asdict(waiver) for waiver in report.waivers],
        "flaky": list(report.flaky),
        "tree": report.tree,
        "base": report.base,
        "strength": strength_document(report.strength),
    }


def _findings(report: GateReport) -> list[str]:
    """A gate writes no report, so the rest are only in its JSON."""
    lines = []
    for finding in report.findings[:MOST_FINDINGS]:
        lines.append(f"finding: {one_line(finding_line(finding), LONGEST_DETAIL)}")
        lines += [f"  {finding.fix}"] if finding.fix else []
    if rest := len(report.findings[MOST_FINDINGS:]):
        lines.append(f"and {counted(rest, 'more finding')}; --json lists them all")
    return lines


def _gate(result: GateResult) -> Document:
    return {
        "status": result.outcome.value,
        "detail": result.detail,
        "commands": [command_document(command) for command in result.commands],
    }


def _first_log(report: GateReport) -> str:
    commands = [command for result in report.gates if result.reasons for command in result.commands]
    failing = (command for command in commands if not command.evidence.startswith("pass:"))
    return next((command.log for command in (*failing, *commands)), "")


def _next(report: GateReport, command: str) -> str:
    if report.verdict is not Verdict.VERIFIED:
        return f"next: {one_line(command, LONGEST_DETAIL)}"
    if report.only or report.tier is Tier.LIGHT:
        return "next: before you push, keystone gate --tier full"
    return ""
