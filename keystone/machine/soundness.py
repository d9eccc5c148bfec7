"""Whether a workflow's graph can be walked: from an entry, through review, to done."""

from collections.abc import Iterable, Mapping

from keystone.machine.definition import BadKeyError
from keystone.model.workflow import DONE, Builtin, Decision, Route, Stage, Workflow

_OPTIONAL = (Builtin.TEST_FIRST, Builtin.DIAGNOSE)
_APPROVALS = (Decision.APPROVED, Decision.APPROVED_WITH_RISKS)


def check_graph(workflow: Workflow) -> None:
    _check_names(workflow)
    stages = workflow.stages.values()
    edges = {stage.name: [route.to for route in stage.routes] for stage in stages}
    reachable = _reach(workflow.entry.values(), edges)
    for stage in stages:
        if stage.name not in reachable:
            fix = f'Route a decision to it, or drop it (`remove = ["{stage.name}"]` if inherited).'
            raise BadKeyError(f"stages.{stage.name}", "unreachable stage", fix)
    for stage in reversed(stages):
        if DONE not in _reach([stage.name], edges):
            fix = "Route one of its decisions onward."
            raise BadKeyError(f"stages.{stage.name}", "dead end: no route leads on to done", fix)

    unreviewed = {s.name: [r.to for r in s.routes if r.decision not in _APPROVALS] for s in stages}
    for name in sorted(_reach(workflow.entry.values(), unreviewed) - {DONE}):
        stage = workflow.stages[name]
        for route in stage.routes:
            if route.to == DONE and route.decision not in _APPROVALS:
                fix = "Route it to review: only an approved review closes a block."
                raise BadKeyError(_key(stage, route), "reaches done without a review", fix)


def _check_names(workflow: Workflow) -> None:
    names = f"Use one of {', '.join(workflow.stages)}."
    for needed in Builtin:
        if needed not in workflow.stages and needed not in _OPTIONAL:
            fix = 'Define it, or start the file with `extends = "default"`.'
            raise BadKeyError(f"stages.{needed}", "a workflow needs this stage", fix)
    for stage in workflow.stages.values():
        for route in stage.routes:
            if route.to not in (*workflow.stages, DONE):
                raise BadKeyError(_key(stage, route), f"unknown stage {route.to!r}", names)
    for mode, first in workflow.entry.items():
        if first not in workflow.stages:
            raise BadKeyError(f"entry.{mode}", f"unknown stage {first!r}", names)


def _key(stage: Stage, route: Route) -> str:
    decision = route.decision.removeprefix(f"{stage.name}-") if stage.added else route.decision
    return f"stages.{stage.name}.routes.{decision}"


def _reach(starts: Iterable[str], edges: Mapping[str, list[str]]) -> set[str]:
    seen, waiting = set(), list(starts)
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += edges.get(name, ())
    return seen
