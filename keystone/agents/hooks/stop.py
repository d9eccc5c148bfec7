"""At the end of a turn in which the agent may have edited: whether it may stop."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from keystone.agents.hooks.event import Event
from keystone.agents.hooks.session import EDIT, REFUSED, SHELL, STOPPED, Note, Session
from keystone.agents.hosts.protocol import Host, Json
from keystone.model.block import Block
from keystone.model.workflow import Decision
from keystone.project.project import Project, open_project
from keystone.stages.freshness import latest_receipt, stale_pass
from keystone.store.blocks import load_block

MOST_REFUSALS = 3


class _Turn(Struct, frozen=True):
    project: Project
    session: Session
    clean: Note | None  # None where the session's start was not seen
    notes: Sequence[Note]  # since then

    def edited(self) -> list[str]:
        from keystone.agents.hooks.edits import edited_files

        root = self.project.root
        return edited_files(self.session, root, self.clean, self.notes) if self.clean else []

    def let_go(self) -> None:
        if self.notes:
            from keystone.agents.hooks.edits import note_clean

            note_clean(self.session, self.project.root)


def on_stop(host: Host, event: Event, root: str) -> Json | None:
    session = Session(host.name, event.session)
    turn = _Turn(open_project(root), session, *session.since_clean(root))
    block = load_block(turn.project.root) if turn.project.state else Block()
    is_open = block.id and not block.closed
    is_unchecked, reason = _in_block(turn, block) if is_open else _without_plan(turn)
    tasks = frozenset(str(task.get("id")) for task in event.tasks)
    if not is_unchecked:
        turn.let_go()
    elif reason and _refusals(turn.notes, tasks) < MOST_REFUSALS:
        # Counted first: a refusal that cannot be counted might be repeated for ever.
        session.add(REFUSED, root, names=sorted(tasks))
        return host.send_back(reason)
    elif reason and not tasks:
        turn.let_go()  # only new work is worth another refusal
        return host.tell_user("Keystone: the agent stopped, and its work is not verified.")
    elif not reason:
        session.add(STOPPED, root)  # it waits for a person, and still answers for its edits
    return None


def _in_block(turn: _Turn, block: Block) -> tuple[bool, str | None]:
    """Whether it has unchecked work, and what it can do about that without a person."""
    project, receipt = turn.project, latest_receipt(turn.project, block)
    stale = stale_pass(project, receipt)
    if not stale or _is_just_approved(project, block) or (turn.clean and not turn.edited()):
        return False, None
    from keystone.agents.hooks.remaining import remaining_work  # loads the workflow

    return True, remaining_work(project, receipt, stale)


def _without_plan(turn: _Turn) -> tuple[bool, str | None]:
    if not (turn.clean and turn.project.config.agents_need_gate and (edited := turn.edited())):
        return False, None
    from keystone.agents.hooks.without_plan import remaining_checks

    reason = remaining_checks(turn.project, turn.clean.commit, edited)
    return bool(reason), reason


def _is_just_approved(project: Project, block: Block) -> bool:
    decision = project.state and project.state.standing_decision
    sealed = block.seal.tree if block.seal and decision == Decision.BLOCK_DEFINED else None
    return sealed is not None and sealed == project.fingerprint()


def _refusals(notes: Sequence[Note], tasks: frozenset[str]) -> int:
    """Those in a row. One given while it waited for a task that has since ended does not count."""
    stops = (note for note in reversed(notes) if note.kind not in (EDIT, SHELL))
    return sum(x.names <= tasks for x in takewhile(lambda note: note.kind == REFUSED, stops))
