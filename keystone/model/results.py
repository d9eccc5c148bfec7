"""What happened when a command or a test suite ran."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # also an expected failure and a todo


class Frame(Struct, frozen=True):
    """A line of the project's own code in a traceback."""

    file: str
    line: int


class TestResult(Struct, frozen=True):
    """One test, or one parameter of it. Paths are relative to the project root, with slashes.

    `id` is unique in a run and stable between runs: `file::group::name[parameter]`, or the
    runner's own form where it has no file. `groups` are the enclosing classes, describe blocks
    or modules, outermost first; a Go test has its package folder as `folder` instead of a file.
    `name` has no parameter or subtest where the runner tells them apart.
    """

    id: str
    name: str
    status: Status
    file: str | None = None
    groups: tuple[str, ...] = ()
    line: int | None = None
    folder: str | None = None  # the package or crate, when the runner names no file
    duration: float = 0.0  # seconds
    message: str = ""  # the first error line, or why it was skipped
    trace: tuple[Frame, ...] = ()  # innermost first
    flaky: bool = False  # it passed, but only when the runner tried it again


class Counts(Struct, frozen=True):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @classmethod
    def of(cls, tests: Iterable[TestResult]) -> "Counts":
        seen = Counter(test.status for test in tests)
        return cls(seen[Status.PASSED], seen[Status.FAILED], seen[Status.SKIPPED])

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped


class LoadError(Struct, frozen=True):
    """A file that did not compile or import, or an error outside any test."""

    message: str
    file: str | None = None
    trace: tuple[Frame, ...] = ()


class FileCoverage(Struct, frozen=True):
    covered: frozenset[int]
    missed: frozenset[int]


class LineCoverage(Struct, frozen=True):
    """Lines by file, relative to the project root; or why there are none."""

    files: dict[str, FileCoverage] = {}
    unavailable: str = ""


class Channel(StrEnum):
    """Where per-test results came from, strongest first."""

    RUNNER = "runner"
    REPORT_FILE = "report_file"
    CONSOLE = "console"
    EXIT_CODE = "exit_code"  # a script or a runner whose output we cannot read
    NONE = "none"


class CommandRun(Struct, frozen=True):
    command: str
    exit_status: int | None  # None when we ended it at the time limit
    duration: float
    log: str  # an absolute path
    first_error: str = ""  # the line of the output that best says what went wrong
    last_line: str = ""
    leaked: bool = False  # it left a process running, which we ended
    unproven: str = ""  # why an exit of 0 proves nothing, as when its runner passed no test

    @property
    def timed_out(self) -> bool:
        return self.exit_status is None


class SuiteRun(Struct, frozen=True):
    """Everything that one run of a test command told us."""

    process: CommandRun
    folder: str = "."
    runners: tuple[str, ...] = ()
    channel: Channel = Channel.NONE
    tests: tuple[TestResult, ...] = ()
    counts: Counts = Counts()  # of `tests`, unless only a console summary was seen
    errors: tuple[LoadError, ...] = ()
    incomplete: str = ""  # why the report is not whole; empty when it is
    found_no_tests: bool = False  # the runner said so, which explains a non-zero exit
    stopped_early: bool = False  # it stopped at a failure, as with `-x`
    failed_elsewhere: bool = False  # in a nested worktree, which explains a non-zero exit too
    focus: tuple[str, ...] = ()  # focus markers that hid tests, as `file:line` or a description
    other_copies: tuple[str, ...] = ()  # the project's code that was loaded from elsewhere
    coverage: LineCoverage = LineCoverage(unavailable="not measured")
