"""Maven, by the XML that Surefire and Failsafe wrote during this build."""

from collections.abc import Iterator

from msgspec import Struct

from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.formats.files import BadReportError, explain
from keystone.ecosystems.running.formats.junit import read_junit
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import LoadError, Status
from keystone.text.patterns import regex

_LOGGED = regex(r"\[(INFO|WARNING|ERROR)\] ?")
_COMPILE_ERROR = regex(r"(?:file://)?(/.+?\.(?:java|kt)):[ \[(]*(\d+)[,:] ?\d+[\])]? (.*)")
_NO_TESTS = regex(r"No tests (?:were executed|matching pattern|to run)")
_JVM_DIED = regex(r"The forked VM terminated|There was (?:a timeout|an error) .*in the fork")


class _Console(Struct):
    """What the XML cannot tell: a test class whose JVM died leaves no file at all."""

    started: bool = False
    ended: bool = False
    died: bool = False
    had_failures: bool = False
    skipped_modules: bool = False
    failed_goal: str = ""
    errors: list[LoadError] = []


def read_maven(record: Record, launch: Launch) -> Report:
    sources = Sources(launch)
    console = _read_console(record, sources)
    files = list(_report_files(record, launch, sources))
    tests = [test for file in files for test in file.tests]
    errors = [error for file in files for error in file.errors]
    incomplete = next((file.incomplete for file in files if file.incomplete), "")
    if console.died or (console.started and not console.ended and not record.exit_status):
        incomplete = "a Maven test process exited before its tests had finished"
    failed = any(test.status is Status.FAILED for test in tests)
    if console.had_failures and not (failed or incomplete):
        errors.append(LoadError("Maven says that there are test failures, but no report has them"))
    report = Report(
        "maven",
        tuple(tests),
        tuple(errors + console.errors if record.exit_status else errors),
        incomplete,
        found_no_tests=not tests and bool(_NO_TESTS.search(console.failed_goal)),
        stopped_early=console.skipped_modules and failed,
    )
    return record.settle(report, console.failed_goal)


def _report_files(record: Record, launch: Launch, sources: Sources) -> Iterator[Report]:
    for name in sorted(record.lines("fresh")):
        original = launch.root / name
        try:
            yield read_junit(record.path / "reports" / name, sources, original.parent)
        except (BadReportError, OSError) as error:
            yield Report("maven", incomplete=explain(launch, original, error))


def _read_console(record: Record, sources: Sources) -> _Console:
    console = _Console()
    level = ""
    for line in record.lines():
        # A message of several lines has its level only on the first.
        logged = _LOGGED.search(line)
        level, text = (logged[1], line[logged.end() :]) if logged else (level, line)
        if level == "INFO":
            console.started |= text.startswith("Scanning for projects")
            console.ended |= text.startswith("Total time:")
            console.skipped_modules |= text.endswith(". SKIPPED")
        elif level == "ERROR":
            console.died |= bool(_JVM_DIED.search(text))
            console.had_failures |= text.startswith("There are test failures")
            if found := _COMPILE_ERROR.match(text):
                console.errors.append(sources.error_at(found[1], int(found[2]), found[3]))
            elif text.startswith("Failed to execute goal"):
                console.failed_goal = first_line(text.partition(" on project ")[2] or text)
    return console
