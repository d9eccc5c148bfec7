"""Following a decision to the next stage. The only module that uses `transitions`."""

from functools import partial

from transitions import Machine

from keystone.machine.guards import CONDITIONS, Facts
from keystone.model.workflow import DONE, Workflow


def follow(workflow: Workflow, stage: str, decision: str, facts: Facts) -> str:
    """The stage that `decision`, made in `stage`, routes to."""
    # Automatic transitions would offer a `to_done` that passes every stage by.
    # The library would take an enum's name for the state, rather than its value.
    machine = Machine(states=[*workflow.stages, DONE], initial=str(stage), auto_transitions=False)
    for source in workflow.stages.values():
        for route in source.routes:
            # Always a callable: the library would import a string from the file as a dotted path.
            conditions = partial(CONDITIONS[route.when], facts) if route.when else None
            machine.add_transition(route.decision, source.name, route.to, conditions=conditions)
    moved = machine.dispatch(decision)
    assert moved, "a valid workflow ends each decision's routes with one that has no condition"
    return str(machine.get_model_state(machine).name)
