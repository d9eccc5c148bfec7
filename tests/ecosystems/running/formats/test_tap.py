import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.running.formats.tap import read_tap
from keystone.model.results import Status

NESTED = """TAP version 14
# Subtest: cart
    ok 1 - adds \\# 1
    not ok 2 - removes
      ---
      duration_ms: 250
      error: |-
        wrong total
        ok 9 - only quoted
      ...
    1..2
not ok 1 - cart
not ok 2 - later # TODO soon
ok 3 # skip no network
not ok 4 - plain
# got 3
ok 5 - empty group
  ---
  type: 'suite'
  ...
1..5
"""
LINES = st.builds(
    str.__add__,
    st.sampled_from(["", "", "  ", "    ", "        "]),
    st.sampled_from(
        [
            *("ok", "ok 1 - a", "ok 2", "not ok", "not ok 1", "ok # SKIP", "1..0", "1..1", "1..2"),
            *("ok 1 - a {", "not ok 1 {", "}"),
            *("---", "...", "error: |", "type: 'suite'", "# note", "TAP version 13", "Bail out!"),
        ]
    )
    | st.text(max_size=8),
)


def read(text):
    return read_tap(text.splitlines())


def test_subtests_directives_and_diagnostics():
    report = read(NESTED)
    assert not report.incomplete
    assert [(test.id, test.status, test.message) for test in report.tests] == [
        ("cart::adds # 1", "passed", ""),
        ("cart::removes", "failed", "wrong total"),
        ("later", "skipped", "soon"),
        ("test 3", "skipped", "no network"),
        ("plain", "failed", "got 3"),
    ]
    assert report.tests[1].duration == 0.25


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ok 1\nok 2", "no plan"),
        ("1..3\nok 1\nok 2", "for 3 tests, but 2"),
        ("1..1\nok 1\nok 2", "for 1 tests, but 2"),
        ("1..2\nok 1\nok 1", "numbers do not match"),
        ("1..1\nok 1\nBail out! no database", "bailed out: no database"),
        ("1..1\n    1..2\n    ok 1\nok 1", "for 2 tests, but 1"),
        ("1..1\nok 1\n    ok 1", "inside a subtest"),
        ("1..2\nok 1\n1..1\nok 1", "for 2 tests, but 1"),
        ("".join(f"{' ' * depth}ok\n" for depth in range(99)), "nest deeper"),
    ],
)
def test_output_that_is_not_whole(text, said):
    assert said in read(text).incomplete


@pytest.mark.parametrize("text", ["1..1\nok 1\n1..1\nok 1", "ok 1\n1..1\nok 1\n1..1"])
def test_several_programs_may_share_a_file(text):
    report = read(text)
    assert (len(report.tests), report.incomplete) == (2, "")


def test_failed_parent_of_passing_subtests_is_kept():
    assert read("    ok 1 - a\n    1..1\nnot ok 1 - b\n1..1").tests[-1].status is Status.FAILED


@given(st.lists(LINES), st.lists(LINES))
def test_nothing_around_a_failure_can_hide_it(before, after):
    report = read_tap([*before, "not ok - needle", *after])
    assert any(test.status is Status.FAILED for test in report.tests)


def test_buffered_subtest_that_is_a_todo_or_skips_everything_passes_nothing():
    text = "ok 1 - a { # TODO x\n    ok 1 - i\n    1..1\n}\nok 2 - b {\n    1..0 # SKIP\n}\n1..2"
    assert [(test.id, test.status) for test in read(text).tests] == [
        ("a::i", "skipped"),
        ("b", "skipped"),
    ]
