"""A verify in about a kilobyte: the verdict, the first failures, and what to do next."""

from keystone.model.conformance import Disposition
from keystone.model.outcomes import Verification
from keystone.model.receipt import CriterionResult, Met, Receipt
from keystone.model.verdict import Result
from keystone.reports import phrases
from keystone.reports.work_text import next_lines
from keystone.text.clean import listed, one_line

_MOST_REASONS = 4
_MOST_LINES = 4


def verification_text(done: Verification) -> str:
    receipt = done.receipt
    evidence = [command.evidence for command in receipt.commands if command.command]
    failed_first = sorted(receipt.commands, key=lambda c: c.evidence.startswith("pass:"))
    logs = [f"log: {command.log}" for command in failed_first[:1] if command.log]
    lines = [
        _headline(receipt),
        *phrases.capped([one_line(x, 300) for x in _failed_first(evidence)], _MOST_LINES + 2, ""),
        *_reasons(receipt, shown=" ".join(evidence)),
        *_criteria(receipt),
        *_disclosures(receipt),
        *(logs if receipt.reasons or not done.report else []),
        *([f"report: {done.report}"] if done.report else []),
        *(next_lines(done.step) if done.step else []),
    ]
    return "\n".join(lines)


def _headline(receipt: Receipt) -> str:
    verdict = receipt.result.upper() + (f" ({receipt.reasons[0].code})" if receipt.reasons else "")
    if not receipt.criteria and receipt.counts.total:
        return f"{verdict}: this change has no plan; {phrases.tally(receipt.counts)}"
    if not receipt.criteria:
        return f"{verdict}: nothing was run"
    met = sum(each.result is Met.PASS for each in receipt.criteria)
    return (
        f"{verdict}: {met} of {len(receipt.criteria)} criteria met; {phrases.tally(receipt.counts)}"
    )


def _failed_first(evidence: list[str]) -> list[str]:
    return sorted(evidence, key=lambda line: line.startswith("pass:"))


def _reasons(receipt: Receipt, shown: str) -> list[str]:
    """Every reason's code, and the details of the first few that no line has shown yet."""
    lines = []
    for position, reason in enumerate(receipt.reasons[:_MOST_REASONS]):
        if reason.detail not in shown:
            lines.append(one_line(phrases.reason_line(reason), 420 if position == 0 else 200))
        if position == 0 or receipt.result is Result.BLOCKED:
            lines.append(f"fix: {one_line(reason.fix, 400)}")
    rest = list(dict.fromkeys(reason.code.value for reason in receipt.reasons[_MOST_REASONS:]))
    return lines + ([f"also: {listed(rest, 8)}"] if rest else [])


def _criteria(receipt: Receipt) -> list[str]:
    """The unmet ones; or on a pass, the first few."""
    unmet = [each for each in receipt.criteria if each.result is not Met.PASS]
    return phrases.capped([_criterion(each) for each in unmet or receipt.criteria], _MOST_LINES)


def _criterion(criterion: CriterionResult) -> str:
    is_stated = criterion.result is Met.PASS and not criterion.executed
    note = criterion.proof or ("not executed" if is_stated else "")
    line = f"{criterion.result} {criterion.id}: {one_line(criterion.text, 70)}"
    return line + (f" ({note})" if note else "")


def _disclosures(receipt: Receipt) -> list[str]:
    conformance = receipt.conformance
    accepted = [x for x in conformance.unreconciled if x.disposition is Disposition.ACCEPTED]
    kinds = {
        "later": [f"{each.id}: {each.text}" for each in receipt.later],
        "exception": [receipt.exception] if receipt.exception else [],
        "waived": list(map(phrases.waiver_line, receipt.waivers)),
        "conformance": [conformance.not_assessed] if receipt.binding.spec else [],
        "accepted": [f"{item.item}: {item.note}" for item in accepted],
        "strength": phrases.strength_lines(receipt.strength),
        "finding": [phrases.finding_line(finding) for finding in receipt.findings],
        "coverage": [_coverage(receipt)] if receipt.counts.total else [],
    }
    labelled = ([f"{kind}: {one_line(x, 160)}" for x in xs if x] for kind, xs in kinds.items())
    return [line for lines in labelled for line in phrases.capped(lines, 2, "")]


def _coverage(receipt: Receipt) -> str:
    uncovered = listed(phrases.uncovered_ranges(receipt.coverage))
    whole = phrases.coverage_line(receipt.coverage)
    return f"{whole}; changed and not run: {uncovered}" if uncovered else whole
