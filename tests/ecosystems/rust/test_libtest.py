import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.rust.libtest import Harness, message_of


def summary(passed, failed=0):
    return f"test result: ok. {passed} passed; {failed} failed; 0 ignored; 0 measured; 0 filtered"


def read(announced, *lines):
    harness = Harness(announced)
    for line in lines:
        harness.read(line)
    return harness


@pytest.mark.parametrize(
    "lines",
    [
        ["test a ... ok"],
        ["test a - should panic ... ok"],
        ["test a ... printed", "FAILED to connect, retrying", "ok"],
        ["test a ... no newlineok"],
        ["test a ... first try FAILED", "ok"],
        ["another thread's texttest a ... okand more"],
        ["test a has been running for over 60 seconds", "test a ... ok <61.0s>"],
    ],
)
def test_passing_test_among_its_own_output(lines):
    harness = read(1, *lines, summary(1))
    assert (harness.statuses, harness.ended) == ({"a": "passed"}, True)


def test_list_of_failures_corrects_a_test_that_printed_ok():
    harness = read(1, "test a ... ok", "FAILED", "failures:", "    a", summary(0, 1))
    assert harness.statuses == {"a": "failed"}


@pytest.mark.parametrize(
    "lines",
    [
        ["test a ... ok", "test b ... ok"],
        ["test a ... ok", "test b ... ok", summary(5)],
        ["test a ... ok", "test b ... ", summary(2)],
    ],
)
def test_summary_counts_only_if_it_agrees(lines):
    assert not read(2, *lines).ended


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("log\nthread 'a' (7) panicked at src/lib.rs:1:2:\nno share\nnote: more", "no share"),
        ("thread 'a' panicked at 'no share', src/lib.rs:1:2", "'no share', src/lib.rs:1:2"),
        ('log\nError: "refused"', 'Error: "refused"'),
    ],
)
def test_message(output, message):
    assert message_of(output) == message


NOISE = st.lists(
    st.sampled_from(["ok", "xok", "test b ... ", "test b ... ok", "failures:", summary(2)])
    | st.text(max_size=8)
)


@given(NOISE, NOISE)
def test_no_output_turns_a_failure_into_a_pass(before, after):
    assert read(2, *before, "test a ... FAILED", *after).statuses["a"] == "failed"
