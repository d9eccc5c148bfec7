"""Where a block stands in its workflow, and whether it may enter a stage."""

from collections.abc import Iterable
from dataclasses import replace

from keystone.machine.engine import follow
from keystone.machine.guards import GUARDS, Facts, Refusal
from keystone.model.workflow import DONE, Builtin, Decision, Stage, Workflow

_ONWARD: tuple[str, ...] = (Builtin.TEST_FIRST, Builtin.IMPLEMENT, Builtin.VERIFY, Builtin.REVIEW)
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
        if decision and any(route.decision == decision for route in stage.routes):
            return follow(workflow, stage.name, decision, facts)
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
    workflow: Workflow, name: str, facts: Facts, also: Iterable[str] = (), *, onward: bool = True
) -> Refusal | None:
    """Why the stage may not be entered. A move that is not `onward` owes no added stage."""
    stage = workflow.stages.get(name)
    due = due_stage(workflow, facts)
    found: Refusal | None = None
    if stage is None:
        found = Refusal(f"The workflow {workflow.name} has no {name} stage.")
    elif onward and (owed := _owed_before(workflow, stage, facts)):
        fix = f"Run `{command_for(workflow, owed)}`."
        found = Refusal(f"The stage {owed} comes before {name}, and has not passed.", fix)
    else:
        is_due = due == name or name in (*facts.block.owed, *facts.block.passed_on)
        refusals = (GUARDS[guard](facts, is_due) for guard in (*stage.guards, *also))
        found = next(filter(None, refusals), None)
    if found is None or found.fix:
        return found
    return replace(found, fix=f"Run `{command_for(workflow, due)}`.")


def guarded_by(workflow: Workflow, name: str, facts: Facts) -> tuple[str, ...]:
    """The built-in stages that wait for an added one: the one it leads to, and those after that."""
    for _ in workflow.stages:
        if name != DONE and workflow.stages[name].added:
            name = follow(workflow, name, f"{name}-pass", facts)
    return _ONWARD[_ONWARD.index(name) :] if name in _ONWARD else (name,)


def _owed_before(workflow: Workflow, stage: Stage, facts: Facts) -> str | None:
    """An added stage that must still pass on the way to `stage`."""
    if stage.added or stage.name == Builtin.PLAN:
        return None
    owed = (name for name in facts.block.owed if name in workflow.stages)
    return next((name for name in owed if stage.name in guarded_by(workflow, name, facts)), None)
