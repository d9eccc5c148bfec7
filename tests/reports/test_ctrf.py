import orjson
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from keystone.reports.ctrf import ctrf_document
from tests.support.receipts import (
    FAILING,
    FILE,
    GREEN,
    HOSTILE,
    NOT_PASSING,
    PASSING,
    WAIVED,
    saying,
)

STATUSES = ("passed", "failed", "skipped", "pending", "other")
# The schema rejects keys that it does not list; these are the listed ones that we use.
REQUIRED = {"name": str, "status": str, "duration": int}
OPTIONAL = {
    "suite": list,
    "message": str,
    "rawStatus": str,
    "filePath": str,
    "line": int,
    "flaky": bool,
}


def results(receipt):
    """The report's `results`, once it has been held to the schema's rules."""
    report = orjson.loads(orjson.dumps(ctrf_document(receipt)))
    assert report.keys() == {"reportFormat", "specVersion", "generatedBy", "results", "extra"}
    assert (report["reportFormat"], report["specVersion"]) == ("CTRF", "0.0.0")
    assert report["results"].keys() == {"tool", "summary", "tests"}
    summary, tests = report["results"]["summary"], report["results"]["tests"]
    assert summary.keys() == {"tests", *STATUSES, "start", "stop"}
    assert {type(value) for value in summary.values()} == {int}
    assert summary["tests"] == len(tests) == sum(summary[status] for status in STATUSES)
    for status in STATUSES:
        assert summary[status] == sum(test["status"] == status for test in tests)
    for test in tests:
        assert test.keys() >= REQUIRED.keys() and test["name"]
        assert all(type(value) is (REQUIRED | OPTIONAL)[key] for key, value in test.items())
    return report["results"]


def test_times_are_whole_milliseconds():
    report = results(replace(PASSING, flaky=(GREEN.id,)))
    assert (report["summary"]["start"], report["summary"]["stop"]) == (1769851800000, 1769851802000)
    assert report["tests"][-1] == {
        "name": GREEN.id,
        "status": "passed",
        "duration": 250,
        "suite": ["keystone.tests"],
        "filePath": FILE,
        "line": 4,
        "flaky": True,
    }


@pytest.mark.parametrize("receipt", [FAILING, *NOT_PASSING.values()])
def test_what_did_not_pass_is_never_green(receipt):
    assert results(receipt)["summary"]["failed"] > 0


def test_a_blocked_run_is_told_from_a_failed_one():
    (case,) = results(NOT_PASSING["nothing ran"])["tests"]
    assert (case["name"], case["rawStatus"]) == ("no_plan", "blocked")


@pytest.mark.parametrize("receipt", [PASSING, WAIVED])
def test_a_pass_is_never_red(receipt):
    assert results(receipt)["summary"]["failed"] == 0


@given(st.text(st.characters()), st.floats(allow_nan=False))
@example(HOSTILE, 1e308)
@example("0001-01-01T00:00:00", 0)
def test_any_receipt_keeps_to_the_schema(text, seconds):
    assert results(replace(saying(text), duration=seconds))["summary"]["failed"] == 3
