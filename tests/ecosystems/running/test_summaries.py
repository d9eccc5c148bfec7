import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.running.summaries import read_summaries
from keystone.model.results import Counts

SUMMARIES = {
    "=== 1 failed, 2 passed, 1 xfailed, 3 warnings in 0.10s ===": (2, 1, 1),
    "2 passed, 4 subtests passed in 61.00s (0:01:01)": (2, 0, 0),
    "Ran 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)": (3, 0, 2),
    "Ran 5 tests in 0.001s\n\nFAILED (failures=1, errors=1, unexpected successes=1)": (2, 3, 0),
    "Tests:       1 failed, 1 skipped, 2 passed, 4 total": (2, 1, 1),
    "Tests:       3 skipped, 3 total": (0, 0, 3),
    "      Tests  1 failed | 2 passed (3)": (2, 1, 0),
    "  2 passing (4ms)\n  1 failing": (2, 1, 0),
    "4 examples, 1 failure, 1 pending": (2, 1, 1),
    "4 runs, 9 assertions, 0 failures, 1 errors, 1 skips": (2, 1, 1),
    "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured": (2, 0, 1),
    "Passed!  - Failed:     0, Passed:     2, Skipped:     1, Total:     3": (2, 0, 1),
    "OK (2 tests, 5 assertions)": (2, 0, 0),
    "Tests: 4, Assertions: 5, Failures: 1, Skipped: 1.": (2, 1, 1),
    "67% tests passed, 1 tests failed out of 3": (2, 1, 0),
    "1 doctest, 3 tests, 1 failure, 1 excluded": (2, 1, 1),
    "Results: 2 passed, 0 failed": (2, 0, 0),
    "all 5 passed, I think": (0, 0, 0),
    "OK": (0, 0, 0),
}
SESSION = ["=== test session starts ===", "collected 5 items / 2 deselected / 3 selected"]


@pytest.fixture
def read(tmp_path):
    def summaries(text):
        (tmp_path / "log").write_text(text)
        return list(read_summaries(tmp_path / "log"))

    return summaries


@pytest.mark.parametrize(("text", "counts"), SUMMARIES.items())
def test_counts(read, text, counts):
    found = (summary.counts for summary in read(text))
    assert sum(found, Counts()) == Counts(*counts)


@pytest.mark.parametrize(
    ("ending", "is_whole"),
    [("== 3 passed, 2 deselected in 1s ==", True), ("== 1 passed in 1s ==", False), ("..", False)],
)
def test_a_pytest_session_must_account_for_what_it_collected(read, ending, is_whole):
    [summary] = read("\n".join([*SESSION, ending]))
    assert (not summary.incomplete) == is_whole


@given(st.lists(st.sampled_from([*SUMMARIES, *SESSION])), st.text(), st.integers(0, 200))
def test_damaged_output_never_gives_a_negative_count(read, lines, noise, at):
    text = "\n".join(lines)
    for summary in read(text[:at] + noise + text[at:]):
        assert min(summary.counts.passed, summary.counts.failed, summary.counts.skipped) >= 0
