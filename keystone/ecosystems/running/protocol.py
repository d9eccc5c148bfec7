"""What a runner is given before a run, and what it gives back."""

from pathlib import Path

from msgspec import Struct

from keystone.model.results import LineCoverage, LoadError, TestResult


class Launch(Struct, frozen=True):
    """One run of a test command, about to start or just ended."""

    command: str
    root: Path  # results give their paths relative to this
    folder: Path  # where the command runs
    env: dict[str, str]
    scratch: Path  # new for this run, outside the project, and removed afterwards
    log: Path  # stdout and stderr together
    coverage: bool


class Report(Struct, frozen=True):
    """The account of one start of a runner. See `SuiteRun` for the fields."""

    runner: str
    tests: tuple[TestResult, ...] = ()
    errors: tuple[LoadError, ...] = ()
    incomplete: str = ""
    found_no_tests: bool = False
    stopped_early: bool = False
    focus: tuple[str, ...] = ()
    coverage: LineCoverage | None = None
    other_copies: tuple[str, ...] = ()
