"""The named guards and route conditions that a workflow file may use."""

from collections.abc import Callable

from msgspec import Struct

from keystone.model.block import Block
from keystone.model.state import State
from keystone.model.verdict import Result
from keystone.model.workflow import Decision

_VERDICTS = (Decision.PASS, Decision.FAIL_BUG, Decision.FAIL_SPEC)


class Refusal(Struct, frozen=True):
    """With no `fix`, the way out is the command of the stage that is due."""

    cause: str
    fix: str = ""


class Facts(Struct, frozen=True):
    """What guards may look at. The costly facts are gathered only when a guard asks."""

    state: State
    block: Block
    plan_changes: Callable[[], str]  # how the plan differs from its seal; empty when it does not
    stale_pass: Callable[[], str]  # why there is no fresh passing receipt; empty when there is
    stale_gate: Callable[[], str]  # likewise for a green full gate

    @property
    def exception(self) -> bool:
        """Once a plan is sealed only the sealed exception counts, since anyone may set state."""
        seal = self.block.seal
        return bool(seal.exception) if seal else self.state.controlled_exception

    @property
    def verify_ran(self) -> bool:
        return self.block.tests_ran or self.state.standing_decision in _VERDICTS


# A guard is also told whether the machine was routed to the stage that it guards.
Guard = Callable[[Facts, bool], Refusal | None]


def routed_here(facts: Facts, due: bool) -> Refusal | None:
    return None if due else Refusal("The workflow has not reached this stage.")


def plan_sealed(facts: Facts, due: bool) -> Refusal | None:
    if not facts.block.is_underway:
        return Refusal("No plan is approved for this work.", "Run `keystone plan approve`.")
    if changes := facts.plan_changes():
        return Refusal(changes, "Restore it, or amend the plan with `keystone plan approve`.")
    return None


def ready_to_implement(facts: Facts, due: bool) -> Refusal | None:
    return None if due or facts.verify_ran else Refusal("The work has not reached implement.")


def implemented(facts: Facts, due: bool) -> Refusal | None:
    handed_over = facts.state.entry_mode in ("build-ready", "release-ready")
    finished = facts.state.standing_decision == Decision.IMPLEMENTED
    if due or finished or handed_over or facts.verify_ran or facts.exception:
        return None
    return Refusal("The work has not been declared implemented.")


def something_failed(facts: Facts, due: bool) -> Refusal | None:
    failed = facts.state.verify_result in (Result.FAIL_BUG, Result.FAIL_SPEC)
    if due or failed or facts.state.entry_mode == "incident":
        return None
    return Refusal("There is nothing to diagnose: the last verify did not fail.")


def verify_ran(facts: Facts, due: bool) -> Refusal | None:
    return None if facts.verify_ran else Refusal("No verify has run in this block.")


def fresh_pass(facts: Facts, due: bool) -> Refusal | None:
    stale = facts.stale_pass()
    return Refusal(stale, "Run `keystone verify`.") if stale else None


def reviewed(facts: Facts, due: bool) -> Refusal | None:
    block = facts.block
    if stale := fresh_pass(facts, due):
        return stale
    if block.closed and block.reviewed_run in (None, block.receipt):
        return None
    return Refusal("The latest verify has not been reviewed.", "Run `keystone review`.")


def full_gate(facts: Facts, due: bool) -> Refusal | None:
    stale = facts.stale_gate()
    return Refusal(stale, "Run `keystone verify --full`.") if stale else None


GUARDS: dict[str, Guard] = {
    guard.__name__: guard
    for guard in (
        routed_here,
        plan_sealed,
        ready_to_implement,
        implemented,
        something_failed,
        verify_ran,
        fresh_pass,
        reviewed,
        full_gate,
    )
}

CONDITIONS: dict[str, Callable[[Facts], bool]] = {
    "controlled_exception": lambda facts: facts.exception,
    "nothing_sealed": lambda facts: not facts.block.is_underway,
    "high_risk": lambda facts: facts.state.risk_level == "high",
    "escalated": lambda facts: facts.state.escalate,
}
