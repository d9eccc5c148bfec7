"""The verdict table: the first row that has a reason decides."""

from collections.abc import Iterable

from keystone.model.verdict import Code, Reason, Result

_ORDER = {code: position for position, code in enumerate(Code)}

# Each row begins at a code, and runs to the next row's.
_ROWS = (
    (Code.SPEC_NOT_APPROVED, Result.BLOCKED),  # nothing is run
    (Code.PLAN_CHANGED, Result.FAIL_SPEC),  # the agreement moved
    (Code.TEST_FAILED, Result.FAIL_BUG),  # the work is wrong
    (Code.ENVIRONMENT, Result.BLOCKED),  # the run told us nothing
    (Code.NO_COVERAGE, Result.FAIL_SPEC),  # the claim is unproven
)


def in_order(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """In the table's order, without repeats."""
    return tuple(sorted(dict.fromkeys(reasons), key=lambda reason: _ORDER[reason.code]))


def decide(reasons: Iterable[Reason]) -> Result:
    first = min((_ORDER[reason.code] for reason in reasons), default=None)
    if first is None:
        return Result.PASS
    return next(result for start, result in reversed(_ROWS) if _ORDER[start] <= first)
