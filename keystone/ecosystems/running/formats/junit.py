"""JUnit XML, in the dialects of Surefire, Gradle, pytest, CTest, PHPUnit and their like."""

from pathlib import Path
from xml.etree.ElementTree import Element

from keystone.ecosystems.running.formats.fields import (
    class_names,
    first_line,
    number,
    without_parameter,
)
from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.protocol import Report
from keystone.model.results import LoadError, Status, TestResult

SUITES = ("testsuites", "testsuite")
FAULTS = ("failure", "error")
RETRIED_FAULTS = ("flakyFailure", "flakyError")  # the failed tries of a test that then passed
# Some tools give the outcome in a `status` or `result` attribute, and no child element.
FAILED_WORDS = frozenset({"fail", "failed", "failure", "error", "errored", "timeout"})
SKIPPED_WORDS = frozenset({"skip", "skipped", "notrun", "disabled", "suppressed", "ignored"})


def read_junit(path: Path, sources: Sources, written_in: Path | None = None) -> Report:
    """Raises BadReportError for a file that is not whole. A copy says where it was written."""
    tests: list[TestResult] = []
    errors: list[LoadError] = []
    declared_tests = declared_faults = retries = 0
    for element, around in elements(path):
        if (around[0] if around else element).tag not in SUITES:
            raise BadReportError("is XML, but not a JUnit report")
        if element.tag == "testcase":
            tests.append(_test(element, around, sources, written_in or path.parent))
            retries += failed_tries(element)
        elif element.tag in SUITES:
            declared_tests += int(number(element.get("tests")))
            faults = number(element.get("failures")) + number(element.get("errors"))
            declared_faults = max(declared_faults, int(faults))
        elif element.tag in FAULTS and around[-1].tag in SUITES:
            errors.append(LoadError(_message(element) or "an error outside any test"))
        if around and around[-1].tag in SUITES:
            around[-1].remove(element)  # keeps a large report out of memory
    is_listed = errors or any(test.status is Status.FAILED for test in tests)
    if declared_faults > retries and not is_listed:  # older Surefire counts a flaky test's tries
        errors.append(LoadError(f"{path.name} counts a failure that it does not list"))
    named = tuple(test for test in tests if test.name)
    incomplete = ""
    if len(named) < len(tests):
        incomplete = f"{path.name} has a test with no name, as an interrupted run leaves"
    elif declared_tests and not tests:
        incomplete = f"{path.name} counts tests but lists none"
    return Report("junit", named, tuple(errors), incomplete)


def _test(case: Element, around: list[Element], sources: Sources, near: Path) -> TestResult:
    title = case.get("name", "")
    owner = case.get("classname") or around[-1].get("name", "")
    stated = next(filter(None, (each.get("file") for each in (case, *reversed(around)))), None)
    file = sources.find(stated) if stated else _file_of(owner, sources, near)
    groups = _groups(owner, file)
    status, cause = outcome_of(case)
    trace = cause.text if cause is not None and status is Status.FAILED else None
    return TestResult(
        id="::".join(filter(None, (file, *groups, title) if file else (owner, title))),
        name=without_parameter(title)
        or ("" if status is Status.PASSED else owner),  # a whole class
        status=status,
        file=file,
        groups=groups,
        line=int(number(case.get("line"))) or None,
        duration=number(case.get("time")),
        message="" if cause is None else _message(cause),
        trace=sources.frames(trace or "", near=near),
        flaky=status is Status.PASSED and bool(failed_tries(case)),
    )


def failed_tries(case: Element) -> int:
    return sum(child.tag in RETRIED_FAULTS for child in case)


def outcome_of(case: Element) -> tuple[Status, Element | None]:
    fault = next((child for child in case if child.tag in FAULTS), None)
    skip = case.find("skipped")
    words = {case.get(key, "").lower() for key in ("status", "result")}
    if skip is not None and skip.get("type") == "todo":
        return Status.SKIPPED, skip
    if fault is not None or words & FAILED_WORDS:
        return Status.FAILED, fault
    if skip is not None or words & SKIPPED_WORDS:
        return Status.SKIPPED, skip
    return Status.PASSED, None


def _message(cause: Element) -> str:
    texts = (cause.get("message"), cause.text, cause.get("type"))
    return next(filter(None, (first_line(text or "") for text in texts)), "")


def _file_of(owner: str, sources: Sources, near: Path) -> str | None:
    """The file that a `classname` stands for: a path, a JVM class, or a Python module and class."""
    if file := sources.exact(owner) or sources.of_class(owner, near):
        return file
    modules = (owner, owner.rpartition(".")[0])
    return next(filter(None, (sources.exact(f"{m.replace('.', '/')}.py") for m in modules)), None)


def _groups(owner: str, file: str | None) -> tuple[str, ...]:
    is_the_file = file and file.endswith((owner, f"{owner.replace('.', '/')}.py"))
    return () if is_the_file else class_names(owner)
