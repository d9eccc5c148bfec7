"""Whether a workflow's graph can be walked: from an entry, through review, to done."""

from collections.abc import Iterable

from keystone.errors import KeystoneError
from keystone.model.workflow import DONE, Builtin, Decision, Route, Stage, Workflow

_OPTIONAL = (Builtin.TEST_FIRST, Builtin.DIAGNOSE)
_APPROVALS = (Decision.APPROVED, Decision.APPROVED_WITH_RISKS)


def check_graph(workflow: Workflow) -> None:
    """The library takes any graph, and fails only when a wrong move is made."""
    for key, problem, fix in _faults(workflow):
        raise KeystoneError(f"{workflow.name}: `{key}` {problem}.", fix)


def _faults(workflow: Workflow) -> Iterable[tuple[str, str, str]]:
    stages, entries = workflow.stages, workflow.entry.values()
    for needed in (name for name in Builtin if name not in (*stages, *_OPTIONAL)):
        fix = 'Define it, or start the file with `extends = "default"`.'
        yield f"stages.{needed}", "is missing, and a workflow needs it", fix
    routes = [(stage, route) for stage in stages.values() for route in stage.routes]
    named = [(_key(stage, route), route.to) for stage, route in routes if route.to != DONE]
    for key, name in (*named, *((f"entry.{mode}", x) for mode, x in workflow.entry.items())):
        if name not in stages:
            yield key, f"names the unknown stage {name!r}", f"Use one of {', '.join(stages)}."
    for name in sorted(stages.keys() - _reach(entries, routes)):
        fix = f'Route a decision to it, or drop it (`remove = ["{name}"]` if inherited).'
        yield f"stages.{name}", "is unreachable", fix
    for name in (name for name in reversed(stages) if DONE not in _reach([name], routes)):
        fix = "Route one of its decisions onward."
        yield f"stages.{name}", "is a dead end: no route leads on to done", fix
    unreviewed = [(stage, route) for stage, route in routes if route.decision not in _APPROVALS]
    for stage, route in unreviewed:
        if route.to == DONE and stage.name in _reach(entries, unreviewed):
            fix = "Route it to review: only an approved review closes a block."
            yield _key(stage, route), "reaches done without a review", fix


def _key(stage: Stage, route: Route) -> str:
    decision = route.decision.removeprefix(f"{stage.name}-") if stage.added else route.decision
    return f"stages.{stage.name}.routes.{decision}"


def _reach(starts: Iterable[str], routes: list[tuple[Stage, Route]]) -> set[str]:
    seen = set(starts)
    while more := {route.to for stage, route in routes if stage.name in seen} - seen:
        seen |= more
    return seen
