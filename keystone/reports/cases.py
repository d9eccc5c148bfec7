"""A receipt as a list of test cases, for the formats that know nothing else.

Tests alone can all pass in a run that did not, so its reasons and criteria are cases too.
"""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from keystone.model.receipt import CriterionResult, Met, Receipt
from keystone.model.results import Status, TestResult
from keystone.model.verdict import Result
from keystone.reports.annotations import explanation
from keystone.reports.phrases import finding_line, strength_lines, waiver_line
from keystone.text.clean import printable


class Group(StrEnum):
    VERDICT = "verdict"
    CRITERIA = "criteria"
    TESTS = "tests"


class Case(Struct, frozen=True):
    group: Group
    name: str
    status: Status
    message: str = ""
    blocked: bool = False  # it failed for want of an answer, rather than with a wrong one
    test: TestResult | None = None


def receipt_cases(receipt: Receipt) -> list[Case]:
    """Some case has failed if, and only if, the receipt is not a pass."""
    passed = receipt.result is Result.PASS
    return [
        *_verdict(receipt),
        *(_criterion(criterion, receipt.result) for criterion in receipt.criteria),
        *(_test(test, waived=passed) for test in receipt.tests),
    ]


def facts(receipt: Receipt) -> dict[str, str]:
    """What each format keeps in its place for extra data."""
    survivors = (finding_line(each) for each in receipt.findings if each.kind == "survivor")
    known = {
        "result": receipt.result.value,
        "run": receipt.id,
        "origin": receipt.origin,
        "commit": receipt.commit,
        "base": receipt.base,
        "tree": receipt.tree,
        "controlled_exception": receipt.exception,
        "waivers": "\n".join(map(waiver_line, receipt.waivers)),
        "strength": "\n".join((*strength_lines(receipt.strength), *survivors)),
    }
    return {name: printable(value) for name, value in known.items() if value}


def _verdict(receipt: Receipt) -> Iterator[Case]:
    if receipt.result is Result.PASS:
        return
    messages: dict[str, list[str]] = {}
    for reason in receipt.reasons:  # readers merge cases that share a name
        messages.setdefault(reason.code, []).append(explanation(reason))
    for name, lines in (messages or {receipt.result: ["not a pass"]}).items():
        blocked = receipt.result is Result.BLOCKED
        yield Case(
            Group.VERDICT, printable(name), Status.FAILED, printable("\n".join(lines)), blocked
        )


def _criterion(criterion: CriterionResult, result: Result) -> Case:
    name = printable(f"{criterion.id}: {criterion.text}")
    evidence = printable(criterion.evidence)
    if criterion.result is not Met.PASS:
        message = f"{criterion.result}: {evidence}"
        return Case(Group.CRITERIA, name, Status.FAILED, message, result is Result.BLOCKED)
    if criterion.executed:
        return Case(Group.CRITERIA, name, Status.PASSED, evidence)
    return Case(Group.CRITERIA, name, Status.SKIPPED, f"not executed: {evidence}")


def _test(test: TestResult, waived: bool) -> Case:
    name, message = printable(test.id) or "(unnamed)", printable(test.message)
    if waived and test.status is Status.FAILED:
        return Case(Group.TESTS, name, Status.SKIPPED, f"waived failure: {message}", test=test)
    return Case(Group.TESTS, name, test.status, message, test=test)
