"""The five gates, what a run of them found, and the memo that it leaves."""

from dataclasses import dataclass
from enum import StrEnum

from keystone.model.plans import Waiver
from keystone.model.receipt import CommandEvidence
from keystone.model.results import Counts, SuiteRun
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
    NOT_RUN = "not_run"  # left out by the tier or by `--only`


@dataclass(frozen=True)
class GateResult:
    """One gate, over all suites."""

    gate: Gate
    outcome: Outcome
    detail: str
    reasons: tuple[Reason, ...] = ()
    commands: tuple[CommandEvidence, ...] = ()


@dataclass(frozen=True)
class GateReport:
    verdict: Verdict
    tier: Tier
    gates: tuple[GateResult, ...]
    tree: str
    reasons: tuple[Reason, ...] = ()
    counts: Counts = Counts()
    memo: str | None = None
    runs: tuple[SuiteRun, ...] = ()
    findings: tuple[Finding, ...] = ()
    waivers: tuple[Waiver, ...] = ()
