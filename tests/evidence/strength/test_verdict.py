import pytest
from msgspec.structs import replace

from keystone.evidence.strength.claims import Attempt, Claim, Seen, seen_by
from keystone.evidence.strength.verdict import Loads, Measurement, Observed, judge_strength
from keystone.model.results import CommandRun, Status, SuiteRun, TestResult
from keystone.model.strength import Breakage, Mutant, Role

NOTICED, MISSED, UNKNOWN = Seen
ONE = TestResult("t::one[1]", "one", Status.PASSED, "t")
TWO = TestResult("t::two", "two", Status.PASSED, "t")
FIRST = Mutant("a.py", 2, "`<=` became `<`", ())
SECOND = Mutant("a.py", 2, "`1` became `2`", ())
LOG = Mutant("a.py", 3, "`log()` was removed", (), Role.SPARE)
DATA = Mutant("a.json", 1, "undone", (), Role.DATA)
SCRIPT = Mutant("a.sh", 1, "undone", (), Role.UNREAD)
BREAKAGE = Breakage((FIRST, SECOND, LOG, DATA, SCRIPT))


@pytest.mark.parametrize(
    ("tests", "status", "seen"),
    [
        ((ONE, TWO), 1, (MISSED, MISSED)),  # an exit status alone is no sign
        ((replace(ONE, status=Status.FAILED), TWO), 1, (NOTICED, MISSED)),
        ((replace(ONE, id="t::one[2]", status=Status.FAILED),), 1, (NOTICED, UNKNOWN)),
        ((replace(ONE, status=Status.SKIPPED), TWO), 0, (UNKNOWN, MISSED)),
        ((), 2, (UNKNOWN, UNKNOWN)),
        ((ONE,), None, (MISSED, NOTICED)),
        ((), None, (UNKNOWN, UNKNOWN)),
    ],
)
def test_what_two_claims_saw_in_one_run(tests, status, seen):
    attempt = Attempt((SuiteRun(CommandRun("", status, 1, ""), tests=tests),), {})
    assert tuple(seen_by([Claim("C1", (ONE,)), Claim("C2", (TWO,))], attempt).values()) == seen


@pytest.mark.parametrize(
    ("observed", "verdict"),
    [
        (Observed(seen={FIRST: MISSED, SECOND: NOTICED}), "strong"),
        (Observed(seen={FIRST: MISSED, LOG: NOTICED}), "strong"),
        (Observed(seen={FIRST: MISSED, DATA: NOTICED}, reach=MISSED), "strong"),
        (Observed(seen={FIRST: MISSED, SCRIPT: MISSED}, reach=NOTICED), "weak_evidence"),
        (Observed(reach=MISSED), "weak_evidence"),
        (Observed(loads=Loads.OLD_BUILD), "weak_evidence"),
        (Observed(seen={FIRST: UNKNOWN}, reach=NOTICED), "not measured"),
        (Observed(seen={FIRST: MISSED, SCRIPT: NOTICED}), "not measured"),
        (Observed(seen={FIRST: MISSED}, cut_short=True), "not measured"),
        (Observed(seen={FIRST: MISSED}, loads=Loads.ELSEWHERE), "not measured"),
        (Observed(fails_in_copy=True), "run_incomplete"),
    ],
)
def test_the_verdict_on_a_claim(observed, verdict):
    strength, reasons, _ = judge_strength(Measurement(BREAKAGE, {"C1": observed}))
    unmeasured = "C1" in [each.subject for each in strength.not_measured]
    assert (strength.strong == ("C1",)) == (verdict == "strong")
    assert unmeasured == (verdict in ("not measured", "run_incomplete"))
    assert [each.code for each in reasons] == [verdict] * ("_" in verdict)


def test_survivors_are_one_finding_a_line_and_block_nothing():
    seen = {FIRST: MISSED, SECOND: MISSED, LOG: MISSED, DATA: NOTICED}
    strength, reasons, [finding] = judge_strength(
        Measurement(BREAKAGE, {"C1": Observed(seen=seen)})
    )
    assert (strength.mutants, strength.killed, len(strength.survivors), reasons) == (3, 1, 2, [])
    assert (finding.where, finding.defect) == ("a.py:2", "`<=` became `<`, and no test noticed")


def test_a_mutant_that_does_not_compile_counts_for_nothing():
    observed = Observed(seen={FIRST: UNKNOWN, SECOND: NOTICED})
    strength, _, findings = judge_strength(Measurement(BREAKAGE, {"C1": observed}))
    assert (strength.mutants, strength.killed, findings) == (1, 1, ())
