from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.running.merge import merge_coverage, merge_reports
from keystone.ecosystems.running.protocol import Report
from keystone.model.results import (
    Channel,
    CommandRun,
    FileCoverage,
    LineCoverage,
    Status,
    TestResult,
)


@given(st.lists(st.sampled_from(["a", "a[#2]", "a[#3]", "b"])))
def test_every_result_is_kept_under_an_id_of_its_own(ids):
    reports = [Report("r", (TestResult(each, each, Status.PASSED),)) for each in ids]
    run = merge_reports(CommandRun("c", 0, 0, "/log"), reports, Channel.RUNNER, ())
    assert len({test.id for test in run.tests}) == len(ids)
    assert [test.name for test in run.tests] == ids


def test_a_secret_is_masked_in_a_message_that_was_cut_inside_it():
    test = TestResult("a", "a", Status.FAILED, message="bad token open-ses…")
    process = CommandRun("c", 1, 0, "/log")
    run = merge_reports(process, [Report("r", (test,))], Channel.RUNNER, ("open-sesame",))
    assert run.tests[0].message == "bad token ***"


def test_a_line_is_covered_if_any_runner_covered_it():
    def lines(covered, missed):
        return LineCoverage({"a.py": FileCoverage(frozenset(covered), frozenset(missed))})

    parts = [lines({1}, {2, 3}), LineCoverage(unavailable="no tracer"), lines({2}, {1, 3})]
    assert merge_coverage(parts) == lines({1, 2}, {3})
    assert merge_coverage(parts[1:2]).unavailable == "no tracer"
