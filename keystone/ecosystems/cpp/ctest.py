"""CTest's JUnit XML, which has a name and the output for each test."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from keystone.ecosystems.running.formats.fields import first_line, number
from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.ecosystems.running.summaries import Summary
from keystone.model.results import Counts, LoadError, Status, TestResult
from keystone.text.clean import one_line
from keystone.text.patterns import regex

# As `gtest_discover_tests` names them: `Prefix/Suite.Name/parameter`, or `Suite.Name<type>`.
_GOOGLE_TEST = regex(r"(?:\w+/)?(\w+)(?:/\w+)?\.(\w+)(?:[/<].*)?", re.S)
_COMPLAINT = regex(r"^.*(?:: Failure$|FAILED:|ERROR:|[Aa]ssert|error:)(?:.*\n?){1,6}", re.M)
_COMPILE_ERROR = regex(r"(.+?):(\d+):(?:\d+:)? (?:fatal )?(error: .*)")
_SUMMARY = regex(r"\d+% tests passed, (\d{1,9}) tests failed out of (\d{1,9})")


def read_ctest(record: Record, launch: Launch) -> Report:
    sources, path = Sources(launch), record.path / "report.xml"
    if record.exit_status and not path.exists():
        found = filter(None, map(_COMPILE_ERROR.match, record.lines("build")))
        errors = (sources.error_at(each[1], int(each[2]), each[3]) for each in found)
        return Report("ctest", errors=(next(errors, LoadError("")),))
    try:
        cases = [each for each, _ in elements(path) if each.tag == "testcase"]
    except (BadReportError, OSError):
        cases = []  # as when it finds no tests
    tests = tuple(_test(case, sources) for case in cases)
    return record.settle(Report("ctest", tests))


def _test(case: Element, sources: Sources) -> TestResult:
    title, output = case.get("name", ""), case.findtext("system-out") or ""
    cause = next((x.get("message", "") for x in case if x.tag in ("failure", "skipped")), "")
    # A test is also "not run" when its program is missing, which fails the run.
    if case.get("status") == "disabled" or cause.startswith("SKIP_"):
        status = Status.SKIPPED
    else:
        status = Status.PASSED if case.get("status") == "run" else Status.FAILED
    failed, complaint = status is Status.FAILED, _COMPLAINT.search(output)
    said = one_line(complaint[0]) if complaint else first_line(output) or cause or "failed"
    google = _GOOGLE_TEST.fullmatch(title)
    return TestResult(
        id=title,
        name=google[2] if google else title,
        status=status,
        groups=(google[1],) if google else (),
        duration=number(case.get("time")),
        message=said if failed else cause,
        trace=sources.frames(output) if failed else (),
    )


def read_console(lines: Iterable[str]) -> Iterator[Summary]:
    for found in filter(None, map(_SUMMARY.fullmatch, lines)):
        failed, total = int(found[1]), int(found[2])
        yield Summary("ctest", found[0], Counts(max(0, total - failed), failed))
