"""Bun's JUnit XML. Its class names are ambiguous, so describe blocks come from the nesting."""

from pathlib import Path
from xml.etree.ElementTree import Element

from keystone.ecosystems.running.formats.fields import first_line, number
from keystone.ecosystems.running.formats.junit import outcome_of
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.protocol import Report
from keystone.model.results import LoadError, Status, TestResult

OUTSIDE_TESTS = "(unhandled error)"


def read_report(path: Path, sources: Sources) -> Report:
    """Raises BadReportError for a file that is not whole."""
    cases = [
        _test(element, around[2:], sources)  # after the document's element and the file's
        for element, around in elements(path)
        if element.tag == "testcase"
    ]
    return Report(
        "bun",
        tests=tuple(case for case in cases if case.name != OUTSIDE_TESTS),
        errors=tuple(
            LoadError(c.message, c.file, c.trace) for c in cases if c.name == OUTSIDE_TESTS
        ),
        found_no_tests=not cases,
    )


def _test(case: Element, blocks: list[Element], sources: Sources) -> TestResult:
    name = case.get("name") or "(unnamed)"
    file = sources.exact(case.get("file", ""))
    groups = tuple(block.get("name", "") for block in blocks)
    status, cause = outcome_of(case)
    message = "" if cause is None else cause.get("message") or cause.get("type", "")
    trace = cause.text if cause is not None and status is Status.FAILED else None
    return TestResult(
        id="::".join(filter(None, (file, *groups, name))),
        name=name,
        status=status,
        file=file,
        groups=groups,
        line=int(number(case.get("line"))) or None,
        duration=number(case.get("time")),
        message=first_line(message),
        trace=sources.frames(trace or ""),
    )
