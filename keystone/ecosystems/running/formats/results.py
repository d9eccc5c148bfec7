"""Per-test results from the report files that the config names."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.formats import tap
from keystone.ecosystems.running.formats.ctrf import read_ctrf
from keystone.ecosystems.running.formats.files import BadReportError, explain, find_fresh, head_of
from keystone.ecosystems.running.formats.junit import read_junit
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report

UNREAD = "report file"


def read_result_files(launch: Launch, patterns: Iterable[str], started_ns: int) -> Iterator[Report]:
    """A report for each file that this run wrote, and an incomplete one for each it did not."""
    sources = Sources(launch)
    paths: dict[Path, None] = {}
    for pattern in patterns:
        matches = find_fresh(launch, pattern, started_ns)
        paths.update(dict.fromkeys(matches.fresh))
        if matches.problem:
            yield Report(UNREAD, incomplete=matches.problem)
    for path in paths:
        try:
            report = _read(path, sources)
        except (BadReportError, OSError) as error:
            report = Report(UNREAD, incomplete=explain(launch, path, error))
        empty = not (report.tests or report.errors or report.incomplete)
        yield replace(report, found_no_tests=empty)


def _read(path: Path, sources: Sources) -> Report:
    head = head_of(path)
    if head.startswith("<"):
        return read_junit(path, sources)
    if head.startswith("{"):
        return read_ctrf(path, sources)
    if any(tap.STATEMENT.match(line) for line in read_lines(path)):
        return tap.read_tap(read_lines(path))
    raise BadReportError("is not JUnit XML, TAP or CTRF")
