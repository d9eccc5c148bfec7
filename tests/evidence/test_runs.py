import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from keystone.evidence.runs import evidence_line, is_environmental, judge_command, judge_run
from keystone.model.results import (
    Channel,
    CommandRun,
    Counts,
    LoadError,
    Status,
    SuiteRun,
    TestResult,
)
from tests.support.suites import codes

PASSED = TestResult("a.py::ok", "ok", Status.PASSED)
SKIPPED = TestResult("a.py::later", "later", Status.SKIPPED)
FAILED = TestResult("a.py::sum", "sum", Status.FAILED, message="assert 1 == 2")
OFFLINE = TestResult("a.py::db", "db", Status.FAILED, message="connect ECONNREFUSED ::1:5432")


def process(status=0, **fields):
    return CommandRun("make test", status, 3.0, "/log", **fields)


def run_of(*tests, status=0, **fields):
    fields = {"channel": Channel.RUNNER, "counts": Counts.of(tests)} | fields
    return SuiteRun(process(status), tests=tests, **fields)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (run_of(PASSED, SKIPPED), ()),
        (run_of(PASSED, FAILED), ("test_failed",)),
        (run_of(PASSED, status=1), ("command_failed",)),
        (run_of(PASSED, status=5, found_no_tests=True), ("command_failed",)),
        (run_of(OFFLINE, FAILED, status=1), ("test_failed", "environment")),
        (run_of(errors=(LoadError("SyntaxError"),), status=2), ("command_failed",)),
        (run_of(errors=(LoadError(OFFLINE.message),), status=2), ("environment",)),
        (run_of(PASSED, focus=("a.js:3",)), ("focus_left",)),
        (run_of(PASSED, incomplete="died"), ("run_incomplete",)),
        (run_of(FAILED, status=None, incomplete="died"), ("test_failed", "timeout")),
        (run_of(SKIPPED), ("no_tests_ran",)),
        (run_of(SKIPPED, status=5), ("no_tests_ran",)),
        (run_of(status=5, found_no_tests=True), ("no_tests_ran",)),
        (run_of(channel=Channel.NONE), ("no_tests_ran",)),
        (run_of(channel=Channel.NONE, status=127), ("runner_missing",)),
        (run_of(channel=Channel.CONSOLE, counts=Counts(2, 1)), ("test_failed",)),
        (
            run_of(channel=Channel.REPORT_FILE, status=2, incomplete="the run wrote no r.xml"),
            ("command_failed", "run_incomplete"),
        ),
    ],
)
def test_reasons(run, expected):
    assert codes(run) == expected


@given(
    tests=st.lists(st.sampled_from([PASSED, SKIPPED, FAILED, OFFLINE]), max_size=3),
    status=st.sampled_from([0, 1, 5, 127, None]),
    channel=st.sampled_from(Channel),
    errors=st.sampled_from([(), (LoadError("broken"),)]),
    incomplete=st.sampled_from(["", "died"]),
    focus=st.sampled_from([(), ("a.js:1",)]),
    found_no_tests=st.booleans(),
)
def test_green_means_exit_zero_a_whole_report_a_pass_and_no_fault(tests, status, **fields):
    run = run_of(*tests, status=status, **fields)
    faults = run.counts.failed or run.errors or run.incomplete or run.focus
    has_passed = run.counts.passed > 0 or run.channel is Channel.EXIT_CODE
    is_green = status == 0 and has_passed and not faults

    assert (judge_run(run) == ()) == is_green == evidence_line(run).startswith("pass: ")
    assert len(set(codes(run))) == len(codes(run))
    assert all(reason.detail and reason.fix for reason in judge_run(run))


def test_each_reason_names_its_own_tests():
    again = replace(FAILED, id="b.py::sum")
    failed, environment = judge_run(run_of(FAILED, OFFLINE, again))
    assert failed.subjects == ("a.py::sum", "b.py::sum")
    assert environment.subjects == ("a.py::db",)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (process(0, first_error="error: only a log line"), []),
        (process(None), ["timeout"]),
        (process(1, first_error="a.py:1: unused import"), ["command_failed"]),
        (process(1, first_error="sh: 1: jest: not found"), ["runner_missing"]),
        (process(2, first_error="make: ruff: No such file or directory"), ["runner_missing"]),
        (process(1, first_error="/bin/python: No module named pytest"), ["runner_missing"]),
        (process(1, first_error="ModuleNotFoundError: No module named 'shop'"), ["command_failed"]),
        (process(1, last_line="psql: connection refused"), ["environment"]),
    ],
)
def test_plain_commands(run, expected):
    assert [reason.code for reason in judge_command(run)] == expected


@pytest.mark.parametrize(
    "message",
    [
        "KeyError: 'DATABASE_URL'",
        "KeyError: 'SHOP' (environment variable not set)",
        'KeyError: key not found: "REDIS_URL"',
        "Error: STRIPE_KEY is not set",
        "RuntimeError: missing environment variable HOME",
        "ConnectionRefusedError: [Errno 111] Connection refused",
        "OSError: [Errno 98] Address already in use",
        "dial tcp: lookup db: no such host",
    ],
)
def test_a_missing_service_or_variable_is_environmental(message):
    assert is_environmental(message)


@pytest.mark.parametrize(
    "message",
    [
        "KeyError: 'USD'",
        "KeyError: 'MAX_ITEMS'",
        "AssertionError: assert 8080 == 5432",
        "AssertionError: wrong port 5432",
        "AssertionError: assert 'ok' == 'connection refused'",
        "AssertionError: 'DATABASE_URL is not set' not found in ''",
        "NameError: name 'BASE_URL' is not defined",
        "ReferenceError: API_URL is not defined",
        "Failed: DID NOT RAISE <class 'ConnectionRefusedError'>",
    ],
)
def test_a_failure_that_only_mentions_one_is_not(message):
    assert not is_environmental(message)


@pytest.mark.parametrize(
    ("run", "line"),
    [
        (run_of(PASSED, SKIPPED), "pass: make test -> exit 0: 1 passed, 1 skipped"),
        (run_of(FAILED, status=1), "fail: make test -> exit 1: a.py::sum -- assert 1 == 2"),
        (run_of(SKIPPED), "skipped: make test -> exit 0: no test ran: 1 skipped"),
        (
            run_of(channel=Channel.CONSOLE, counts=Counts(2)),
            "pass: make test -> exit 0: 2 passed (read from the console: weaker evidence)",
        ),
        (process(), "pass: make test -> exit 0: no output"),
        (process(2, first_error="error: no rule"), "fail: make test -> exit 2: error: no rule"),
    ],
)
def test_evidence_line(run, line):
    assert evidence_line(run) == line
