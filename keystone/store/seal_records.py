"""The committed record of each block's seal, from which another clone or CI can go on."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from keystone.model.block import ELSEWHERE, Block, SealRecord
from keystone.store import disk, layout, records
from keystone.store.requirements import delivery_paths
from keystone.text.files import read_text


def record_paths(root: Path) -> list[str]:
    """The latest block's first."""
    found = (f"{layout.PLANS}/{path.name}" for path in (root / layout.PLANS).glob("[0-9]*.json"))
    return sorted(found, reverse=True)


def read_records(root: Path, paths: Iterable[str]) -> list[SealRecord]:
    """Git's filters may have saved them in any encoding."""
    present = (path for path in paths if (root / path).is_file())
    return [records.decode(read_text(root / x, x).encode(), SealRecord, x) for x in present]


def with_news(root: Path, block: Block) -> Block:
    """The block with what a colleague has amended, pinned, waived or approved, and git brought."""
    stored = _stored(root, block)
    if stored and stored.revision > block.revision:
        block = stored.applied_to(block)
    if stored and not (block.closed or block.reviewed_run) and delivery_paths(root, stored.block):
        return replace(block, closed=True, reviewed_run=ELSEWHERE, reviewed=stored.seal.criteria)
    return block


def publish(root: Path, block: Block) -> Block:
    """Writes the record unless it says the same already, so that git seldom sees a change."""
    stored = _stored(root, block)
    if not block.is_underway or (stored and stored.applied_to(block) == block):
        return block
    block = replace(block, revision=block.revision + 1)
    disk.track_team_folders(root)
    records.save(root, layout.seal_record(str(block.id)), SealRecord.of(block), indent=False)
    return block


def has_left(root: Path, block: Block) -> bool:
    """Whether an open block's record is not in this tree, as when another branch committed it."""
    is_published = block.is_underway and block.revision > 0
    return is_published and not (root / layout.seal_record(str(block.id))).exists()


def _stored(root: Path, block: Block) -> SealRecord | None:
    paths = [layout.seal_record(block.id)] if block.id and block.seal else []
    return next(iter(read_records(root, paths)), None)
