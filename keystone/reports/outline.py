"""What a report for people says about a receipt, as plain text that each form then escapes."""

from keystone.model.receipt import CoverageSummary, CriterionResult, Met, Receipt
from keystone.model.results import Status
from keystone.model.verdict import Result
from keystone.reports import phrases

CRITERIA_HEADER = ("Result", "Id", "Criterion", "Evidence")
REASONS = "Reasons"

_VERDICTS = {
    Result.PASS: "PASS",
    Result.FAIL_BUG: "FAIL (fail_bug)",
    Result.FAIL_SPEC: "FAIL (fail_spec)",
    Result.BLOCKED: "BLOCKED",
}


def verdict(receipt: Receipt) -> str:
    return _VERDICTS[receipt.result]


def headline(receipt: Receipt) -> str:
    return f"Keystone: {verdict(receipt)}" + (f" — {receipt.title}" if receipt.title else "")


def overview(receipt: Receipt) -> list[str]:
    """The sentences that stand under the headline."""
    counts = receipt.counts
    tests = f"Tests: {phrases.tally(counts)}."
    met = sum(criterion.result is Met.PASS for criterion in receipt.criteria)
    criteria = f"Criteria: {met} of {len(receipt.criteria)} met. " if receipt.criteria else ""
    sentences = [criteria + (tests if counts.total else "No test ran.")]
    if receipt.origin is not None:
        sentences.append(f"Pulled from {receipt.origin}, and not verified in this clone.")
    return sentences


def criterion_row(criterion: CriterionResult) -> tuple[str, str, str, str]:
    """The cells under `CRITERIA_HEADER`."""
    stated = criterion.result is Met.PASS and not criterion.executed
    result = f"{criterion.result} (not executed)" if stated else criterion.result.value
    evidence = criterion.evidence + (f" ({criterion.proof})" if criterion.proof else "")
    return result, criterion.id, criterion.text, evidence


def sections(receipt: Receipt) -> dict[str, list[str]]:
    """The entries under each heading that has any."""
    failed = (test for test in receipt.tests if test.status is Status.FAILED)
    entries = {
        REASONS: [_joined(phrases.reason_line(r), " — fix: ", r.fix) for r in receipt.reasons],
        "Failed tests": [_joined(test.id, ": ", test.message) for test in failed],
        "Left for later": [f"{each.id}: {each.text}" for each in receipt.later],
        "Waivers": [_joined(phrases.waiver_line(w), " — ", w.by) for w in receipt.waivers],
        "Controlled exception": [receipt.exception] if receipt.exception else [],
        "Findings": phrases.finding_lines(receipt.findings),
        "Strength": phrases.strength_lines(receipt.strength),
        "Flaky tests": list(receipt.flaky),
        "Coverage": _coverage(receipt.coverage),
    }
    return {heading: lines for heading, lines in entries.items() if lines}


def provenance(receipt: Receipt) -> dict[str, str]:
    """Which run this was, and of what."""
    alone = receipt.actor and receipt.actor == receipt.implementer
    facts = {
        "run": receipt.id,
        "at": receipt.created,
        "by": f"{receipt.actor} (also the implementer)" if alone else receipt.actor,
        "origin": receipt.origin,
        "commit": receipt.commit,
        "base": receipt.base,
        "tree": receipt.tree,
    }
    return {name: value for name, value in facts.items() if value}


def _coverage(coverage: CoverageSummary) -> list[str]:
    uncovered = (f"changed and not run: {each}" for each in phrases.uncovered_ranges(coverage))
    return [phrases.coverage_line(coverage), *uncovered]


def _joined(first: str, separator: str, second: str) -> str:
    return separator.join(filter(None, (first, second)))
