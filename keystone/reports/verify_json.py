"""A receipt as the document that `verify --json` prints. Its keys are kept for ever."""

from msgspec.structs import asdict

from keystone.model.citations import Citation
from keystone.model.conformance import Conformance
from keystone.model.outcomes import Verification
from keystone.model.receipt import CommandEvidence, CoverageSummary, CriterionResult, Met, Receipt
from keystone.model.strength import Strength
from keystone.model.verdict import Finding, Reason, Result

Document = dict[str, object]


def verification_document(done: Verification) -> Document:
    escalation = done.step.escalation if done.step else None
    return verify_document(done.receipt) | {"report": done.report, "escalation": escalation}


def verify_document(receipt: Receipt) -> Document:
    blocked = receipt.result is Result.BLOCKED
    return {
        "verdict": receipt.result.partition("_")[0],
        "blocking_reasons": [reason_document(reason) for reason in receipt.reasons],
        "commands": [command_document(command) for command in receipt.commands],
        "conformance": _conformance(receipt.conformance),
        "criteria": [_criterion(criterion) for criterion in receipt.criteria],
        "findings": [finding_document(finding) for finding in receipt.findings],
        "verify_result": None if blocked else receipt.result.value,
        "next_skill": receipt.next_skill,
        "tests": asdict(receipt.counts),
        "coverage": _coverage(receipt.coverage),
        "tree": receipt.tree,
        "coverage_unavailable": receipt.coverage.unavailable or None,
        "flaky": list(receipt.flaky),
        "waivers": [asdict(waiver) for waiver in receipt.waivers],
        "controlled_exception": receipt.exception,
        "block": receipt.block,
        "run": receipt.id,
        "strength": strength_document(receipt.strength),
        "later": [{"id": each.id, "text": each.text} for each in receipt.later],
    }


def reason_document(reason: Reason) -> Document:
    return {"reason": reason.code.value, "detail": reason.detail, "fix": reason.fix}


def command_document(command: CommandEvidence) -> Document:
    return {
        "command": command.command,
        "exit_status": command.exit_status,
        "evidence": command.evidence,
        "log": command.log or None,
    }


def finding_document(finding: Finding) -> Document:
    return {
        "defect": finding.defect,
        "where": finding.where,
        "evidence": _citation(finding.evidence) if finding.evidence else None,
        "kind": finding.kind,
        "details": list(finding.details),
        "fix": finding.fix,
    }


def strength_document(strength: Strength | None) -> Document | None:
    if strength is None:
        return None
    return {
        "mutants": strength.mutants,
        "killed": strength.killed,
        "survivors": [
            {"path": each.path, "line": each.line, "change": each.change}
            for each in strength.survivors
        ],
        "not_measured": list(map(str, strength.not_measured)),
        "exempt": list(map(str, strength.exempt)),
        "strong": list(strength.strong),
        "weak": [each.subject for each in strength.weak],
    }


def _criterion(criterion: CriterionResult) -> Document:
    return {
        "criterion": criterion.text,
        "status": "met" if criterion.result is Met.PASS else "unmet",
        "evidence": criterion.evidence,
        "id": criterion.id,
        "result": criterion.result.value,
        "executed": criterion.executed,
        "tests": list(criterion.tests),
        "citations": [_citation(citation) for citation in criterion.citations],
        "proof": criterion.proof.value if criterion.proof else None,
    }


def _citation(citation: Citation) -> Document:
    document: Document = {
        "path": citation.path,
        "lines": list(citation.lines) if citation.lines else None,
        "symbol": citation.symbol,
        "quote": citation.quote,
    }
    if citation.absent:
        document |= {"absent": citation.absent, "search": citation.search}
    return document


def _conformance(conformance: Conformance) -> Document | str:
    if conformance.not_assessed:
        return conformance.not_assessed
    return {
        "audited": conformance.audited,
        "unreconciled": [asdict(item) for item in conformance.unreconciled],
        "report": conformance.report,
        "stale_citations": [
            {
                "item": stale.item,
                "standing": stale.checked.standing.value,
                "citation": _citation(stale.checked.citation),
                "found_at": stale.checked.found_at,
            }
            for stale in conformance.stale
        ],
        "unsupported": list(conformance.unsupported),
    }


def _coverage(coverage: CoverageSummary) -> Document | None:
    if coverage.percent is None:
        return None
    return {
        "percent": coverage.percent,
        "covered_lines": coverage.covered_lines,
        "total_lines": coverage.total_lines,
        "uncovered_changed_lines": {p: list(n) for p, n in coverage.uncovered_changes.items()},
    }
