"""A workflow: stages, the decisions that end them, and where each decision leads."""

from enum import StrEnum

from msgspec import Struct


class Builtin(StrEnum):
    PLAN = "writing-plan"
    TEST_FIRST = "test-first"
    IMPLEMENT = "implement"
    VERIFY = "verify"
    DIAGNOSE = "diagnose"
    REVIEW = "review"


DONE = "done"


class Decision(StrEnum):
    """Those of the built-in stages. An added stage ends with `NAME-pass` or `NAME-fail`."""

    BLOCK_DEFINED = "block-defined"
    CONTRACT_READY = "test-contract-ready"
    IMPLEMENTED = "implement-complete"
    PASS = "verify-pass"
    FAIL_BUG = "verify-fail-bug"
    FAIL_SPEC = "verify-fail-spec"
    BLOCKED = "verify-blocked"
    ROOT_CAUSE = "root-cause-found"
    SPEC_AT_FAULT = "spec-at-fault"
    CAUSE_UNKNOWN = "diagnose-unknown"
    APPROVED = "review-pass"
    APPROVED_WITH_RISKS = "review-pass-with-risks"
    REJECTED = "review-blocked"


class Route(Struct, frozen=True):
    decision: str
    to: str
    when: str | None = None  # a named condition; the first route that applies is taken


class Stage(Struct, frozen=True):
    name: str
    brief: str
    routes: tuple[Route, ...]
    guards: tuple[str, ...] = ()
    run: str | None = None  # an added stage runs this, or else waits for a person

    @property
    def added(self) -> bool:
        return self.name not in tuple(Builtin)


class Workflow(Struct, frozen=True):
    name: str
    digest: str  # of the definition
    entry: dict[str, str]  # the first stage of each entry mode
    stages: dict[str, Stage]

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def added(self) -> tuple[str, ...]:
        return tuple(name for name, stage in self.stages.items() if stage.added)
