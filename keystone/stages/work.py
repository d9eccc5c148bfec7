"""The work in progress: entering a stage, and recording the decision that ends it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from keystone.errors import RefusedError
from keystone.machine.engine import follow
from keystone.machine.guards import Facts, Refusal
from keystone.machine.load import load_workflow
from keystone.machine.position import command_for, refusal
from keystone.model.block import Block
from keystone.model.events import Event
from keystone.model.outcomes import Step
from keystone.model.receipt import Receipt
from keystone.model.state import State
from keystone.model.workflow import Builtin, Decision, Workflow
from keystone.project.project import Project, open_project
from keystone.stages import freshness
from keystone.store import disk, seal_records, telemetry
from keystone.store.blocks import load_block, save_block
from keystone.store.state import require_state
from keystone.store.state_edit import update_state
from keystone.text.clean import one_line
from keystone.text.secrets import mask, secret_values

ESCALATE_AT = 3
_COUNTED = {
    "verify_failure_count": "failed verifies in a row",
    "diagnose_loops": "diagnose loops",
    "writing_plan_revisions": "amendments",
}
_CONFIDENCE: dict[str, float] = {
    Decision.FAIL_BUG: 0.85,
    Decision.FAIL_SPEC: 0.85,
    Decision.BLOCKED: 0.5,
    Decision.CAUSE_UNKNOWN: 0.3,
}


class Work(Struct, frozen=True):
    project: Project
    state: State
    block: Block
    workflow: Workflow

    @property
    def facts(self) -> Facts:
        return Facts(self.state, self.block, self._plan_changes, self.stale_pass, self.stale_gate)

    def receipt(self) -> Receipt | None:
        return freshness.latest_receipt(self.project, self.block)

    def stale_pass(self) -> str:
        return freshness.stale_pass(self.project, self.receipt())

    def stale_gate(self) -> str:
        from keystone.gates.memos import stale_gate

        return stale_gate(self.project)

    def refusal(self, stage: str, also: Iterable[str] = (), onward: bool = True) -> Refusal | None:
        return refusal(self.workflow, stage, self.facts, also, ahead=onward)

    def enter(self, stage: str, also: Iterable[str] = (), onward: bool = True) -> None:
        """Raises unless the stage's guards, and those named in `also`, all hold."""
        if refused := self.refusal(stage, also, onward):
            raise RefusedError(refused.cause, refused.fix)

    def _plan_changes(self) -> str:
        from keystone.stages.seal import plan_changes

        return plan_changes(self.project, self.block)


class Entry(Struct, frozen=True):
    """One decision, with all that it changes."""

    stage: str
    decision: str
    actor: str
    summary: str
    block: Block
    state: Mapping[str, Any] = {}
    event: Mapping[str, Any] = {}
    notes: tuple[str, ...] = ()
    next_skill: str | None = None  # overrides the route


def open_work(project: Project) -> Work:
    if project.state is None:
        require_state(project.root)
    state = project.state or State()
    workflow = load_workflow(project.root, project.workflow)
    return Work(project, state, load_block(project.root), workflow)


@contextmanager
def deciding(project: Project, since: Block | None = None) -> Iterator[Work]:
    """Takes the lock and reads the work again. The seal must still be that of `since`."""
    require_state(project.root)
    with disk.locked(project.root):
        work = open_work(open_project(project.root))
        if work.project.branch != project.branch:
            cause = "Another branch was checked out meanwhile; nothing was recorded."
            raise RefusedError(cause, f"Go back to {project.branch}, and run the command again.")
        if since is not None and _agreed(since) != _agreed(work.block):
            cause = "The plan was sealed or pinned again while the tests ran; nothing was recorded."
            raise RefusedError(cause, "Run the command again.")
        yield work


def destination(work: Work, entry: Entry) -> str:
    known = {name: value for name, value in entry.state.items() if hasattr(work.state, name)}
    after = replace(work, state=replace(work.state, **known), block=entry.block)
    return entry.next_skill or follow(work.workflow, entry.stage, entry.decision, after.facts)


def record(work: Work, entry: Entry) -> Step:
    """Inside `deciding`. The block goes first: after a crash, state may lag but never lead."""
    root = work.project.root
    escalation = _escalation(work.state, entry.state)
    if escalation:
        entry = replace(entry, state={**entry.state, "escalate": True, "exit_code": "escalate"})
    to = destination(work, entry)
    block = replace(entry.block, id=entry.block.id or telemetry.new_id())
    if block.id != work.block.id:
        block = replace(block, passed=block.passed or ())
    if to in work.workflow.added:
        block = replace(block, owed=tuple(dict.fromkeys((*block.owed, to))))
    confidence = _CONFIDENCE.get(entry.decision, 0.9)
    blocked = entry.decision == Decision.BLOCKED
    if entry.stage in (Builtin.PLAN, Builtin.TEST_FIRST):
        block = seal_records.publish(root, block)
    save_block(root, block)
    routing = {
        "current_stage": entry.stage,
        "previous_stage": work.state.current_stage,
        "last_skill": entry.stage,
        "last_decision": entry.decision,
        "blocked_after": work.state.standing_decision if blocked else None,
        "next_skill": to,
        "current_block": work.state.current_block or block.id,
        "confidence": confidence,
        "exit_code": "deferred" if blocked else "ok",
        "exit_reason": mask(one_line(entry.summary, 500), secret_values()),
    }
    if block.id != work.block.id and block.seal:
        routing["current_block"] = block.id
    update_state(root, routing | dict(entry.state))
    event = Event(entry.stage, telemetry.now(), entry.decision, confidence, **entry.event)
    event = replace(event, block=block.id, actor=entry.actor, next_skill=to)
    telemetry.append(root, asdict(replace(event, escalate=bool(escalation))))
    command = command_for(work.workflow, to)
    return Step(entry.stage, entry.decision, to, command, block.id, entry.notes, escalation)


def _escalation(state: State, changes: Mapping[str, Any]) -> str | None:
    for counter, what in _COUNTED.items():
        count = changes.get(counter, 0)
        if count >= ESCALATE_AT and count > getattr(state, counter):
            return f"{count} {what}: stop, and have a person look at the plan."
    return None


def _agreed(block: Block) -> object:
    return block.seal and (block.id, block.amendments, block.seal.criteria, block.seal.pins)
