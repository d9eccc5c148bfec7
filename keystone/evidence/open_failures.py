"""What a block's verifies saw fail stays open until it passes, however the next one is asked."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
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


class Answers(Struct, frozen=True):
    """What one verify asked, and how each question came out."""

    tests: Sequence[TestResult]
    criteria: Sequence[CriterionResult]
    checks: Mapping[str, str]  # each option and command: how it failed, or nothing
    linker: Linker


def still_open(before: OpenFailures, now: Answers, is_sealed: bool) -> OpenFailures:
    """A seal holds the tests and the criteria by itself, so under one none is added."""
    failed = {each.id for each in before.tests} if is_sealed else {x.id for x in now.tests}
    failed.intersection_update(defects(now.tests))
    new = [_failure(test, now.linker) for test in now.tests if test.id in failed]
    unmet = [each.text for each in now.criteria if each.result is not Met.PASS and not is_sealed]
    return replace(
        before,
        tests=(*_unanswered(before, now), *new)[:MOST_TESTS_KEPT],
        criteria=(*_dropped(before, now), *unmet),
        checks={name: how for name, how in {**before.checks, **now.checks}.items() if how},
    )


def vanished(before: OpenFailures, now: Answers, waivers: Sequence[Waiver]) -> Comparison:
    """A test that is there and was left out is lost. Whatever else went is for the reviewer."""
    missing = _unanswered(before, now)
    index = TestIndex(TestResult(x.id, x.name, Status.FAILED, x.file) for x in missing)
    waived = {test.id for waiver in waivers for test in index.named(waiver.test)}
    missing = [each for each in missing if each.id not in waived]
    statuses = {test.id: test.status for test in now.tests}
    idle = {test.key for test in now.linker.tests} - {x.key for x in now.linker.source_of.values()}
    lost = tuple(x.id for x in missing if statuses.get(x.id) is Status.SKIPPED or x.key in idle)
    detail = f"{listed(lost)} {_EARLIER}, and did not run in this one"
    findings = [
        *(
            Finding("failing_test_gone", f"it {_EARLIER}, and is now {state}", each.id)
            for each in missing
            if each.id not in lost
            for state in ["without assertions" if each.id in statuses else "gone"]
        ),
        *(
            Finding("criterion_dropped", f"unmet earlier, and no longer asked: {one_line(text)}")
            for text in _dropped(before, now)
        ),
        *(
            Finding("check_dropped", f"`{name}` {_EARLIER}, and was left out of this one: {how}")
            for name, how in before.checks.items()
            if name not in now.checks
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
    facts = (source.key, source.body, _asserts(test.id, linker)) if source else ("", "", False)
    return FailedTest(test.id, test.name, test.file, *facts)


def _asserts(name: str, linker: Linker) -> bool:
    source = linker.source_of.get(name)
    return source is None or bool(source.assertions or source.helper_assertions)


def _unanswered(before: OpenFailures, now: Answers) -> list[FailedTest]:
    """Those that were emptied, or neither passed nor failed now under any name."""
    if not before.tests:
        return []
    failed = set(defects(now.tests))
    passed = {test.id for test in now.tests if test.status is Status.PASSED}
    passed -= {x.id for x in before.tests if x.asserted and not _asserts(x.id, now.linker)}
    answered = passed | failed
    bodies = {source.body for name, source in now.linker.source_of.items() if name in answered}
    defined = {test.key for test in now.linker.tests}
    return [
        each
        for each in before.tests
        if each.id not in answered and (each.key in defined or each.body not in bodies)
    ]


def _dropped(before: OpenFailures, now: Answers) -> Iterator[str]:
    asked = {each.text for each in now.criteria}
    return (text for text in before.criteria if text not in asked)
