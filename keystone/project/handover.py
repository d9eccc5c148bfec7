"""Going on with a block that was sealed in another clone, from its committed record.

No result travels. The baseline is the base commit's sources, and verify must run here.
"""

from pathlib import Path

from msgspec.structs import replace

from keystone.model.block import Block, SealRecord
from keystone.model.state import FRESH_START
from keystone.model.workflow import Builtin, Decision
from keystone.plans.locate import plan_file
from keystone.store import layout
from keystone.store.blocks import load_block, save_block
from keystone.store.parked import load_parked
from keystone.store.requirements import delivery_paths
from keystone.store.seal_records import read_records, record_paths
from keystone.store.state import read_values
from keystone.store.state_edit import update_state
from keystone.vcs.branch import is_ancestor
from keystone.vcs.head import current_branch
from keystone.vcs.history import head, read_blobs
from keystone.vcs.trunk import fork_point

_ONLY_VERIFIES = ("build-ready", "release-ready")  # as in CI, whose commands may be its own


def open_records(root: Path, block: Block) -> list[SealRecord]:
    """Those that are not approved yet and could go on here, the latest first."""
    known = layout.seal_record(block.id) if block.id and block.seal else ""
    paths = [] if block.is_underway else [path for path in record_paths(root) if path > known]
    found = read_records(root, (x for x in paths if not delivery_paths(root, Path(x).stem)))
    return [each for each in found if (root / plan_file(root, each.seal.plan)).is_file()]


def waiting_record(root: Path, block: Block) -> SealRecord | None:
    """The latest that this branch committed. One that the trunk has too is most likely finished."""
    found = {layout.seal_record(each.block): each for each in open_records(root, block)}
    tip = head(root) if found else None
    if tip is None:
        return None
    fork = fork_point(root)
    own = read_blobs(root, tip, found).keys() - (read_blobs(root, fork, found) if fork else ())
    elsewhere = {x.block.id for x in load_parked(root) if x.block.is_underway}
    return next((x for at, x in found.items() if at in own and x.block not in elsewhere), None)


def take_over_branch(root: Path) -> Block | None:
    """Takes over the block that is waiting on this branch, if any. The caller holds the lock."""
    if read_values(root).get("entry_mode") in _ONLY_VERIFIES:
        return None
    found = waiting_record(root, load_block(root))
    return take_over(root, found) if found else None


def take_over(root: Path, found: SealRecord) -> Block:
    """The caller holds the lock."""
    seal = replace(found.seal, baseline="", base=_base(root, found.seal.base))
    block = Block(found.block, seal=seal, branch=current_branch(root), tests_ran=True)
    block = found.applied_to(block)
    stage, decision = Builtin.PLAN, Decision.BLOCK_DEFINED
    if seal.pins or seal.pinned_files:
        stage, decision = Builtin.TEST_FIRST, Decision.CONTRACT_READY
    save_block(root, block)
    state = {
        "current_stage": stage.value,
        "last_skill": stage.value,
        "last_decision": decision.value,
        "next_skill": None,  # the workflow says where that decision leads
        "current_block": block.id,
        "controlled_exception": bool(seal.exception),
        "artifacts.plan_document": seal.plan,
    }
    update_state(root, FRESH_START | state)
    return block


def _base(root: Path, sealed: str | None) -> str | None:
    """The author's base, unless a rebase has replaced it or this clone is too shallow."""
    tip = head(root)
    if sealed is None or (tip and is_ancestor(root, sealed, tip)):
        return sealed
    return fork_point(root) or tip
