"""The record of one verify. Its fields are the stored format of `receipt.json`."""

from enum import StrEnum

from msgspec import Struct

from keystone.model.citations import Citation
from keystone.model.conformance import Conformance
from keystone.model.plans import Criterion, Waiver
from keystone.model.results import Counts, LoadError, TestResult
from keystone.model.strength import Strength
from keystone.model.verdict import Finding, Reason, Result


class Met(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    NO_COVERAGE = "NO_COVERAGE"


class Proof(StrEnum):
    """What a criterion's evidence did against the base commit's code."""

    PROVEN = "fails without the change"
    CANNOT_LOAD = "does not load without the change"  # weaker: true of each test in its file
    PASSES_EITHER_WAY = "passes without the change"
    UNKNOWN = "could not prove"


class CriterionResult(Struct, frozen=True):
    id: str
    text: str
    result: Met
    evidence: str
    expected: str = ""  # what its links call for
    executed: bool = True  # False when it rests on a statement or a citation
    tests: tuple[str, ...] = ()  # ids of the linked tests in this run
    citations: tuple[Citation, ...] = ()
    proof: Proof | None = None


class CommandEvidence(Struct, frozen=True):
    command: str
    exit_status: int | None
    evidence: str  # a `pass:`, `fail:` or `skipped:` line
    duration: float = 0.0
    log: str = ""  # relative to the project root when it is inside it


class CoverageSummary(Struct, frozen=True):
    """Line coverage without test files. It never changes the verdict."""

    percent: float | None = None
    covered_lines: int = 0
    total_lines: int = 0
    uncovered_changes: dict[str, tuple[int, ...]] = {}
    unavailable: str = ""


class Binding(Struct, frozen=True):
    """What a receipt is about, besides the tree: it expires when any of this changes."""

    plan: str | None = None  # paths
    spec: str | None = None
    report: str | None = None  # given with `--report`, and no part of the tree
    documents: str = ""  # a digest of the plan's and the contract's bytes, to save parsing them
    agreement: str = ""  # a digest of what they say: criteria, links, waivers, exception
    settings: str = ""  # a digest of the commands in the config
    test_commands: tuple[str, ...] = ()  # a digest of each


class Receipt(Struct, frozen=True):
    id: str
    created: str  # UTC, as `2026-01-31T09:30:00Z`
    result: Result
    next_skill: str
    reasons: tuple[Reason, ...] = ()
    commands: tuple[CommandEvidence, ...] = ()
    conformance: Conformance = Conformance(not_assessed="not assessed: no spec supplied")
    criteria: tuple[CriterionResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    counts: Counts = Counts()
    tests: tuple[TestResult, ...] = ()
    errors: tuple[LoadError, ...] = ()
    flaky: tuple[str, ...] = ()
    coverage: CoverageSummary = CoverageSummary(unavailable="nothing was run")
    strength: Strength | None = None  # None unless it was asked for
    waivers: tuple[Waiver, ...] = ()
    exception: str | None = None
    tree: str | None = None  # the fingerprint; a git tree id unless a nested repository is dirty
    commit: str | None = None
    base: str | None = None
    binding: Binding = Binding()
    block: str | None = None
    title: str = ""
    workflow: str = ""  # its name and the digest of its definition
    actor: str = ""
    implementer: str = ""
    duration: float = 0.0
    origin: str | None = None  # the clone that it was pulled from; None when made here
    later: tuple[Criterion, ...] = ()  # shown, and not required
    version: int = 1
