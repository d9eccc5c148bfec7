"""The Test Anything Protocol, versions 12 to 14, with subtests."""

import re
from collections.abc import Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import first_line, number
from keystone.ecosystems.running.protocol import Report
from keystone.model.results import Status, TestResult
from keystone.text.patterns import regex

MAX_DEPTH = 50

STATEMENT = regex(r"TAP version \d+|\d+\.\.\d+|(?:not )?ok(?!\S)|Bail out!")
_POINT = regex(r"(not )?ok(?!\S)\s*(\d{1,9}(?!\S))?\s*(?:- ?)?(.*)")
_DIRECTIVE = regex(r"(?:^|\s)#\s*(?:skip|todo)\S*(.*)", re.I)
_PLAN = regex(r"(\d{1,9})\.\.(\d{1,9})\s*(?:#.*)?")
_YAML_FIELD = regex(r"(message|error|duration_ms|type):\s*(.*)")


def read_tap(lines: Iterable[str]) -> Report:
    reader = _Reader()
    for line in lines:
        reader.read(line.rstrip())
    return reader.report()


class _Level(Struct):
    """The tests at one indentation: the whole document, or the subtests of one test."""

    indent: int
    tests: list[TestResult] = []
    numbers: set[int] = field(default_factory=set)
    points: int = 0
    plan: range | None = None

    def fault(self) -> str:
        if self.plan is None:
            return "the TAP output has no plan, so it may be cut short"
        if self.points != len(self.plan):
            return f"the TAP plan is for {len(self.plan)} tests, but {self.points} reported"
        if len(self.numbers) < self.points or any(n not in self.plan for n in self.numbers):
            return "the TAP test numbers do not match the plan"
        return ""


class _Reader:
    def __init__(self) -> None:
        self._levels = [_Level(0)]
        self._faults: list[str] = []
        self._yaml_indent: int | None = None
        self._last: list[TestResult] = []  # ends with the test that diagnostics are about
        self._message_follows = False

    def read(self, line: str) -> None:
        text = line.lstrip()
        indent = len(line) - len(text)
        if self._yaml_indent is not None and (indent >= self._yaml_indent or not text):
            self._yaml(text, indent - self._yaml_indent)
            return
        self._yaml_indent = indent if text == "---" and indent else None
        if text.lower().startswith("bail out!"):
            self._faults.append(f"the run bailed out: {first_line(text[9:]) or 'no reason given'}")
        elif point := _POINT.fullmatch(text):
            self._point(point, indent)
        elif plan := _PLAN.fullmatch(text):
            self._plan(range(int(plan[1]), int(plan[2]) + 1), indent)
        elif text == "}":
            self._close_braces(indent)
        elif text.startswith("TAP version") and not indent:
            self._next_document()
        elif text.startswith("#") and not text.startswith("# Subtest"):
            self._explain(text[1:])

    def report(self) -> Report:
        if self._close_subtests(0):
            self._faults.append("the TAP output ends inside a subtest")
        faults = filter(None, (*self._faults, self._levels[0].fault()))
        return Report("tap", tuple(self._levels[0].tests), incomplete=next(faults, ""))

    def _level(self, indent: int) -> _Level:
        if indent > self._levels[-1].indent:
            if len(self._levels) < MAX_DEPTH:
                self._levels.append(_Level(indent))
            else:
                self._faults.append(f"TAP subtests nest deeper than the limit of {MAX_DEPTH}")
        return self._levels[-1]

    def _close_subtests(self, indent: int) -> int:
        """Moves the tests deeper than `indent` to its level, and says how many they were."""
        moved: list[TestResult] = []
        while self._levels[-1].indent > indent:
            level = self._levels.pop()
            moved[:0] = level.tests
            if level.plan is not None:
                self._faults.append(level.fault())
        self._level(indent).tests += moved
        return len(moved)

    def _point(self, point: re.Match[str], indent: int) -> None:
        subtests = self._close_subtests(indent)
        level = self._levels[-1]
        if level.plan is not None and level.points == len(level.plan) and point[2] == "1":
            self._next_document()
        level.points += 1
        level.numbers.add(int(point[2] or level.points))
        self._add(_test(point, f"test {level.points}"), subtests)

    def _close_braces(self, indent: int) -> None:
        """A buffered subtest has its own line first, ending in `{`, and its tests after it."""
        level = next((level for level in self._levels if level.indent == indent), None)
        if level and level.tests and level.tests[-1].id.endswith("{"):
            test = level.tests.pop()
            name = test.name.removesuffix("{").rstrip() or f"test {level.points}"
            subtests = self._close_subtests(indent)
            is_empty = test.status is Status.PASSED and not subtests
            status = Status.SKIPPED if is_empty else test.status
            self._add(replace(test, id=name, name=name, status=status), subtests)

    def _add(self, test: TestResult, subtests: int) -> None:
        """The last `subtests` tests are inside this one, and stand for it if they explain it."""
        level = self._levels[-1]
        start = len(level.tests) - subtests
        level.tests[start:] = inner = [_inside(test, each) for each in level.tests[start:]]
        explained = any(each.status is Status.FAILED for each in inner)
        if inner and (test.status is not Status.FAILED or explained):
            self._last = []
        else:
            level.tests.append(test)
            self._last = level.tests

    def _plan(self, plan: range, indent: int) -> None:
        level = self._level(indent)
        if level.plan is not None:
            self._next_document()
        level.plan = plan
        self._last = []

    def _next_document(self) -> None:
        """Several programs may write to one file in turn, each with its own plan."""
        level = self._levels[-1]
        if level.points or level.plan is not None:
            self._faults.append(level.fault())
            level.points, level.plan, level.numbers = 0, None, set()

    def _yaml(self, text: str, depth: int) -> None:
        found = None if depth else _YAML_FIELD.fullmatch(text)
        if text == "..." and not depth:
            self._yaml_indent = None
        elif not found:
            if self._message_follows:
                self._explain(text)
        elif found[1] == "duration_ms" and self._last:
            self._last[-1] = replace(self._last[-1], duration=number(found[2]) / 1000)
        elif found[1] == "type" and found[2] == "'suite'":
            self._drop_empty_suite()
        elif found[1] in ("message", "error") and found[2][:1] not in "|>":
            self._explain(found[2].strip("'\""))
        self._message_follows = bool(found and found[1] in ("message", "error"))

    def _drop_empty_suite(self) -> None:
        if self._last and self._last[-1].status is Status.PASSED:
            self._last.pop()
            self._last = []

    def _explain(self, text: str) -> None:
        if self._last and self._last[-1].status is Status.FAILED and not self._last[-1].message:
            self._last[-1] = replace(self._last[-1], message=first_line(text))


def _test(point: re.Match[str], unnamed: str) -> TestResult:
    directive = _DIRECTIVE.search(point[3])
    title = point[3][: directive.start()] if directive else point[3].partition(" # time=")[0]
    name = re.sub(r"\\([\\#])", r"\1", title).strip() or unnamed
    if directive:
        return TestResult(name, name, Status.SKIPPED, message=first_line(directive[1]))
    return TestResult(name, name, Status.FAILED if point[1] else Status.PASSED)


def _inside(parent: TestResult, test: TestResult) -> TestResult:
    status = Status.SKIPPED if parent.status is Status.SKIPPED else test.status
    groups = (parent.name, *test.groups)
    return replace(test, id=f"{parent.name}::{test.id}", groups=groups, status=status)
