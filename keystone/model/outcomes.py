"""What the stages hand back to be shown. Field names are the keys of their `--json` output."""

from dataclasses import dataclass

from keystone.model.plans import Waiver
from keystone.model.receipt import Receipt


@dataclass(frozen=True)
class Step:
    """A decision that was recorded, and where it leads."""

    stage: str
    decision: str
    next_skill: str
    next_command: str
    block: str | None
    notes: tuple[str, ...] = ()
    escalation: str | None = None  # why a person should look


@dataclass(frozen=True)
class Verification:
    receipt: Receipt
    step: Step | None  # None without state
    report: str | None  # the path of the Markdown report


@dataclass(frozen=True)
class CriterionLine:
    id: str
    text: str
    result: str | None = None  # in the latest verify, if it assessed this criterion
    evidence: str = ""


@dataclass(frozen=True)
class Status:
    """`evidence` is `fresh`, `stale`, `failed`, `none`, or `claim` for a result with no receipt."""

    workflow: str
    block: str | None
    current_stage: str
    last_decision: str | None
    next_skill: str
    next_command: str
    verify_result: str | None
    evidence: str
    detail: str
    plan: str | None
    criteria: tuple[CriterionLine, ...]
    escalate: bool
    controlled_exception: bool


@dataclass(frozen=True)
class Failure:
    test: str  # or the file that did not load
    message: str
    criteria: tuple[str, ...]
    changed_lines: tuple[str, ...]  # those in its traceback, as `path:line: code`
    at_baseline: str | None  # its status then; `absent` for a new test; None with no baseline
    earlier_failures: int  # in earlier verifies


@dataclass(frozen=True)
class FileChange:
    path: str
    added: int
    removed: int


@dataclass(frozen=True)
class Briefing:
    """A stage's brief and the facts that it needs. Each stage fills only some of them."""

    stage: str
    brief: str
    commands: tuple[str, ...]  # the ways to end the stage
    block: str | None = None
    plan: str | None = None
    criteria: tuple[CriterionLine, ...] = ()
    notes: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    changes: tuple[FileChange, ...] = ()
    uncovered_changed_lines: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()


@dataclass(frozen=True)
class Gap:
    """A criterion without evidence, and the tests that may be it."""

    id: str
    text: str
    suggestions: tuple[str, ...]
