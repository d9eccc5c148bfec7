"""Receipts with one criterion, for the rules that score them."""

from keystone.evidence.verdict import decide
from keystone.model.receipt import CriterionResult, Met, Receipt
from keystone.model.results import Counts, Status, TestResult
from keystone.model.verdict import Reason


def receipt_with(*codes, linked="", others="", message="", **fields):
    """`linked` and `others` have a P for each passing test and an F for each failing one."""
    tests = tuple(
        TestResult(f"t{at}", "t", Status.PASSED if x == "P" else Status.FAILED, message=message)
        for at, x in enumerate(linked + others)
    )
    met = Met.FAIL if "F" in linked else Met.PASS if linked else Met.NO_COVERAGE
    ids = tuple(test.id for test in tests[: len(linked)])
    reasons = tuple(Reason(code, "why") for code in codes)
    fields |= {"criteria": (CriterionResult("C1", "It works", met, "", tests=ids),), "tests": tests}
    return Receipt("id", "now", decide(reasons), "", reasons, counts=Counts.of(tests), **fields)
