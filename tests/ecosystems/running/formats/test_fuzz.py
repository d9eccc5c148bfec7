"""Seeded fuzzing of the report readers.

A report that was written from a known tree of tests must read back as that tree. One that was cut
short or damaged may be read in any way that neither crashes nor hides a failure.
"""

import json
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from keystone.ecosystems.running.formats.coverage import read_coverage_files
from keystone.ecosystems.running.formats.results import read_result_files
from keystone.ecosystems.running.formats.tap import read_tap
from keystone.ecosystems.running.journal import read_journals
from keystone.ecosystems.running.summaries import read_summaries
from tests.ecosystems.running.formats.test_coverage import COBERTURA, JACOCO, LCOV, SOURCE
from tests.support.launches import launch_in

TOKENS = ["a", "é", "ok", "not ok", "1", "1..1", "-", "---", "{", "}", "#", "\\", "skip", "<", '"']
NAMES = st.lists(st.sampled_from(TOKENS), min_size=1, max_size=4).map(" ".join)
STATUSES = st.sampled_from(["passed", "passed", "failed", "skipped"])
# A node is a name with either a status or a list of nodes.
NODES = st.recursive(
    st.tuples(NAMES, STATUSES),
    lambda inner: st.tuples(NAMES, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=6,
)
TREES = st.lists(NODES, min_size=1, max_size=4)
ODD_BYTES = [b"", b"\0", b"\xff", b"\n", b"\r", b"-1", b"9" * 5000, b"1e999", b"a" * 5000, b"../"]
ODD_BYTES += [b"&#0;", b"\\u0000", b"\\ud800", b"null", b"[]", b'"', b"/", b"\xd9\xa3", b"\xc2\xb2"]
EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 8), st.sampled_from(ODD_BYTES)), max_size=3
)


def leaves(nodes, groups=()):
    for name, content in nodes:
        if isinstance(content, str):
            yield groups, name, content
        else:
            yield from leaves(content, (*groups, name))


def has_failure(nodes):
    return any(status == "failed" for *_, status in leaves(nodes))


def tap(nodes, buffered, plan_first):
    lines = []
    for number, (name, content) in enumerate(nodes, 1):
        title = name.replace("\\", "\\\\").replace("#", "\\#")
        point = f"{'not ' * has_failure([(name, content)])}ok {number} - {title}"
        if isinstance(content, str):
            lines.append(point + " # SKIP later" * (content == "skipped"))
            continue
        inner = [f"    {line}" for line in tap(content, buffered, plan_first)]
        lines += (
            [f"{point} {{", *inner, "}"] if buffered else [f"# Subtest: {title}", *inner, point]
        )
    plan = f"1..{len(nodes)}"
    return [plan, *lines] if plan_first else [*lines, plan]


def junit(nodes, name="all"):
    suite = Element("testsuite", name=name, failures=str(int(has_failure(nodes))))
    for title, content in nodes:
        if isinstance(content, list):
            suite.append(junit(content, title))
            continue
        case = SubElement(suite, "testcase", name=title, file=SOURCE, line="3", time="0.5")
        if content != "passed":
            SubElement(case, {"failed": "failure"}.get(content, content)).text = f"at {SOURCE}:3"
    return suite


def ctrf(nodes):
    tests = [
        {"name": name, "suite": groups, "status": status, "filePath": SOURCE, "duration": 5}
        for groups, name, status in leaves(nodes)
    ]
    return json.dumps({"results": {"summary": {"tests": len(tests)}, "tests": tests}})


def journal(nodes):
    tests = [
        {"event": "test", "name": name, "groups": groups, "status": status, "file": SOURCE}
        | {"trace": [[SOURCE, 3]]}
        for groups, name, status in leaves(nodes)
    ]
    return "\n".join(map(json.dumps, [*tests, {"event": "end"}]))


WRITERS = {
    "streamed-tap": lambda nodes: "\n".join(tap(nodes, buffered=False, plan_first=False)),
    "buffered-tap": lambda nodes: "\n".join(tap(nodes, buffered=True, plan_first=True)),
    "junit": lambda nodes: tostring(junit(nodes), "unicode"),
    "ctrf": ctrf,
    "journal": journal,
}


@pytest.fixture
def launch(tmp_path):
    launch = launch_in(tmp_path, {SOURCE: ""})
    (launch.scratch / "journals").mkdir()
    return launch


def read(launch, kind, data):
    if kind == "journal":
        (launch.scratch / "journals/1-1.any.jsonl").write_bytes(data)
        return read_journals(launch, "any")[0]
    (launch.root / "out").write_bytes(data)
    return next(iter(read_result_files(launch, ["out"], 0)))


def damaged(text, edits):
    data = text.encode()
    for place, length, odd in edits:
        start = place % (len(data) + 1)
        data = data[:start] + odd + data[start + length :]
    return data


@settings(max_examples=300)
@given(TREES, st.booleans(), st.booleans())
def test_tap_gives_each_test_its_own_name_and_groups(nodes, buffered, plan_first):
    report = read_tap(tap(nodes, buffered, plan_first))
    assert not report.incomplete
    assert [(test.groups, test.name, test.status) for test in report.tests] == [*leaves(nodes)]


@pytest.mark.parametrize("kind", WRITERS)
@given(nodes=TREES)
def test_a_whole_report_gives_every_outcome(launch, kind, nodes):
    report = read(launch, kind, WRITERS[kind](nodes).encode())
    assert (report.incomplete, report.errors) == ("", ())
    assert Counter(test.status for test in report.tests) == Counter(x for *_, x in leaves(nodes))


@pytest.mark.parametrize("kind", WRITERS)
@given(nodes=TREES.filter(has_failure), lost=st.integers(1, 200))
def test_cutting_a_red_report_short_never_makes_it_green(launch, kind, nodes, lost):
    report = read(launch, kind, WRITERS[kind](nodes).encode()[:-lost])
    assert report.incomplete or any(test.status == "failed" for test in report.tests)


@pytest.mark.parametrize("kind", WRITERS)
@given(nodes=TREES, edits=EDITS)
def test_a_damaged_report_gives_tests_or_says_why_not(launch, kind, nodes, edits):
    report = read(launch, kind, damaged(WRITERS[kind](nodes), edits))
    assert report.tests or report.errors or report.incomplete or report.found_no_tests


@given(st.sampled_from([LCOV.format(SOURCE), COBERTURA, JACOCO]), EDITS)
def test_a_damaged_coverage_file_gives_lines_or_says_why_not(launch, text, edits):
    (launch.root / "out").write_bytes(damaged(text, edits))
    coverage = read_coverage_files(launch, ["out"], 0)
    assert bool(coverage.files) != bool(coverage.unavailable)


SUMMARIES = [
    "== 1 failed, 2 passed in 0.1s ==",
    "Ran 3 tests in 0.001s\n\nFAILED (failures=1, skipped=1)",
    "Tests:       1 failed, 2 passed, 3 total",
    "test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out",
    "67% tests passed, 1 tests failed out of 3",
    "Tests: 3, Assertions: 4, Failures: 1.",
]


@given(st.sampled_from(SUMMARIES), EDITS)
def test_a_damaged_summary_never_gives_a_negative_count(launch, text, edits):
    launch.log.write_bytes(damaged(text, edits))
    assert all(min(asdict(each.counts).values()) >= 0 for each in read_summaries(launch.log))
