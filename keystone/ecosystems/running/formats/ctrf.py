"""The Common Test Report Format: one JSON document."""

from pathlib import Path

import msgspec

from keystone.ecosystems.running.formats.fields import first_line, without_parameter
from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Report
from keystone.model.results import LoadError, Status, TestResult
from keystone.text.files import lenient_text

MAX_BYTES = 256 * 1024 * 1024

_STATUSES = {
    "passed": Status.PASSED,
    "failed": Status.FAILED,
    "skipped": Status.SKIPPED,
    "pending": Status.SKIPPED,
}


class _Test(msgspec.Struct, rename="camel"):
    name: str
    status: str
    duration: float | None = None  # milliseconds
    suite: str | list[str] | None = None
    file_path: str | None = None
    line: int | None = None
    message: str | None = None
    trace: str | None = None
    flaky: bool | None = None
    retries: int | None = None


class _Summary(msgspec.Struct):
    tests: int = 0
    failed: int = 0


class _Results(msgspec.Struct):
    tests: list[_Test]
    summary: _Summary = msgspec.field(default_factory=_Summary)


class _Document(msgspec.Struct):
    results: _Results


def read_ctrf(path: Path, sources: Sources) -> Report:
    """Raises BadReportError for a file that is not whole."""
    if path.stat().st_size > MAX_BYTES:
        raise BadReportError(f"is larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        results = msgspec.json.decode(lenient_text(path.read_bytes()), type=_Document).results
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadReportError(f"is cut short or is not CTRF: {error}") from error
    tests = tuple(_test(test, sources) for test in results.tests)
    errors: tuple[LoadError, ...] = ()
    if results.summary.failed and all(test.status is not Status.FAILED for test in tests):
        errors = (LoadError(f"{path.name} counts a failure that it does not list"),)
    incomplete = ""
    if results.summary.tests > len(tests):
        incomplete = f"{path.name} counts {results.summary.tests} tests but lists {len(tests)}"
    elif unknown := [test.name for test in results.tests if test.status not in _STATUSES]:
        incomplete = f"{path.name} gives no outcome for {first_line(unknown[0])}"
    return Report("ctrf", tests, errors, incomplete)


def _test(test: _Test, sources: Sources) -> TestResult:
    file = sources.find(test.file_path) if test.file_path else None
    suites = test.suite.split(" > ") if isinstance(test.suite, str) else test.suite or []
    groups = tuple(suite for suite in suites if not (file or "").endswith(suite))
    return TestResult(
        id="::".join(filter(None, (file or test.file_path, *groups, test.name))),
        name=without_parameter(test.name),
        status=_STATUSES.get(test.status, Status.SKIPPED),
        file=file,
        groups=groups,
        line=test.line,
        duration=(test.duration or 0) / 1000,
        message=first_line(test.message or test.trace or ""),
        trace=sources.frames(test.trace or ""),
        flaky=test.status == "passed" and bool(test.flaky or test.retries),
    )
