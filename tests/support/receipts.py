"""Receipts built by hand."""

from msgspec.structs import replace

from keystone.model.plans import Waiver
from keystone.model.receipt import CommandEvidence, CoverageSummary, CriterionResult, Met, Receipt
from keystone.model.results import Counts, Frame, Status, TestResult
from keystone.model.verdict import Code, Finding, Reason, Result

FILE = "tests/test_slug.py"
GREEN = TestResult(f"{FILE}::test_folds", "test_folds", Status.PASSED, FILE, line=4, duration=0.25)
RED = TestResult(
    f"{FILE}::test_spaces",
    "test_spaces",
    Status.FAILED,
    FILE,
    line=8,
    message="assert 'a--b' == 'a-b'",
    trace=(Frame(FILE, 9), Frame("slug.py", 2)),
)
MET = CriterionResult("C1", "Accents are folded", Met.PASS, "test_folds passed")
UNPROVEN = CriterionResult("C2", "Spaces become hyphens", Met.NO_COVERAGE, "no test is linked")

PASSING = Receipt(
    id="20260131-093000-a1b2c3",
    created="2026-01-31T09:30:00Z",
    result=Result.PASS,
    next_skill="review",
    commands=(CommandEvidence("pytest", 0, "pass: pytest -> exit 0: 1 passed"),),
    criteria=(MET,),
    counts=Counts(passed=1),
    tests=(GREEN,),
    coverage=CoverageSummary(75.0, 3, 4, {"slug.py": (7,)}),
    tree="7" * 40,
    commit="c" * 40,
    title="Slugs",
    duration=2.0,
)
FAILING = replace(
    PASSING,
    result=Result.FAIL_BUG,
    reasons=(Reason(Code.TEST_FAILED, f"{RED.id} -- {RED.message}", "Fix the code.", (RED.id,)),),
    criteria=(MET, replace(UNPROVEN, result=Met.FAIL, evidence="test_spaces failed")),
    counts=Counts(passed=1, failed=1),
    tests=(GREEN, RED),
)
WAIVED = replace(
    PASSING,
    counts=FAILING.counts,
    tests=FAILING.tests,
    waivers=(Waiver(RED.id, "red before this work", "tester"),),
)

# No test has failed in any of these.
NOT_PASSING = {
    "unproven": replace(
        PASSING,
        result=Result.FAIL_SPEC,
        reasons=(Reason(Code.NO_COVERAGE, "C2 has no evidence", "Link a test."),),
        criteria=(MET, UNPROVEN),
    ),
    "test lost": replace(
        PASSING, result=Result.FAIL_BUG, reasons=(Reason(Code.TEST_LOST, "test_old is gone"),)
    ),
    "tree changed": replace(
        PASSING, result=Result.BLOCKED, reasons=(Reason(Code.TREE_CHANGED, "slug.py changed"),)
    ),
    "nothing ran": Receipt(
        PASSING.id, PASSING.created, Result.BLOCKED, "verify", (Reason(Code.NO_PLAN, "no plan"),)
    ),
    "no reason given": replace(PASSING, result=Result.BLOCKED),
}

HOSTILE = '<script>x</script> | `a` [b](c) ]]> &amp; "q"\r\n::error::no\n# h ##[error] \x1b[31m\x00'


def saying(text):
    """A failing receipt with `text` wherever a user's words go."""
    return replace(
        FAILING,
        id=text,
        created=text,
        reasons=(Reason(Code.TEST_FAILED, text, text),),
        commands=(CommandEvidence(text, 1, text),),
        criteria=(CriterionResult(text, text, Met.FAIL, text),),
        findings=(Finding(text, text, text),),
        tests=(TestResult(text, text, Status.FAILED, text, line=1, message=text),),
        flaky=(text,),
        coverage=CoverageSummary(1.0, 1, 100, {text: (1,)}),
        waivers=(Waiver(text, text, text),),
        **dict.fromkeys(("exception", "title", "actor", "origin", "tree", "base"), text),
    )
