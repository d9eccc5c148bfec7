"""The rule's edges. Its table is held against real runners in tests/gates."""

import msgspec
import pytest

from keystone.ecosystems.sources.settings.read import parse_settings
from keystone.evidence.matching import match_sources
from keystone.model.baseline import Baseline, Comparison, Pin
from keystone.model.plans import Waiver
from keystone.model.results import Channel, Counts, LoadError, Status
from tests.support.sources import compare, parsed, result, suite_run

FILE = "tests/test_a.py"
A, B = f"{FILE}::test_a", f"{FILE}::test_b"
TEST_A = "def test_a():\n    assert f(1) == 2\n"
TEST_B = "def test_b():\n    assert g('x') == 'y'\n"
BOTH = parsed({FILE: TEST_A + TEST_B})
ONLY_B = parsed({FILE: TEST_B})


def sealed(files, *tests, **fields):
    results = suite_run(*tests).tests
    sources = {key: test.key for key, test in match_sources(results, files).items()}
    return Baseline("c", files, {each.id: each.status for each in results}, sources, **fields)


def told(baseline, files, run, settings=(), **options):
    comparison = compare(baseline, files, settings, [run], **options)
    return [x.code for x in comparison.reasons] + [x.kind for x in comparison.findings]


def options(text):
    return parse_settings("pytest.ini", f"[pytest]\naddopts = {text}\n".encode())


def test_a_loss_shows_the_test_and_both_ways_out():
    files = parsed({FILE: "@pytest.mark.skip\n" + TEST_A + TEST_B})

    (reason,) = compare(
        sealed(BOTH, A, B), files, (), [suite_run(result(A, Status.SKIPPED), B)]
    ).reasons

    assert reason.subjects == (A,)
    assert reason.detail == (
        f"{A} passed at the baseline; now it is switched off by `pytest.mark.skip`."
    )
    assert reason.fix == f"Restore it, or run: keystone plan waive {A} --reason ..."


@pytest.mark.parametrize(
    ("double", "expected"),
    [
        (TEST_A.replace("test_a", "test_b"), []),
        (TEST_A.replace("test_a()", "test_b(slow_disk)"), ["test_lost"]),
        ("@pytest.mark.skip\n" + TEST_A.replace("test_a", "test_b"), ["test_lost"]),
    ],
)
def test_a_test_may_go_if_its_exact_double_stays(double, expected):
    then, now = parsed({FILE: TEST_A + double}), parsed({FILE: double})

    assert told(sealed(then, A, B), now, suite_run(B)) == expected


def test_a_test_is_followed_among_hundreds_that_are_like_it():
    def tests(name, limit):
        body = "    assert f({n}) < {limit}\n    assert g(limit)\n"
        each = (f"def test_{name}_{n}():\n" + body.format(n=n, limit=limit) for n in range(300))
        return parsed({FILE: "".join(each)})

    then, now = tests("old", 900), tests("new", 901)
    run = suite_run(*(test.key for test in now[0].tests))

    assert told(Baseline("c", then), now, run) == ["test_replaced"]


def test_a_change_shows_what_was_and_what_is_and_a_finding_cites_it():
    files, run = parsed({FILE: TEST_B + TEST_A.replace("2", "3")}), suite_run(A, B)
    said = "asserted `assert f(1) == 2`; now it asserts `assert f(1) == 3`."

    (reason,) = compare(sealed(BOTH, A, B), files, (), [run], [Pin("C1", BOTH[0].tests[0])]).reasons
    (finding,) = compare(sealed(BOTH, A, B), files, (), [run]).findings

    assert reason.detail == f"{A} was pinned for C1 and {said}"
    assert finding.defect == f"{A} {said}"
    cited = finding.evidence
    assert (cited.where, cited.symbol, cited.quote) == (f"{FILE}:3-4", "test_a", "def test_a():")


@pytest.mark.parametrize("name", ["test_a", A, FILE])
def test_a_waiver_accepts_a_loss_and_is_listed_only_if_needed(name):
    needed, idle = Waiver(name, "covered elsewhere"), Waiver("test_b", "just in case")

    comparison = compare(sealed(BOTH, A, B), ONLY_B, (), [suite_run(B)], waivers=[needed, idle])

    assert comparison == Comparison(waived=(needed,))


@pytest.mark.parametrize(
    "fields", [{"stopped_early": True}, {"incomplete": "crashed"}, {"errors": (LoadError("x"),)}]
)
def test_losses_are_judged_only_on_a_run_that_completed(fields):
    assert told(sealed(BOTH, A, B), ONLY_B, suite_run(B, **fields)) == []


def test_a_failing_chain_may_not_have_reached_a_later_file():
    files = parsed({FILE: TEST_A, "tests/test_b.py": TEST_B})
    baseline = sealed(files, A, "tests/test_b.py::test_b")

    assert told(baseline, files, suite_run(result(A, Status.FAILED), exit_status=1)) == []
    assert told(baseline, files, suite_run(A)) == ["test_lost"]


@pytest.mark.parametrize(
    ("status", "wanted"), [(Status.FAILED, ["failing_test_removed"]), (Status.SKIPPED, [])]
)
def test_deleting_a_test_that_did_not_pass_is_no_loss(status, wanted):
    assert told(sealed(BOTH, result(A, status), B), ONLY_B, suite_run(B)) == wanted


def test_a_crashed_baseline_falls_back_on_its_sources():
    assert told(sealed(BOTH, complete=False), ONLY_B, suite_run(B)) == ["test_lost"]


def test_a_new_test_that_asserts_nothing_is_a_finding():
    files = parsed({FILE: TEST_B + "def test_a():\n    f(1)\n"})

    assert told(sealed(ONLY_B, B), files, suite_run(A, B)) == ["asserts_nothing"]


def test_a_split_test_raises_nothing():
    before = parsed({FILE: "def test_all():\n    assert f(1) == 2\n    assert g('x') == 'y'\n"})

    assert told(sealed(before, f"{FILE}::test_all"), BOTH, suite_run(A, B)) == []


def test_a_pinned_test_does_not_stand_in_for_a_deleted_one():
    files = parsed({FILE: "def test_a_too():\n    assert f(2) == 1\n" + TEST_B})
    run, pins = suite_run(f"{A}_too", B), [Pin("C1", files[0].tests[0])]

    assert told(sealed(BOTH, A, B), files, run) == []
    assert told(sealed(BOTH, A, B), files, run, pins=pins) == ["test_lost"]


def test_syntax_that_we_cannot_read_is_no_loss_while_the_test_runs():
    files = parsed({FILE: "def test_a():\n    a ?? b\n" + TEST_B})

    assert told(sealed(BOTH, A, B), files, suite_run(A, B)) == ["test_unread"]
    assert told(sealed(BOTH, A, B), files, suite_run(B)) == ["test_lost", "test_unread"]


@pytest.mark.parametrize(
    ("now", "wanted"),
    [
        ("a.dart::adds", []),
        ("b.dart::adds", []),
        ("a.dart::sums", ["test_replaced"]),
        ("b.dart::sums", ["test_lost"]),
        (result("a.dart::adds", Status.SKIPPED), ["test_lost"]),
    ],
)
def test_tests_without_a_readable_source_are_followed_by_id(now, wanted):
    assert told(sealed((), "a.dart::adds"), (), suite_run(now)) == wanted


def test_with_only_a_summary_the_sources_and_the_count_decide():
    def summary(passed):
        return suite_run(channel=Channel.CONSOLE, counts=Counts(passed))

    baseline = sealed(BOTH, complete=False, passed=2)

    assert told(baseline, BOTH, summary(2)) == []
    assert told(baseline, BOTH, summary(1)) == ["test_lost"]
    assert told(baseline, ONLY_B, summary(1)) == ["test_lost"]


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        ("", "-q", []),
        ("", "-k test_b", ["test_lost", "runner_settings_changed"]),
        ("", "--ignore=tests/other", ["runner_settings_changed"]),
        ("-k 'not test_a'", "-k 'not test_a' -m unit", ["runner_settings_changed"]),
    ],
)
def test_from_a_base_a_test_that_did_not_run_needs_a_cause(before, after, wanted):
    base = Baseline("c", BOTH, settings=options(before))

    assert told(base, BOTH, suite_run(B), options(after)) == wanted


def test_from_a_base_another_suite_may_be_edited_and_moved():
    base = Baseline("c", parsed({FILE: TEST_B, "e2e/test_x.py": TEST_A}))
    files = parsed({FILE: TEST_B, "e2e/flows/test_y.py": "@pytest.mark.slow\n" + TEST_A})

    assert told(base, files, suite_run(B)) == []


def test_from_a_base_an_old_condition_may_still_skip():
    marked = "@pytest.mark.skipif(LINUX, reason='{}')\n" + TEST_A + TEST_B
    base, run = (
        Baseline("c", parsed({FILE: marked.format("a")})),
        suite_run(result(A, Status.SKIPPED), B),
    )

    assert told(base, parsed({FILE: marked.format("b")}), run) == []
    assert told(base, parsed({FILE: marked.replace("LINUX", "POSIX")}), run) == ["test_lost"]


def test_many_losses_in_a_file_are_one_reason():
    files = parsed({FILE: "".join(f"def test_{n}():\n    assert f({n})\n" for n in range(5))})

    (reason,) = compare(Baseline("c", files), (), (), [suite_run("b.py::test_b")]).reasons

    assert len(reason.subjects) == 5


def test_a_baseline_survives_the_seal():
    baseline = sealed(BOTH, A, B, settings=options("-k a"))

    assert msgspec.json.decode(msgspec.json.encode(baseline), type=Baseline) == baseline


def test_an_empty_override_guts_an_inherited_test():
    mixin = {"tests/base.py": "class Base:\n    def test_a(self):\n        assert f()\n"}
    before = parsed(mixin | {FILE: "class TestA(Base): pass"})
    after = parsed(mixin | {FILE: "class TestA(Base):\n    def test_a(self): pass"})
    ran = f"{FILE}::TestA::test_a"

    assert told(sealed(before, ran), after, suite_run(ran)) == ["test_changed"]


def test_a_long_value_is_compared_whole_and_shown_in_part():
    source = "def test_a():\n    want = '{}'\n    assert f() == want\n"
    before, after = (parsed({FILE: source.format("x" * 40 + end)}) for end in "ab")

    (finding,) = compare(sealed(before, A), after, (), [suite_run(A)]).findings

    assert f"used '{'x' * 32}…'; now" in finding.defect


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        ("Word", "Ward", "test_lost"),
        (
            "<p>a text that is long enough</p>",
            "<b>a text that is long enough</b>",
            "test_replaced",
        ),
    ],
)
def test_a_small_test_is_renamed_only_with_its_values(before, after, wanted):
    source = "def test_a{}():\n    assert f('{}') == 'word'\n"
    base = Baseline("c", parsed({FILE: source.format("", before)}))

    assert told(base, parsed({FILE: source.format("_b", after)}), suite_run(f"{A}_b")) == [wanted]


def test_a_pinned_tests_changed_helper_is_a_finding():
    source = "def tidy(x):\n    return x\ndef test_a():\n    assert tidy(f(1)) == 2\n"
    pins = [Pin("C1", parsed({FILE: source})[0].tests[0])]
    files = parsed({FILE: source.replace("return x", "return abs(x)")})

    assert told(sealed(()), files, suite_run(A), pins=pins) == ["assertions_changed"]


def test_a_mock_of_a_namesake_does_not_fail_a_pinned_test():
    test = {FILE: "def test_a(client):\n    assert client.get('/')\n"}
    conftest = "@fixture(autouse=True)\ndef offline(m):\n    m.setattr('requests.get', None)\n"
    before, after = parsed(test), parsed(test | {"conftest.py": conftest})
    pins = [Pin("C1", before[0].tests[0])]

    assert told(sealed(before, A), after, suite_run(A), pins=pins) == []


@pytest.mark.parametrize(("message", "wanted"), [("Windows only", []), ("later", ["test_lost"])])
def test_from_a_base_the_reason_for_a_skip_shows_which_marker_it_was(message, wanted):
    old = "@pytest.mark.skipif(LINUX, reason='Windows only')\n" + TEST_A + TEST_B
    files = parsed({FILE: "@pytest.mark.skipif(CI, reason='later')\n" + old})
    run = suite_run(result(A, Status.SKIPPED, message=message), B)

    assert told(Baseline("c", parsed({FILE: old})), files, run) == wanted


def test_from_a_base_a_test_that_the_command_leaves_out_may_be_renamed_and_tagged():
    slow = "@pytest.mark.slow\n"
    old = slow + TEST_A + TEST_B + slow + "def test_c():\n    assert h()\n"
    base = Baseline("c", parsed({FILE: old}))
    tagged = parsed({FILE: "@pytest.mark.db\n" + old})

    assert told(base, parsed({FILE: old.replace("test_a", "test_z")}), suite_run(B)) == []
    assert told(base, tagged, suite_run(B)) == []
    assert told(base, tagged, suite_run(B, f"{FILE}::test_c")) == ["test_lost"]
