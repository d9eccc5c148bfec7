"""The five gates, what a run of them found, and the memo that it leaves."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec import Struct

from keystone.model.results import Counts, SuiteRun, TestResult

if TYPE_CHECKING:  # a push reads memos, and needs none of these
    from keystone.model.plans import Waiver
    from keystone.model.receipt import CommandEvidence
    from keystone.model.strength import Strength
    from keystone.model.verdict import Finding, Reason


class Gate(StrEnum):
    """In the order in which they run."""

    LINT = "lint"
    TYPECHECK = "typecheck"
    BUILD = "build"
    UNIT = "unit"
    E2E = "e2e"


class Tier(StrEnum):
    LIGHT = "light"
    FULL = "full"


class Verdict(StrEnum):
    VERIFIED = "VERIFIED"
    NOT_VERIFIED = "NOT VERIFIED"
    INCONCLUSIVE = "INCONCLUSIVE"


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"
    NOT_APPLICABLE = "not_applicable"  # the project has none, or the change gives it no target
    NOT_RUN = "not_run"  # left out by the tier, by `--only`, or after a failure


class Change(Struct, frozen=True):
    """The files that differ from a commit, from the project root. Without one, all are new."""

    commit: str | None
    files: tuple[str, ...]
    since: str = "HEAD"  # what to call the commit
    has_base: bool = False  # False when commits may hold work that `files` leaves out


class Problem(Struct, frozen=True):
    """One thing that a linter reported. A formatter names only the file."""

    file: str
    line: int | None
    message: str
    source: str = ""  # the text of that line
    is_warning: bool = False

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.message}"


class GateResult(Struct, frozen=True):
    """One gate, in one suite or over all of them."""

    gate: Gate
    outcome: Outcome
    detail: str
    reasons: tuple[Reason, ...] = ()
    commands: tuple[CommandEvidence, ...] = ()
    runs: tuple[SuiteRun, ...] = ()  # of the unit gate
    problems: tuple[Problem, ...] = ()  # what is new to the lint gate


class GateReport(Struct, frozen=True):
    verdict: Verdict
    tier: Tier
    tree: str
    gates: tuple[GateResult, ...]
    only: Gate | None = None
    escalation: str = ""  # why the tier is full, unless it was asked for
    base: str | None = None
    reasons: tuple[Reason, ...] = ()
    counts: Counts = Counts()
    findings: tuple[Finding, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    flaky: tuple[str, ...] = ()
    strength: Strength | None = None
    reused: str | None = None  # when the run was made whose memo stood in for this one
    compared: bool = False
    failed_at_base: bool = False  # all that failed was seen to fail at `base` too
    ignored: tuple[str, ...] = ()  # code that the change imports and git ignores

    @property
    def runs(self) -> tuple[SuiteRun, ...]:
        return tuple(run for result in self.gates for run in result.runs)

    @property
    def tests(self) -> tuple[TestResult, ...]:
        return tuple(test for run in self.runs for test in run.tests)


class Memo(Struct, frozen=True):
    """One run in the history. A stage that runs only the tests counts as `--only unit`."""

    created: str  # UTC, as `2026-01-31T09:30:00Z`
    verdict: Verdict
    tier: Tier
    tree: str
    settings: str  # a digest of what decides the commands from outside the tree
    commands: str  # a digest of the commands themselves
    gates: tuple[tuple[Gate, Outcome, str], ...]  # with each one's detail
    only: Gate | None = None
    base: str | None = None  # the commit that the change was measured from
    counts: Counts = Counts()
    failed_tests: tuple[str, ...] = ()
    flaky_tests: tuple[str, ...] = ()
    run: str | None = None  # its id
    compared: bool = False  # with `--base`: the tests were compared with those at `base`
    failed_at_base: bool = False
    ignored: tuple[str, ...] = ()


class TreeResults(Struct, frozen=True):
    """The latest result of each test that has run on one fingerprint."""

    tests: tuple[TestResult, ...] = ()
    is_whole: bool = False  # a run of every suite came to its end, so a missing test is gone
    version: int = 1
