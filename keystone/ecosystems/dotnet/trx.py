"""The TRX files of `dotnet test`, one for each project and framework."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import Status, TestResult
from keystone.text.clean import one_line

# Any other outcome is a failure.
_STATUSES = {
    **dict.fromkeys(("Passed", "Warning", "Completed"), Status.PASSED),
    **dict.fromkeys(("NotExecuted", "NotRunnable", "Inconclusive", "Pending"), Status.SKIPPED),
}
_CUT_SHORT = ("Aborted", "PassedButRunAborted", "Timeout", "Disconnected", "InProgress")


def read_dotnet_test(record: Record, launch: Launch) -> Report | None:
    """None without a file, which leaves the run to its console and its exit status."""
    sources = Sources(launch)
    files = [read_trx(path, sources) for path in sorted((record.path / "reports").rglob("*.trx"))]
    if not files:
        return None
    tests = tuple(test for file in files for test in file.tests)
    incomplete = next((file.incomplete for file in files if file.incomplete), "")
    return record.settle(Report("dotnet", tests, incomplete=incomplete))


def read_trx(path: Path, sources: Sources) -> Report:
    try:
        *_, (run, _) = elements(path)
    except (BadReportError, OSError) as error:
        return Report("dotnet", incomplete=f"{path.name} {error}")
    methods = {each.get("id"): each.find("TestMethod") for each in run.iter("UnitTest")}
    tests = tuple(
        _test(result, methods.get(result.get("testId")), sources)
        for result in run.iter("UnitTestResult")
        if result.find("InnerResults/*") is None  # which only sums up its rows
    )
    summary = run.find("ResultSummary")
    if summary is None or summary.get("outcome") in _CUT_SHORT or _says_aborted(summary):
        return Report("dotnet", tests, incomplete="the test run was aborted")
    return Report("dotnet", tests)


def _says_aborted(summary: Element) -> bool:
    return any("run was aborted" in (each.text or "") for each in summary.iter("Text"))


def _test(result: Element, method: Element | None, sources: Sources) -> TestResult:
    shown, defined = result.get("testName", ""), {} if method is None else method.attrib
    owner = defined.get("className", "").partition(",")[0]  # the assembly may follow
    name = defined.get("name", shown).partition("(")[0].strip().rpartition(".")[2]
    row = re.search(r"\(.*\)", shown, re.S)
    hours, minutes, seconds = map(number, f"::{result.get('duration', '')}".split(":")[-3:])
    test = TestResult(
        id=".".join(filter(None, (owner, name))) + (f"[{row[0][1:-1]}]" if row else ""),
        name=name,
        status=_STATUSES.get(result.get("outcome", ""), Status.FAILED),
        groups=tuple(filter(None, owner.partition("(")[0].rpartition(".")[2].split("+"))),
        duration=hours * 3600 + minutes * 60 + seconds,
        message=one_line(result.findtext("Output/ErrorInfo/Message") or ""),
    )
    if test.status is not Status.FAILED:
        return test
    trace = (result.findtext("Output/ErrorInfo/StackTrace") or "").replace(":line ", ":")
    return replace(
        test, message=test.message or result.get("outcome", ""), trace=sources.frames(trace)
    )
