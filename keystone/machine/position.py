"""Where a block stands in its workflow, and whether it may enter a stage."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec.structs import replace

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
    """The stage that the standing decision routes to, or an added one that must pass before it."""
    due = _routed_to(workflow, facts)
    return due if due == DONE else next(iter(_owed_before(workflow, due, facts)), due)


def next_stage(workflow: Workflow, facts: Facts) -> str:
    """The due stage, unless a blocked verify named one that unblocks it."""
    state = facts.state
    if state.last_decision == Decision.BLOCKED and state.next_skill in workflow.stages:
        return state.next_skill
    routes = {(r.decision, r.to) for stage in workflow.stages.values() for r in stage.routes}
    if (state.last_decision, state.next_skill) in routes and not workflow.added:
        return str(state.next_skill)  # the machine's last answer stands, so it is not loaded
    return due_stage(workflow, facts)


def refusal(
    workflow: Workflow, name: str, facts: Facts, also: Iterable[str] = (), *, ahead: bool = True
) -> Refusal | None:
    """Why the stage may not be entered. A move that is not `ahead` owes no added stage."""
    due = _routed_to(workflow, facts)
    overdue = _owed_before(workflow, Builtin.PLAN if due == DONE else due, facts)
    reached = {due, *overdue, *facts.block.owed, *facts.block.passed_on}
    way_on = due_stage(workflow, facts)
    if name not in workflow.stages:
        found: Refusal | None = Refusal(f"The workflow {workflow.name} has no {name} stage.")
    elif ahead and (owed := _owed_before(workflow, name, facts)):
        way_on = owed[0] if owed[0] in reached else way_on
        found = Refusal(f"The stage {owed[0]} comes before {name}, and has not passed.")
    else:
        at = name if name in reached else due
        also = [*also, "reviewed"] if ahead and _follows_review(workflow, name, facts) else also
        further = (GUARDS[guard](facts, at == name) for guard in also)
        found = try_entering(workflow, name, at, facts) or next(filter(None, further), None)
    return found and replace(found, fix=found.fix or f"Run `{command_for(workflow, way_on)}`.")


def _routed_to(workflow: Workflow, facts: Facts) -> str:
    state = facts.state
    decision = state.standing_decision
    is_for_tests = state.next_skill in {Builtin.TEST_FIRST, Builtin.IMPLEMENT} & {*workflow.stages}
    if decision == state.last_decision == Decision.FAIL_SPEC and is_for_tests:
        return str(state.next_skill)  # the evidence was weak, and the plan is not in question
    for stage in workflow.stages.values():
        if decision and any(route.decision == decision for route in stage.routes):
            return follow(workflow, stage.name, decision, facts)
    # A shell script may record a decision of its own, and then says where it leads.
    if decision and decision == state.last_decision and state.next_skill in workflow.stages:
        return state.next_skill
    return workflow.entry[state.entry_mode]


def _owed_before(workflow: Workflow, name: str, facts: Facts) -> list[str]:
    """The added stages that lie on the way to `name` in the workflow as it is now, and those that
    the block was routed to on a detour, unless they have passed."""
    block, added = facts.block, workflow.added
    if not added:
        return []
    entry = workflow.entry[facts.state.entry_mode]
    line = onward(workflow, Builtin.PLAN if block.seal else entry, facts)
    before = line[: line.index(name)] if name in line else []
    if name == Builtin.PLAN and not block.is_underway:  # each new block starts at the entry
        before = list(takewhile(added.__contains__, onward(workflow, entry, facts)))
    detours = [x for x in block.owed if x in added and name in onward(workflow, x, facts)[1:]]
    return [x for x in (*before, *detours) if x in added and not block.has_passed(x)]


def _follows_review(workflow: Workflow, name: str, facts: Facts) -> bool:
    later = onward(workflow, name, facts) if name in workflow.added else []
    return DONE in later and Builtin.REVIEW not in later
