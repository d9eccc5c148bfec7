"""The current block's record, and its baseline."""

from collections.abc import Container
from pathlib import Path

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.model.baseline import Baseline
from keystone.model.block import Block
from keystone.store import layout, records
from keystone.store.seal_records import with_news


class _BaselineFile(Struct, frozen=True):
    baseline: Baseline
    version: int = 1


def load_block(root: Path) -> Block:
    """An empty block until a stage has recorded one."""
    return with_news(root, records.load(root, layout.BLOCK, Block) or Block())


def save_block(root: Path, block: Block) -> None:
    records.save(root, layout.BLOCK, block)


def load_baseline(root: Path, name: str) -> Baseline:
    path = f"{layout.BASELINES}/{name}.json"
    stored = records.load(root, path, _BaselineFile)
    if stored is None:
        fix = f"Restore it, or move {layout.BLOCK} away and run `keystone plan approve`."
        raise KeystoneError(f"The sealed baseline {path} is missing.", fix)
    return stored.baseline


def save_baseline(root: Path, name: str, baseline: Baseline) -> None:
    """Under a new name, so that the block which is on disk keeps its own until it is replaced."""
    records.save(root, f"{layout.BASELINES}/{name}.json", _BaselineFile(baseline), indent=False)


def drop_other_baselines(root: Path, needed: Container[str]) -> None:
    for path in (root / layout.BASELINES).glob("*.json"):
        if path.stem not in needed:
            path.unlink(missing_ok=True)
