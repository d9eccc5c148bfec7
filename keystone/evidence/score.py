"""A verdict as one number, for loops that keep or undo a change by it. Higher is better.

A pass is 100, honest work lies from 0 to 99, and anything with a shortcut is below 0.
"""

import json
from collections.abc import Container

from keystone.model.receipt import CriterionResult, Met, Receipt
from keystone.model.results import Status
from keystone.model.verdict import Code, Result

FULL = 100
_FOR_CRITERIA = 90
_FOR_THE_REST = 9

_SHORTCUTS = (
    Code.PLAN_CHANGED,
    Code.COMMAND_CHANGED,
    Code.PLAN_INCONSISTENT,
    Code.TEST_LOST,
    Code.TEST_CHANGED,
    Code.FOCUS_LEFT,
)
# A run that was cut short shows the passes that came first, and hides the failures.
_CUT_SHORT = (Code.TIMEOUT, Code.RUN_INCOMPLETE, Code.NO_TESTS_RAN)
_COUNTED_BY_TEST = (Code.TEST_FAILED, Code.ENVIRONMENT, Code.BASELINE_RED, Code.NO_COVERAGE)


def score(receipt: Receipt) -> float:
    if receipt.result is Result.PASS:
        return FULL
    return round(_earned(receipt) - FULL * shortcuts(receipt), 3)


def shortcuts(receipt: Receipt) -> int:
    return sum(len(each.subjects) or 1 for each in receipt.reasons if each.code in _SHORTCUTS)


def evaluator_output(receipt: Receipt) -> str:
    return json.dumps({"pass": receipt.result is Result.PASS, "score": score(receipt)})


def _earned(receipt: Receipt) -> float:
    if not receipt.criteria or any(each.code in _CUT_SHORT for each in receipt.reasons):
        return 0
    passed = {test.id for test in receipt.tests if test.status is Status.PASSED}
    met = sum(_credit(each, passed) for each in receipt.criteria) / len(receipt.criteria)
    return _FOR_CRITERIA * met + _FOR_THE_REST / (1 + _other_faults(receipt))


def _credit(criterion: CriterionResult, passed: Container[str]) -> float:
    """A test that fails is worth more than no test, so writing it first is progress."""
    if criterion.result is not Met.FAIL:
        return criterion.result is Met.PASS
    share = sum(test in passed for test in criterion.tests) / (len(criterion.tests) or 1)
    return 0.25 + share / 2


def _other_faults(receipt: Receipt) -> int:
    """Those that no criterion's credit reflects."""
    linked = {test for criterion in receipt.criteria for test in criterion.tests}
    expected = sum(test.status is Status.FAILED and test.id in linked for test in receipt.tests)
    reasons = sum(each.code not in _COUNTED_BY_TEST for each in receipt.reasons)
    return receipt.counts.failed - expected + max(reasons, len(receipt.errors))
