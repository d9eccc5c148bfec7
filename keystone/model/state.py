"""The part of `state.json` that the stages read. Anyone may set it, so it is a claim."""

from msgspec import Struct

from keystone.model.workflow import Decision

# What a new block resets.
FRESH_START: dict[str, object] = {
    "verify_result": None,
    "review_result": None,
    "diagnose_result": None,
    "escalate": False,
    "verify_failure_count": 0,
    "diagnose_loops": 0,
    "writing_plan_revisions": 0,
}


class Artifacts(Struct, frozen=True):
    plan_document: str | None = None
    test_contract: str | None = None


class State(Struct, frozen=True):
    current_stage: str = "init"
    last_decision: str | None = None
    blocked_after: str | None = None  # the decision that stood when a verify was blocked
    next_skill: str | None = None
    current_block: str | None = None
    workflow: str | None = None
    entry_mode: str = "from-scratch"
    risk_level: str = "medium"
    exit_reason: str | None = None
    verify_result: str | None = None
    review_result: str | None = None
    escalate: bool = False
    controlled_exception: bool = False
    verify_failure_count: int = 0
    diagnose_loops: int = 0
    writing_plan_revisions: int = 0
    artifacts: Artifacts = Artifacts()

    @property
    def standing_decision(self) -> str | None:
        """The decision that the machine resumes from: a blocked verify unlocks nothing."""
        return self.blocked_after if self.last_decision == Decision.BLOCKED else self.last_decision
