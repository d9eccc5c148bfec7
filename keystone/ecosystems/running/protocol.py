"""What a runner module provides.

A test command may hide its runner behind `make`, a script or a chain, so we never guess which
one will start. Every runner prepares the one launch, mostly through the environment, and
afterwards each says what it saw.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from keystone.model.results import LineCoverage, LoadError, TestResult


@dataclass(frozen=True)
class Launch:
    """One run of a test command, about to start or just ended."""

    command: str
    root: Path  # results give their paths relative to this
    folder: Path  # where the command runs
    env: dict[str, str]
    scratch: Path  # new for this run, outside the project, and removed afterwards
    log: Path  # stdout and stderr together
    coverage: bool


@dataclass(frozen=True)
class Report:
    """The account of one start of a runner. See `SuiteRun` for the fields."""

    runner: str
    tests: tuple[TestResult, ...] = ()
    errors: tuple[LoadError, ...] = ()
    incomplete: str = ""
    found_no_tests: bool = False
    stopped_early: bool = False
    focus: tuple[str, ...] = ()
    coverage: LineCoverage | None = None


class Runner(Protocol):
    """Satisfied by a module."""

    def prepare(self, launch: Launch) -> Launch:
        """The launch, changed so that this runner reports if it starts. Cheap and harmless."""

    def collect(self, launch: Launch) -> Iterable[Report]:
        """One report for each time that this runner started; none if it never did."""
