"""What the stages hand back to be shown. Field names are the keys of their `--json` output."""

from msgspec import Struct

from keystone.model.plans import Waiver
from keystone.model.receipt import Receipt


class Step(Struct, frozen=True):
    """A decision that was recorded, and where it leads."""

    stage: str
    decision: str
    next_skill: str
    next_command: str
    block: str | None
    notes: tuple[str, ...] = ()
    escalation: str | None = None  # why a person should look


class Verification(Struct, frozen=True):
    receipt: Receipt
    step: Step | None  # None without state
    report: str | None  # the path of the Markdown report


class CriterionLine(Struct, frozen=True):
    id: str
    text: str
    result: str | None = None  # in the latest verify, if it assessed this criterion
    evidence: str = ""


class Status(Struct, frozen=True):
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
    shared_review: str | None = None  # what a review in another clone decided


class Failure(Struct, frozen=True):
    test: str  # or the file that did not load
    message: str
    criteria: tuple[str, ...]
    changed_lines: tuple[str, ...]  # those in its traceback, as `path:line: code`
    at_baseline: str | None  # its status then; `absent` for a new test; None with no baseline
    earlier_failures: int  # in earlier verifies


class FileChange(Struct, frozen=True):
    path: str
    added: int
    removed: int


class Briefing(Struct, frozen=True):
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


class Gap(Struct, frozen=True):
    """A criterion without evidence, and the tests that may be it."""

    id: str
    text: str
    suggestions: tuple[str, ...]
