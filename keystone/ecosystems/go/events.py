"""Reading the events of one `go test -json`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, field

from keystone.ecosystems.go.modules import Modules, read_profile
from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import LoadError, Status, TestResult
from keystone.text.patterns import regex

MAX_KEPT_LINES = 200  # of each test's output, from each end

_ENDINGS = {"pass": Status.PASSED, "fail": Status.FAILED, "skip": Status.SKIPPED}
_FRAMING = regex(r"\s*(?:=== [A-Z]+ |--- [A-Z]+: )|FAIL\s|ok  \t|coverage: |exit status |# ")
_LOGGED = regex(r"^ +[\w./-]+\.go:\d+: ?(.*)", re.M)
_CRASH = regex(r"^(?:panic: |fatal error: |WARNING: DATA RACE).*", re.M)
_TESTIFY = regex(r"^\s+Error:[ \t]+(.*)", re.M)
_NO_PACKAGES = "no packages to test"


class _Event(msgspec.Struct, rename="pascal"):
    action: str
    package: str = ""
    test: str = ""
    output: str = ""
    elapsed: float = 0.0
    import_path: str = ""  # in events of the build
    failed_build: str = ""


class _Output(Struct):
    lines: list[str] = []

    def add(self, text: str) -> None:
        if not _FRAMING.match(text):
            self.lines.append(text)
        if len(self.lines) > 2 * MAX_KEPT_LINES:
            del self.lines[MAX_KEPT_LINES]

    def __str__(self) -> str:
        return "".join(self.lines)


class _Test(Struct):
    output: _Output = field(default_factory=_Output)
    status: Status | None = None
    duration: float = 0.0


class _Package(Struct):
    output: _Output = field(default_factory=_Output)
    tests: dict[str, _Test] = {}
    failed: bool = False
    failed_build: str = ""
    signed_off: bool = False  # the test binary printed its last word, PASS or FAIL

    def read(self, event: _Event) -> None:
        if event.test:
            self._read_test(event)
        elif event.output in ("PASS\n", "FAIL\n"):
            self.signed_off = True
        elif event.action == "fail":
            self.failed, self.failed_build = True, event.failed_build
        elif event.output:
            self.output.add(event.output)

    def _read_test(self, event: _Event) -> None:
        if event.action == "run":
            self.signed_off = False
            self.tests.setdefault(event.test, _Test())
        test = self.tests.get(event.test)
        if test is None or (test.status is Status.FAILED and not event.output):
            return  # under -count, a failure outlasts later passes
        if event.action in _ENDINGS:
            test.status, test.duration = _ENDINGS[event.action], event.elapsed
            if test.status is Status.PASSED:
                test.output = _Output()
        elif event.output:
            test.output.add(event.output)

    def outcomes(self) -> dict[str, Status]:
        """A test with subtests counts only if it failed and none of them did."""
        died = Status.FAILED if self.failed and not self.signed_off else None
        ended = {name: test.status or died for name, test in self.tests.items()}
        parents = {parent for name in ended for parent in _parents(name)}
        explained = {p for name in ended if ended[name] is Status.FAILED for p in _parents(name)}
        return {
            name: status
            for name, status in ended.items()
            if status and name not in (explained if status is Status.FAILED else parents)
        }


def read_go_test(record: Record, launch: Launch) -> Report:
    packages, builds = _read_events(record)
    modules, sources = Modules(record), Sources(launch)
    tests: list[TestResult] = []
    errors: list[LoadError] = []
    for name, package in sorted(packages.items()):
        folder = modules.locate(name)
        results = list(_results(name, package, folder, sources))
        tests += results
        if package.failed and all(test.status is not Status.FAILED for test in results):
            text = str(builds[package.failed_build] if package.failed_build else package.output)
            errors.append(_error(text or str(builds[""]) or f"{name} failed", record, sources))
    cut = [name for name, package in packages.items() if package.tests and not package.signed_off]
    exited = [name for name in cut if not packages[name].failed]
    failed = any(test.status is Status.FAILED for test in tests)
    report = Report(
        "go",
        tuple(tests),
        tuple(dict.fromkeys(errors)),
        incomplete=f"the tests of {exited[0]} ended early" if exited else "",
        found_no_tests=not packages and _NO_PACKAGES in str(builds[""]),
        stopped_early=failed and (bool(cut) or (record.path / "failfast").exists()),
        coverage=read_profile(record, modules, sources) if launch.coverage else None,
    )
    return record.settle(report, first_line(str(builds[""])))


def _read_events(record: Record) -> tuple[dict[str, _Package], dict[str, _Output]]:
    """Each package, and each build's output. What is not an event goes under the empty name."""
    packages: defaultdict[str, _Package] = defaultdict(_Package)
    builds: defaultdict[str, _Output] = defaultdict(_Output)
    decoder = msgspec.json.Decoder(_Event)
    for line in record.lines():
        try:
            event = decoder.decode(line)
        except msgspec.DecodeError:
            builds[""].add(f"{line}\n")
            continue
        if event.package:
            packages[event.package].read(event)
        else:
            builds[event.import_path].add(event.output)
    return packages, builds


def _results(
    import_path: str, package: _Package, folder: Path | None, sources: Sources
) -> Iterator[TestResult]:
    shown = sources.relative(folder) if folder else None
    for name, status in package.outcomes().items():
        # A panic in a subtest is printed under the test at the top.
        family = (name, *_parents(name)) if status is Status.FAILED else (name,)
        output = "".join(str(package.tests[n].output) for n in family if n in package.tests)
        yield TestResult(
            id=f"{import_path}::{name}",
            name=name.partition("/")[0],
            status=status,
            folder=shown,
            duration=package.tests[name].duration,
            message=_message(output),
            trace=sources.frames(output, folder) if status is Status.FAILED else (),
        )


def _parents(name: str) -> Iterator[str]:
    while name := name.rpartition("/")[0]:
        yield name


def _message(output: str) -> str:
    """Go does not mark errors apart from logs, so the last line logged is the likeliest cause."""
    if crash := _CRASH.search(output):
        return first_line(crash[0])
    logged = _TESTIFY.findall(output)[:1] or _LOGGED.findall(output)[-1:]
    return first_line("".join(logged)) or first_line(output)


def _error(text: str, record: Record, sources: Sources) -> LoadError:
    trace = sources.frames(text, record.folder)
    crash = _CRASH.search(text)
    return LoadError(
        first_line(crash[0] if crash else text), trace[0].file if trace else None, trace
    )
