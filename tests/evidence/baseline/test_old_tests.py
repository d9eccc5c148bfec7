"""What an edit to an older test amounts to, given how its old version ran."""

import pytest

from keystone.model.baseline import OldRun
from keystone.model.plans import Waiver
from keystone.model.results import Channel, LoadError, Status
from tests.support.changes import compared, kinds
from tests.support.sources import result, suite_run

FILE = "tests/test_cafe.py"
KEY = f"{FILE}::test_sign"
CHECK = "assert sign('tea') == 'TEA 2'"
TEST = f"def test_sign():\n    {CHECK}\n    assert sign('')\n"
OTHER = "def test_other():\n    assert other(9) == 8\n"
CAFE = {FILE: TEST + OTHER}
BENT = (FILE, "TEA 2", "Tea 2")

PASSED = suite_run(KEY)
FAILED = suite_run(result(KEY, Status.FAILED, message="'Tea 2' != 'TEA 2'"), exit_status=1)
UNLOADED = suite_run(errors=(LoadError("no name sign", FILE),), exit_status=2)


def old(run, control=PASSED, **fields):
    return OldRun((run,), (control,), **({"files": (FILE,)} | fields))


@pytest.mark.parametrize(
    ("old_run", "wanted"),
    [
        (old(PASSED), []),
        (old(FAILED), ["behaviour_changed"]),
        (old(UNLOADED), ["behaviour_changed"]),
        (old(FAILED, control=FAILED), ["assertions_changed"]),
        (None, ["assertions_changed"]),
    ],
)
def test_a_new_value_matters_if_the_old_one_is_not_seen_to_hold(old_run, wanted):
    assert kinds(compared(CAFE, BENT, old_run=old_run)) == wanted


@pytest.mark.parametrize(("run", "reasons"), [(FAILED, 1), (UNLOADED, 0)])
def test_with_strength_only_a_failure_is_a_reason(run, reasons):
    comparison = compared(CAFE, BENT, old_run=old(run), strict=True)

    assert (len(comparison.reasons), len(comparison.findings)) == (reasons, 1 - reasons)


def test_it_shows_both_expectations_and_the_way_out():
    (reason,) = compared(CAFE, BENT, old_run=old(FAILED), strict=True).reasons

    assert reason.detail == (
        f"{KEY} asserted `{CHECK}`; now it asserts `assert sign('tea') == 'Tea 2'`,"
        " and its old version fails: 'Tea 2' != 'TEA 2'."
    )
    assert f"keystone plan waive {KEY} --reason" in reason.fix


@pytest.mark.parametrize(
    "terms", [{"linked": frozenset([KEY])}, {"waivers": (Waiver("test_sign", "meant"),)}]
)
def test_a_link_or_a_waiver_accepts_it(terms):
    assert kinds(compared(CAFE, BENT, old_run=old(FAILED), strict=True, **terms)) == []


def test_an_unchanged_test_answers_for_its_data():
    (finding,) = compared(CAFE, old_run=old(FAILED, files=(), shared=("tests/a.json",))).findings

    assert finding.subjects == (KEY,)
    assert "fails with the base's tests/a.json" in finding.defect


def test_many_tests_are_one_finding_and_one_command():
    keys = [f"{FILE}::test_{n}" for n in range(9)]
    files = {FILE: "".join(f"def test_{n}():\n    assert sign({n}) == 'OLD'\n" for n in range(9))}
    failed = suite_run(*(result(key, Status.FAILED) for key in keys), exit_status=1)

    (finding,) = compared(
        files, (FILE, "OLD", "NEW"), old_run=old(failed, suite_run(*keys))
    ).findings

    assert finding.subjects == tuple(keys)
    assert len(finding.details) == 9
    assert "keystone plan waive --behaviour-changed" in finding.fix


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (CHECK, f"{CHECK}\n    assert sign('a')", []),
        ("assert sign('tea')", CHECK, []),
        ("assert 'TEA' in sign('tea')", CHECK, []),
        (
            "a = sign('tea')\n    assert a == 'TEA 2'",
            "b = sign('tea')\n    assert b == 'TEA 2'",
            [],
        ),
        (CHECK, "assert sign('tea')", ["assertions_changed"]),
        (CHECK, "assert sign('tea') is not None", ["assertions_changed"]),
        (CHECK, "pass", ["assertions_changed"]),
    ],
)
@pytest.mark.parametrize("old_run", [old(PASSED), None])
def test_only_checking_less_is_shown_while_the_old_version_passes(before, after, wanted, old_run):
    files = {FILE: TEST.replace(CHECK, before)}

    assert kinds(compared(files, (FILE, before, after), old_run=old_run)) == wanted


@pytest.mark.parametrize(
    ("check", "run", "wanted"),
    [
        ("sign('jam') == 'JAM 3'", PASSED, ["test_replaced"]),
        ("sign('jam') == 'JAM 3'", FAILED, ["test_lost"]),
        ("price('jam') == 3", PASSED, ["test_lost"]),
        ("sign('tea') == 'free'", FAILED, ["behaviour_changed"]),
        ("sign('jam') == 'TEA 2'", FAILED, ["test_lost"]),
    ],
)
def test_a_test_under_a_new_name_needs_the_old_input_or_an_old_pass(check, run, wanted):
    files = {FILE: f"def test_sign():\n    {CHECK}\n{OTHER}"}
    edit = (FILE, f"def test_board():\n    assert {check}\n{OTHER}")

    assert kinds(compared(files, edit, old_run=old(run))) == wanted


def test_an_edit_with_no_answer_is_said():
    edit = (FILE, "sign('tea') ==", "sign('tea') !=")

    assert kinds(compared(CAFE, edit, old_run=old(FAILED, FAILED))) == ["not_compared"]


@pytest.mark.parametrize(("status", "wanted"), [(0, []), (1, ["behaviour_changed"])])
def test_a_runner_that_names_no_tests_answers_for_the_suite(status, wanted):
    run, control = (suite_run(exit_status=x, channel=Channel.CONSOLE) for x in (status, 0))

    assert kinds(compared(CAFE, old_run=old(run, control, shared=("a.snap",)))) == wanted


SAMPLE = "tests/samples/test_cafe.py"


@pytest.mark.parametrize(
    ("ran", "wanted"), [([f"{SAMPLE}::test_sign"], ["test_lost"]), ([KEY], ["test_removed"])]
)
def test_a_sample_is_a_test_if_it_runs(ran, wanted):
    files = {FILE: OTHER, SAMPLE: TEST}
    old_run = old(suite_run(*ran), files=(SAMPLE,))

    assert kinds(compared(files, (SAMPLE,), old_run=old_run)) == wanted


def test_a_language_that_we_cannot_read_is_followed_by_its_results():
    path = "test/cafe_test.dart"
    files, ids = {path: "test('a', f);\ntest('b', g);\n"}, [f"{path}::a", f"{path}::b"]
    old_run = OldRun((suite_run(*ids),), shared=(path,))

    fewer = compared(files, (path, "test('b', g);\n", ""), old_run=old_run, ran=ids[:1])
    more = compared(files, (path, "g);", "g);\ntest('c', h);"), ran=ids)

    assert (kinds(fewer), kinds(more)) == (["test_lost", "not_compared"], [])
