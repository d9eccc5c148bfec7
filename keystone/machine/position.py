"""Where a block stands in its workflow, and whether it may enter a stage."""

from collections.abc import Iterable
from dataclasses import replace

from keystone.machine.engine import follow, onward, try_entering
from keystone.machine.guards import GUARDS, Facts, Refusal
from keystone.model.workflow import DONE, Builtin, Decision, Workflow

_COMMANDS = {
    Builtin.PLAN: "keystone plan approve",
    Builtin.TEST_FIRST: "keystone test-first",
    Builtin.IMPLEMENT: "keystone implement done",
    Builtin.VERIFY: "keystone verify",
    Builtin.DIAGNOSE: "keystone diagnose",
    Builtin.REVIEW: "keystone review",
    DONE: "keystone plan new",
}


def command_for(workflow: Workflow | None, name: str) -> str:
    """The command that carries a stage out, or that opens it where a judgement is needed."""
    stage = workflow.stages.get(name) if workflow else None
    if stage is None or not stage.added:
        return _COMMANDS.get(name, "keystone next")
    return f"keystone stage {'run' if stage.run else 'approve'} {name}"


def due_stage(workflow: Workflow, facts: Facts) -> str:
    """The stage that the standing decision routes to."""
    state = facts.state
    decision = state.standing_decision
    for stage in workflow.stages.values():
        if targets := [route.to for route in stage.routes if route.decision == decision]:
            return follow(workflow, stage.name, str(decision), facts) if targets[1:] else targets[0]
    # A shell script may record a decision of its own, and then says where it leads.
    if decision and decision == state.last_decision and state.next_skill in workflow.stages:
        return state.next_skill
    return workflow.entry[state.entry_mode]


def next_stage(workflow: Workflow, facts: Facts) -> str:
    """The due stage, unless a blocked verify named one that unblocks it."""
    state = facts.state
    if state.last_decision == Decision.BLOCKED and state.next_skill in workflow.stages:
        return state.next_skill
    return due_stage(workflow, facts)


def refusal(
    workflow: Workflow, name: str, facts: Facts, also: Iterable[str] = (), *, ahead: bool = True
) -> Refusal | None:
    """Why the stage may not be entered. A move that is not `ahead` owes no added stage."""
    due = due_stage(workflow, facts)
    owed = [each for each in facts.block.owed if each in workflow.stages and ahead]
    if name not in workflow.stages:
        found: Refusal | None = Refusal(f"The workflow {workflow.name} has no {name} stage.")
    elif before := [each for each in owed if name in onward(workflow, each, facts)[1:]]:
        due = before[0]
        found = Refusal(f"The stage {due} comes before {name}, and has not passed.")
    else:
        at = name if name in (*owed, *facts.block.passed_on) else due
        further = (GUARDS[guard](facts, at == name) for guard in also)
        found = try_entering(workflow, name, at, facts) or next(filter(None, further), None)
    return found and replace(found, fix=found.fix or f"Run `{command_for(workflow, due)}`.")
