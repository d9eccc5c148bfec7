import json
import os

import pytest

from keystone.ecosystems.running.formats.results import read_result_files
from keystone.model.results import Counts, Frame
from tests.support.launches import launch_in

JUNIT = '<testsuite tests="1"><testcase classname="a" name="b"/></testsuite>'
TAP = "1..1\nok 1 - b\n"
CTRF = json.dumps({"results": {"tests": [{"name": "b", "status": "passed"}]}})
STARTED_NS = 1_700_000_000_500_000_000
BOMB = '<!DOCTYPE t [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><testsuite>&b;</testsuite>'


def read(tmp_path, content, **files):
    (report,) = read_result_files(launch_in(tmp_path, {"out": content} | files), ["out"], 0)
    return report


def ctrf(*tests, **summary):
    return json.dumps({"results": {"summary": summary, "tests": tests}})


@pytest.mark.parametrize(
    ("content", "runner"),
    [
        (JUNIT, "junit"),
        (JUNIT.encode("utf-16"), "junit"),
        (f"> a banner\n{TAP}", "tap"),
        (f"\ufeff{CTRF}", "ctrf"),
    ],
)
def test_format_is_told_by_content(tmp_path, content, runner):
    report = read(tmp_path, content)
    assert (report.runner, report.incomplete) == (runner, "")
    assert Counts.of(report.tests) == Counts(passed=1)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (" \n", "out is empty"),
        (JUNIT[:-3], "out is cut short"),
        (CTRF[:-1], "out is cut short"),
        ("all tests passed", "not JUnit XML, TAP or CTRF"),
        (b"\x89PNG\0\xff", "not JUnit XML, TAP or CTRF"),
        ("<html><testcase name='a'/></html>", "not a JUnit report"),
        ('<?xml version="1.0" encoding="absent"?><testsuite/>', "not XML"),
        (BOMB, "declares XML entities"),
        ("<testsuite>" * 300, "nests deeper"),
        ('{"a":' * 100_000, "not CTRF"),
        ('<testsuite tests="3"/>', "counts tests but lists none"),
        ('<testsuite><testcase name="a"/><testcase/></testsuite>', "a test with no name"),
        (ctrf({"name": "a", "status": "passed"}, tests=2), "counts 2 tests but lists 1"),
        (ctrf({"name": "a", "status": "other"}), "no outcome for a"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_broken_file_is_incomplete(tmp_path, content, said):
    assert said in read(tmp_path, content).incomplete


@pytest.mark.parametrize(
    "content",
    [
        JUNIT.replace('tests="1"', 'failures="1"'),
        JUNIT.replace("</testsuite>", '<error message="hook"/></testsuite>'),
        ctrf({"name": "a", "status": "passed"}, failed=1),
    ],
)
def test_failure_outside_the_listed_tests_is_an_error(tmp_path, content):
    assert len(read(tmp_path, content).errors) == 1


def test_whole_report_of_nothing_found_no_tests(tmp_path):
    assert read(tmp_path, "<testsuites/>").found_no_tests


def test_only_files_from_this_run_are_read_and_none_is_removed(tmp_path):
    names = ("new/a.xml", "new/gone.xml", "old/a.xml")
    launch = launch_in(tmp_path, dict.fromkeys(names, JUNIT))
    for name in names[1:]:
        os.utime(launch.root / name, ns=(0, STARTED_NS - 1))

    reports = list(read_result_files(launch, ["**/new/*", "new/a.xml", "old/*", "x"], STARTED_NS))

    assert [(len(report.tests), report.incomplete) for report in reports] == [
        (0, "old/* is left from an earlier run"),
        (0, "the run wrote no x"),
        (1, ""),
    ]
    assert all((launch.root / name).exists() for name in names)


def test_file_system_with_whole_seconds_does_not_make_a_report_stale(tmp_path):
    launch = launch_in(tmp_path, {"out": TAP})
    os.utime(launch.root / "out", (0, STARTED_NS // 10**9))
    assert [r.incomplete for r in read_result_files(launch, ["out"], STARTED_NS)] == [""]


def test_ctrf_gives_each_field(tmp_path):
    failed = {
        "name": "adds[1]",
        "status": "failed",
        "duration": 250,
        "suite": "cart.js > Cart",
        "filePath": "cart.js",
        "message": "\nwrong total\nmore",
        "trace": "at add (cart.js:7:2)",
    }
    content = ctrf(failed, {"name": "later", "status": "pending", "suite": ["A", "B"]})

    first, second = read(tmp_path, content, **{"cart.js": ""}).tests

    assert (first.id, first.name, first.duration) == ("cart.js::Cart::adds[1]", "adds", 0.25)
    assert (first.message, first.trace) == ("wrong total", (Frame("cart.js", 7),))
    assert (second.id, second.status) == ("A::B::later", "skipped")


@pytest.mark.parametrize(
    "content",
    [
        '<testsuites failures="1"><testsuite failures="1">'
        '<testcase name="a"><flakyError/></testcase></testsuite></testsuites>',
        ctrf({"name": "a", "status": "passed", "retries": 1}),
    ],
)
def test_pass_on_a_retry_is_a_flaky_pass(tmp_path, content):
    report = read(tmp_path, content)
    assert ([(test.status, test.flaky) for test in report.tests], report.errors) == (
        [("passed", True)],
        (),
    )
