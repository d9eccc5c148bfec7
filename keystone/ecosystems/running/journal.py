"""The journals that our Python, JavaScript and Ruby reporters write.

Each start of a runner opens a file of its own, adds a JSON line for each event as it happens,
and closes with an `end` line. So a process that dies leaves what it saw, and no `end`.

A runner that starts takes the journals' variable, and all that we added to other variables, out
of its environment. Whatever its tests start, another runner included, therefore behaves as it
would without us, and stays out of the report.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.formats.sources import MAX_FRAMES, Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.model.results import Frame, LoadError, Status, TestResult

JOURNALS = "KEYSTONE_RUN_JOURNALS"
COVERAGE = "KEYSTONE_RUN_COVERAGE"
ROOT = "KEYSTONE_RUN_ROOT"

Trace = tuple[tuple[str, int], ...]


class _Test(msgspec.Struct, tag_field="event", tag="test"):
    name: str
    status: Status
    file: str | None = None
    groups: tuple[str, ...] = ()
    parameter: str = ""
    line: int | None = None
    duration: float = 0.0
    message: str = ""
    trace: Trace = ()
    retried: bool = False


class _Error(msgspec.Struct, tag_field="event", tag="error"):
    message: str
    file: str | None = None
    trace: Trace = ()


class _Focus(msgspec.Struct, tag_field="event", tag="focus"):
    file: str | None = None
    line: int | None = None


class _End(msgspec.Struct, tag_field="event", tag="end"):
    incomplete: str = ""
    found_no_tests: bool = False
    stopped_early: bool = False


_Event = _Test | _Error | _Focus | _End
_DECODER: msgspec.json.Decoder[_Event] = msgspec.json.Decoder(_Event)


def open_journals(launch: Launch) -> Launch:
    """Tells reporters where to write."""
    folders = {JOURNALS: launch.scratch / "journals"}
    if launch.coverage:
        folders[COVERAGE] = coverage_folder(launch)
    for folder in folders.values():
        folder.mkdir(exist_ok=True)
    env = {name: str(path) for name, path in (folders | {ROOT: launch.root}).items()}
    return replace(launch, env=launch.env | env)


def coverage_folder(launch: Launch) -> Path:
    return launch.scratch / "line-coverage"


def read_journals(launch: Launch, *runners: str) -> list[Report]:
    """A report for each start of these runners, in order. Names are `TIME-PID.RUNNER.jsonl`."""
    sources = Sources(launch)
    paths = sorted((launch.scratch / "journals").glob("*.*.jsonl"))
    named = ((path.suffixes[-2][1:], path) for path in paths)
    return [_report(runner, path, sources) for runner, path in named if runner in runners]


def _report(runner: str, path: Path, sources: Sources) -> Report:
    tests, errors, focus = [], [], []
    end = _End(f"{runner} ended before it had finished")
    for event in _events(path):
        if isinstance(event, _End):
            end = event
            continue
        file = _located(event.file, sources)
        if isinstance(event, _Test):
            tests.append(_result(event, file, sources))
        elif isinstance(event, _Error):
            errors.append(LoadError(first_line(event.message), file, _frames(event.trace, sources)))
        else:
            focus.append(":".join(str(part) for part in (file or runner, event.line) if part))
    return Report(
        runner,
        tuple(tests),
        tuple(errors),
        incomplete=end.incomplete,
        found_no_tests=end.found_no_tests,
        stopped_early=end.stopped_early,
        focus=tuple(dict.fromkeys(focus)),
    )


def _events(path: Path) -> Iterator[_Event]:
    """Up to the first damaged line, which leaves the journal without its end."""
    with path.open("rb") as file:
        for line in file:
            try:
                yield _DECODER.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                return


def _located(file: str | None, sources: Sources) -> str | None:
    return (sources.exact(file) or sources.relative(file)) if file else None


def _result(test: _Test, file: str | None, sources: Sources) -> TestResult:
    return TestResult(
        id="::".join(filter(None, (file, *test.groups, test.name))) + test.parameter,
        name=test.name,
        status=test.status,
        file=file,
        groups=test.groups,
        line=test.line,
        duration=test.duration,
        message=first_line(test.message),
        trace=_frames(test.trace, sources),
        flaky=test.retried and test.status is Status.PASSED,
    )


def _frames(trace: Trace, sources: Sources) -> tuple[Frame, ...]:
    """Reporters give the innermost frame first."""
    frames = (Frame(file, line) for name, line in trace if (file := sources.exact(name)))
    return tuple(dict.fromkeys(frames))[:MAX_FRAMES]
