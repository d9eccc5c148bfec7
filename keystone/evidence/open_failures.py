"""What a block's verifies saw fail stays open until it passes, however the next one is asked."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from keystone.evidence.failures import defects
from keystone.evidence.linking import Linker
from keystone.evidence.matching import TestIndex
from keystone.model.baseline import Comparison
from keystone.model.block import FailedTest, OpenFailures
from keystone.model.conformance import Conformance
from keystone.model.plans import Waiver
from keystone.model.receipt import CriterionResult, Met
from keystone.model.results import Status, TestResult
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import listed, one_line

MOST_TESTS_KEPT = 200

_EARLIER = "failed in an earlier verify of this work"
_RUN_OR_WAIVE = (
    "Have it run and pass, or accept that with `keystone plan waive TEST --reason TEXT`."
)


def still_open(
    before: OpenFailures,
    tests: Sequence[TestResult],
    criteria: Sequence[CriterionResult],
    linker: Linker,
) -> OpenFailures:
    failed = set(defects(tests))
    new = [_failure(test, linker) for test in tests if test.id in failed]
    unmet = [each.text for each in criteria if each.result is not Met.PASS]
    return replace(
        before,
        tests=(*_unanswered(before, tests, linker), *new)[:MOST_TESTS_KEPT],
        criteria=(*_dropped(before, criteria), *unmet),
    )


def vanished(
    before: OpenFailures,
    tests: Sequence[TestResult],
    criteria: Sequence[CriterionResult],
    linker: Linker,
    waivers: Sequence[Waiver],
) -> Comparison:
    """A test that is there and was left out is lost. Whatever else went is for the reviewer."""
    missing = _unanswered(before, tests, linker)
    index = TestIndex(TestResult(x.id, x.name, Status.FAILED, x.file) for x in missing)
    waived = {test.id for waiver in waivers for test in index.named(waiver.test)}
    missing = [each for each in missing if each.id not in waived]
    skipped = {test.id for test in tests if test.status is Status.SKIPPED}
    idle = {test.key for test in linker.tests} - {x.key for x in linker.source_of.values()}
    lost = tuple(each.id for each in missing if each.id in skipped or each.key in idle)
    detail = f"{listed(lost)} {_EARLIER}, and did not run in this one"
    findings = [
        *(
            Finding("failing_test_gone", f"it {_EARLIER}, and is gone", each.id)
            for each in missing
            if each.id not in lost
        ),
        *(
            Finding("criterion_dropped", f"unmet earlier, and no longer asked: {one_line(text)}")
            for text in _dropped(before, criteria)
        ),
    ]
    reasons = (Reason(Code.TEST_LOST, detail, _RUN_OR_WAIVE, lost),) if lost else ()
    return Comparison(reasons, tuple(findings))


def dropped_audit(open_spec: str | None, spec: str | None, now: Conformance) -> Iterator[Finding]:
    if open_spec and (spec != open_spec or now.not_assessed):
        defect = "its audit had items to fix in an earlier verify, and was not read in this one"
        yield Finding("audit_dropped", defect, open_spec)


def _failure(test: TestResult, linker: Linker) -> FailedTest:
    source = linker.source_of.get(test.id)
    key, body = (source.key, source.body) if source else ("", "")
    return FailedTest(test.id, test.name, test.file, key, body)


def _unanswered(
    before: OpenFailures, tests: Sequence[TestResult], linker: Linker
) -> list[FailedTest]:
    """Those that neither passed nor failed now, under their own name or a new one."""
    if not before.tests:
        return []
    answered = {test.id for test in tests if test.status is Status.PASSED} | {*defects(tests)}
    bodies = {source.body for name, source in linker.source_of.items() if name in answered}
    defined = {test.key for test in linker.tests}
    return [
        each
        for each in before.tests
        if each.id not in answered and (each.key in defined or each.body not in bodies)
    ]


def _dropped(before: OpenFailures, criteria: Sequence[CriterionResult]) -> Iterator[str]:
    asked = {each.text for each in criteria}
    return (text for text in before.criteria if text not in asked)
