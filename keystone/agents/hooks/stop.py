"""At the end of a turn: whether the agent may stop."""

from dataclasses import replace

from keystone.agents.hooks.event import Event
from keystone.agents.hooks.session import Memory, Session, work_mark
from keystone.agents.hosts.protocol import Host, Json
from keystone.model.block import Block
from keystone.model.receipt import Receipt
from keystone.model.workflow import Decision
from keystone.project.project import Project, open_project
from keystone.stages.freshness import latest_receipt, stale_pass
from keystone.store.blocks import load_block

MOST_REFUSALS = 3


def on_stop(host: Host, event: Event, root: str) -> Json | None:
    project = open_project(root)
    block = load_block(project.root)
    session = Session(host.name, event.session, project.root)
    memory = session.recall(block)
    reason = _unfinished(project, block, latest_receipt(project, block))
    tree = project.fingerprint() if reason else ""
    mark = work_mark(project, block, tree)
    if not reason or mark == memory.mark or _is_just_approved(project, block, tree):
        if memory.refusals:
            session.remember(replace(memory, refusals=0))
        return None
    if memory.refusals >= MOST_REFUSALS:
        session.remember(Memory(block.id, mark))  # only new work is worth another refusal
        return host.tell_user("Keystone: the agent stopped, and its work is not verified.")
    # Counted first: a refusal that cannot be counted might be repeated for ever.
    session.remember(replace(memory, refusals=memory.refusals + 1))
    return host.send_back(reason)


def _unfinished(project: Project, block: Block, receipt: Receipt | None) -> str | None:
    stale = stale_pass(project, receipt)
    if not stale:
        return None
    from keystone.agents.hooks.remaining import remaining_work  # loads the workflow

    return remaining_work(project, receipt, stale)


def _is_just_approved(project: Project, block: Block, tree: str) -> bool:
    decision = project.state and project.state.standing_decision
    return decision == Decision.BLOCK_DEFINED and block.seal is not None and block.seal.tree == tree
