"""Reading package:test's JSON reporter protocol, version 0.1."""

from urllib.parse import unquote

import msgspec
from msgspec import Struct

from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import LoadError, Status, TestResult
from keystone.text.patterns import regex

EXIT_NO_TESTS = 79
NOT_SOLO = 'does not have "solo"'  # why the other tests are skipped when one is marked `solo`


_FLUTTER_EXCEPTION = regex(r"The following .* was thrown.*:\n(.*)")


class _Node(msgspec.Struct, rename={"suite": "suiteID", "groups": "groupIDs"}):
    """A suite, a group or a test."""

    id: int
    name: str | None = None
    path: str | None = None
    suite: int | None = None
    groups: tuple[int, ...] = ()
    line: int | None = None
    root_line: int | None = None  # set when a helper such as `testWidgets` called `test`


class _Event(msgspec.Struct, rename={"test_id": "testID", "trace": "stackTrace"}):
    type: str
    time: float = 0  # milliseconds since the start
    suite: _Node | None = None
    group: _Node | None = None
    test: _Node | None = None
    test_id: int | None = None
    result: str = ""
    hidden: bool = False
    skipped: bool = False
    success: bool | None = None
    error: str = ""
    message: str = ""
    trace: str | None = None


class _Test(Struct):
    node: _Node
    started: float
    done: _Event | None = None
    error: _Event | None = None  # the first, which may come after `done`
    note: str = ""  # why it was skipped, or the exception that Flutter printed
    retried: bool = False

    @property
    def status(self) -> Status | None:
        if self.error or (self.done and self.done.result != "success"):
            return Status.FAILED
        if self.done:
            return Status.SKIPPED if self.done.skipped else Status.PASSED
        return None


class _Run(Struct):
    nodes: dict[int | None, _Node] = {}  # all ids share one counter
    tests: dict[int | None, _Test] = {}
    done: _Event | None = None
    damaged: bool = False

    def read(self, event: _Event | None) -> None:
        if event is None:
            self.damaged = True
            return
        test = self.tests.get(event.test_id)
        if event.test:
            self.tests[event.test.id] = _Test(event.test, event.time)
        elif node := event.group or event.suite:
            self.nodes[node.id] = node
        elif event.type == "done":
            self.done = event
        elif test and event.type == "testDone":
            test.done = event
        elif test and event.type == "error":
            test.error = test.error or event
        elif test and event.message == f"Retry: {test.node.name}" and not test.done:
            test.error, test.note, test.retried = None, "", True  # `done` has the last try's result
        elif test and event.message.startswith("Skip: "):
            test.note = event.message.removeprefix("Skip: ")
        elif test and (thrown := _FLUTTER_EXCEPTION.search(event.message)):
            test.note = test.note or thrown[1]


def read_dart_test(record: Record, launch: Launch) -> Report:
    run = _Run()
    for event in record.events(_Event):
        run.read(event)
    sources = Sources(launch)
    tests: list[TestResult] = []
    errors: list[LoadError] = []
    for test in run.tests.values():
        result = _result(test, run, record, sources)
        # Loading a file, `setUpAll` and `tearDownAll` are tests too, hidden unless they fail.
        is_loading = not test.node.groups and (test.node.name or "").startswith("loading ")
        if result and is_loading and result.status is Status.FAILED:
            errors.append(LoadError(result.message, result.file, result.trace))
        elif result and not is_loading and not (test.done and test.done.hidden and not test.error):
            tests.append(result)
    failed = errors or any(test.status is Status.FAILED for test in tests)
    if run.done and run.done.success is False and tests and not failed:
        errors.append(LoadError("dart test reports a failure outside any test"))
    unfinished = any(test.status is None for test in run.tests.values())
    ended = not run.damaged and run.done and run.done.success is not None and not unfinished
    never_began = record.exit_status and not run.tests
    report = Report(
        "dart",
        tuple(tests),
        tuple(errors),
        "" if ended or never_began else "dart test ended before it had finished",
        found_no_tests=record.exit_status == EXIT_NO_TESTS,
        focus=tuple({f"solo in {t.file}": None for t in tests if t.message == NOT_SOLO}),
    )
    return record.settle(report)


def _result(test: _Test, run: _Run, record: Record, sources: Sources) -> TestResult | None:
    if test.status is None:
        return None
    suite = run.nodes.get(test.node.suite)
    file = sources.find(unquote(suite.path), [record.folder]) if suite and suite.path else None
    # Each name repeats those of the groups around it.
    full = [node.name or "" for each in test.node.groups if (node := run.nodes.get(each))]
    full = [*filter(None, full), test.node.name or ""]
    *groups, name = (b.removeprefix(a).strip() for a, b in zip(["", *full], full, strict=False))
    error = test.error or _Event("error")
    return TestResult(
        id="::".join(filter(None, (file, *groups, name))),
        name=name,
        status=test.status,
        file=file,
        groups=tuple(groups),
        line=test.node.root_line or test.node.line,
        duration=(test.done.time - test.started) / 1000 if test.done else 0,
        message=first_line(test.note or error.error),
        trace=sources.frames(error.trace or "", record.folder),
        flaky=test.retried and test.status is Status.PASSED,
    )
