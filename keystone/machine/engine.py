"""A workflow as a `transitions` machine. The only module that uses the library.

A decision is a trigger from its stage, and `enter STAGE` one from anywhere, under that stage's
guards. A block's place is a throwaway model, so one machine serves every block and thread.
"""

from functools import cache, partial
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from keystone.machine.guards import CONDITIONS, GUARDS, Facts, Refusal
from keystone.model.workflow import DONE, Route, Workflow

if TYPE_CHECKING:
    from transitions import Machine


class _Place(Struct):
    state: str
    facts: Facts | None
    refusal: Refusal | None = None


def follow(workflow: Workflow, stage: str, decision: str, facts: Facts | None) -> str:
    """The stage that `decision` leads to. Without facts, no route's condition holds."""
    return _fire(workflow, decision, _Place(str(stage), facts)).state


def try_entering(workflow: Workflow, stage: str, due: str, facts: Facts) -> Refusal | None:
    return _fire(workflow, f"enter {stage}", _Place(str(due), facts)).refusal


def onward(workflow: Workflow, stage: str, facts: Facts | None = None) -> list[str]:
    """The order of the stages from this one, if each ends well: with its first decision."""
    line: list[str] = []
    while stage not in line:
        line.append(stage)
        if stage != DONE:
            stage = follow(workflow, stage, workflow.stages[stage].routes[0].decision, facts)
    return line


def routes_of(workflow: Workflow) -> list[tuple[str, Route]]:
    """Each route, with the stage that it starts from."""
    found: list[tuple[str, Any]] = [
        (name, move) for name in _machine(workflow).events if not name.startswith("enter ")
        for move in _machine(workflow).get_transitions(name)
    ]  # fmt: skip
    return [(x.source, Route(n, x.dest, *(c.func.args[0] for c in x.conditions))) for n, x in found]


@cache
def _machine(workflow: Workflow) -> "Machine":
    from transitions import Machine  # slow to load, and `status` seldom needs it

    # Automatic transitions would offer a `to_done` that passes every stage by.
    states = [*workflow.stages, DONE]
    machine = Machine(model=[], states=states, initial=None, auto_transitions=False)
    for name, stage in workflow.stages.items():
        # Always callables: the library would import a string from the file as a dotted path.
        guards: Any = [partial(_allows, guard, name) for guard in stage.guards]
        machine.add_transition(f"enter {name}", "*", name, guards)
        for route in stage.routes:
            condition = partial(_holds, route.when) if route.when else None
            machine.add_transition(route.decision, name, route.to, condition)
    return machine


def _fire(workflow: Workflow, trigger: str, place: _Place) -> _Place:
    _machine(workflow).events[trigger].trigger(place, place)
    return place


def _holds(condition: str, place: _Place) -> bool:
    return place.facts is not None and CONDITIONS[condition](place.facts)


def _allows(guard: str, stage: str, place: _Place) -> bool:
    assert place.facts
    place.refusal = GUARDS[guard](place.facts, place.state == stage)
    return place.refusal is None
