"""A workflow's stages and edges, with how often the work took each edge."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from keystone.machine.engine import onward, routes_of
from keystone.model.retro import Move, is_loop
from keystone.model.workflow import DONE, Builtin, Decision, Workflow

_TONES: dict[str, str] = {
    Decision.PASS: "good",
    Decision.APPROVED: "good",
    Decision.APPROVED_WITH_RISKS: "good",
    Decision.FAIL_SPEC: "warn",
    Decision.SPEC_AT_FAULT: "warn",
    Decision.BLOCKED: "idle",
    Decision.CAUSE_UNKNOWN: "idle",
}


class Edge(Struct, frozen=True):
    source: str
    target: str
    decisions: Counter[str]  # a route that was never taken has a count of zero

    @property
    def count(self) -> int:
        return self.decisions.total()

    @property
    def tone(self) -> str:
        return tone_of(self.source, self.decisions.most_common(1)[0][0])


def tone_of(stage: str, decision: str) -> str:
    """The CSS class that colours a decision."""
    return _TONES.get(decision) or ("bad" if is_loop(stage, decision) else "plain")


def edges_of(workflow: Workflow, moves: Iterable[Move]) -> list[Edge]:
    """Every route, and every other move that was made between two of the workflow's stages."""
    edges: dict[tuple[str, str], Counter[str]] = {}
    usual: dict[tuple[str, str], str] = {}
    for stage, route in routes_of(workflow):
        edges.setdefault((stage, route.to), Counter())[route.decision] = 0
        usual[stage, route.decision] = route.to  # the last has no condition
    for move in moves:
        target = move.next_skill or usual.get((move.stage, move.decision), "")
        if move.stage in workflow.stages and (target in workflow.stages or target == DONE):
            edges.setdefault((move.stage, target), Counter())[move.decision] += move.count
    return [Edge(source, target, decisions) for (source, target), decisions in edges.items()]


def main_line(workflow: Workflow) -> list[str]:
    """The stages of a block in which nothing goes wrong."""
    return list(dict.fromkeys((*onward(workflow, Builtin.PLAN), DONE)))
