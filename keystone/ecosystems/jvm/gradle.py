"""Gradle, by a listener that an init script adds to every test task."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from keystone.ecosystems.running.formats.fields import class_names, first_line, without_parameter
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import LoadError, Status, TestResult
from keystone.text.patterns import regex

_STATUSES = {"SUCCESS": Status.PASSED, "SKIPPED": Status.SKIPPED}
_NO_TESTS = regex(r"\s*> .*(?:No tests found for given includes|did not discover any tests)")
_JVM_DIED = regex(r"Process 'Gradle Test Executor \d+' finished with non-zero exit value \d+")
_COMPILE_ERROR = regex(r"(?:e: (?:file://)?)?(/.+?\.(?:java|kt|groovy)):(\d+):\d* (?:error: )?(.*)")


class _Event(msgspec.Struct):
    event: str
    folder: str = ""
    owner: str = ""
    name: str = ""
    result: str = ""
    milliseconds: float = 0
    trace: str = ""


def read_gradle(record: Record, launch: Launch) -> Report | None:
    """None for a build that was not about tests, such as `gradle assemble`."""
    sources = Sources(launch)
    tests: list[TestResult] = []
    seen: set[str] = set()
    for event in record.events(_Event):
        seen.add(event.event if event else "damaged")
        if event and event.event == "test":
            tests.append(_result(event, sources))
    if seen == {"no_test_task"}:
        return None
    incomplete = ""
    if "exited" in seen or any(map(_JVM_DIED.search, record.lines())):
        incomplete = "a Gradle test process exited before its tests had finished"
    elif "damaged" in seen:
        incomplete = "Gradle's report is cut short"
    report = Report(
        "gradle",
        tuple(sorted(tests, key=lambda test: test.id)),
        tuple(_compile_errors(record, sources)) if record.exit_status else (),
        incomplete,
        found_no_tests=not tests and any(map(_NO_TESTS.match, record.lines())),
        # Without --continue, Gradle starts no task after one that fails.
        stopped_early=bool(record.exit_status) and any(t.status is Status.FAILED for t in tests),
    )
    return record.settle(report, _what_went_wrong(record))


def _result(event: _Event, sources: Sources) -> TestResult:
    module = Path(event.folder)
    file = sources.of_class(event.owner, module)
    groups = class_names(event.owner)
    return TestResult(
        id="::".join((file, *groups, event.name) if file else (event.owner, event.name)),
        name=without_parameter(event.name),
        status=_STATUSES.get(event.result, Status.FAILED),
        file=file,
        groups=groups,
        folder=None if file else sources.relative(module),
        duration=event.milliseconds / 1000,
        message=first_line(event.trace),
        trace=sources.frames(event.trace, near=module),
    )


def _compile_errors(record: Record, sources: Sources) -> Iterator[LoadError]:
    for found in filter(None, map(_COMPILE_ERROR.match, record.lines())):
        if not found[3].startswith("warning: "):
            yield sources.error_at(found[1], int(found[2]), found[3])


def _what_went_wrong(record: Record) -> str:
    lines = record.lines()
    if any(line.strip() == "* What went wrong:" for line in lines):
        return first_line(f"{next(lines, '')} {next(lines, '').lstrip('> ')}")
    return ""
