"""The requirements of earlier blocks, as `gate` and `verify` meet them."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from keystone.evidence.failures import failing
from keystone.model.baseline import Comparison
from keystone.model.results import TestResult
from keystone.model.verdict import Finding
from keystone.store.requirements import kept_requirements


def requirement_findings(
    root: Path, tests: Sequence[TestResult], comparisons: Sequence[Comparison], block: str | None
) -> list[Finding]:
    """Names the requirements that a failure, a loss or a waiver touches, but for `block`'s own."""
    touches = {
        "failed": [test.id for test in failing(tests)],
        "is lost or changed": [x for c in comparisons for r in c.reasons for x in r.subjects],
        "is waived": [waiver.test for each in comparisons for waiver in each.waived],
    }
    kept = kept_requirements(root, but=block) if any(touches.values()) else []
    if not kept:
        return []
    from keystone.evidence.requirements import Follower, touched
    from keystone.gates.baseline import current_tests

    follower = Follower(tests, cache(partial(current_tests, root)))
    return [
        x for how, names in touches.items() if names for x in touched(kept, follower, names, how)
    ]
