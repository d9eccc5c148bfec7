"""What an unattended run does with a step: keep it, have it fixed, undo it, or stop."""

import re

from keystone.evidence.agreement import Agreement
from keystone.evidence.score import score, shortcuts
from keystone.model.loop import Ending, Run, StepStatus, Stop
from keystone.model.plans import LinkKind
from keystone.model.receipt import Receipt
from keystone.model.verdict import Code, Result
from keystone.text.patterns import regex

MOST_REPAIRS = 3
MOST_AGENT_FAILURES = 3

TO_FIX = (StepStatus.SYNTAX_ERROR, StepStatus.CRASH)

# Undoing the step would not fix these, so they are no reason to drop its work.
_NOT_THE_STEPS_FAULT = (
    Code.RUNNER_MISSING,
    Code.NO_CONTRACT,
    Code.NOT_IMPLEMENTED,
    Code.ENVIRONMENT,
    Code.TREE_CHANGED,
    Code.BASELINE_RED,
    # Only a whole verify asks for these, so the score that stands has not been held to them.
    Code.WEAK_EVIDENCE,
    Code.BEHAVIOUR_CHANGED,
)
# With these, no work of an agent could pass.
_NEEDS_A_PERSON = (
    Code.RUNNER_MISSING,
    Code.PLAN_CHANGED,
    Code.COMMAND_CHANGED,
    Code.PLAN_INCONSISTENT,
    Code.TREE_CHANGED,
)
_KILLED = 137  # by SIGKILL, which is how the kernel ends a process that takes too much memory
_OUT_OF_MEMORY = regex(r"\b(?:OutOf|No)?MemoryError\b|\bout of memory\b", re.I)


def status_of_code(run: Run, receipt: Receipt) -> StepStatus:
    """Of a step that implemented. Only a score below the standing one counts against it."""
    assert run.standing
    if score(receipt) >= run.standing.score:
        return StepStatus.KEPT
    if shortcuts(receipt) > run.standing.shortcuts:
        return StepStatus.UNDONE
    if receipt.reasons[0].code in _NOT_THE_STEPS_FAULT:
        return StepStatus.KEPT
    crash = _crash(receipt) or StepStatus.UNDONE
    can_fix = run.repairs < MOST_REPAIRS and run.has_steps(
        1 if crash is StepStatus.SYNTAX_ERROR else 2
    )
    return StepStatus.UNDONE if crash in TO_FIX and not can_fix else crash


def status_of_tests(run: Run, receipt: Receipt) -> StepStatus:
    """Of a step that wrote tests first. They are meant to fail, and may not even load yet."""
    assert run.standing
    if shortcuts(receipt) > run.standing.shortcuts:
        return StepStatus.UNDONE
    return StepStatus.TIMEOUT if _crash(receipt) is StepStatus.TIMEOUT else StepStatus.KEPT


def ending_of(receipt: Receipt) -> Ending | None:
    """For a verdict that needs a person."""
    if receipt.result not in (Result.FAIL_SPEC, Result.BLOCKED):
        return None
    first = receipt.reasons[0]
    if first.code is Code.WEAK_EVIDENCE:  # better tests are the agent's work
        return None
    return Ending(Stop(receipt.result), f"{first.code}: {first.detail}", first.fix)


def ending_at_baseline(receipt: Receipt) -> Ending | None:
    needs_a_person = receipt.reasons and receipt.reasons[0].code in _NEEDS_A_PERSON
    return ending_of(receipt) if needs_a_person else None


def concessions(agreement: Agreement) -> tuple[str, ...]:
    """What lets work pass without a test, and so is for a person to grant."""
    contract = agreement.contract
    return (
        *(f"a waiver for {waiver.test}" for waiver in contract.waivers),
        *(["a controlled exception"] if contract.exception else []),
        *(
            f"the command `{link.target}` as evidence for {criterion.id}"
            for criterion in agreement.criteria
            for link in criterion.links
            if link.kind is LinkKind.RUN
        ),
    )


def _crash(receipt: Receipt) -> StepStatus | None:
    codes = {reason.code for reason in receipt.reasons}
    if Code.TIMEOUT in codes:
        return StepStatus.TIMEOUT
    said = (each.message for group in (receipt.errors, receipt.tests) for each in group)
    was_killed = any(command.exit_status == _KILLED for command in receipt.commands)
    if was_killed or any(map(_OUT_OF_MEMORY.search, said)):
        return StepStatus.OUT_OF_MEMORY
    if receipt.errors:
        return StepStatus.SYNTAX_ERROR
    return StepStatus.CRASH if Code.RUN_INCOMPLETE in codes else None
