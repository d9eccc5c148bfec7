"""The memos of the latest gate runs."""

from dataclasses import dataclass
from pathlib import Path

from keystone.model.gates import Memo
from keystone.store import layout, records

MEMOS = f"{layout.HOME}/memos.json"
MAX_MEMOS = 500


@dataclass(frozen=True)
class _MemosFile:
    memos: tuple[Memo, ...]
    version: int = 1


def load_memos(root: Path) -> tuple[Memo, ...]:
    """Oldest first."""
    stored = records.load(root, MEMOS, _MemosFile)
    return stored.memos if stored else ()


def add_memo(root: Path, memo: Memo) -> None:
    """The caller holds the lock."""
    memos = (*load_memos(root), memo)[-MAX_MEMOS:]
    records.save(root, MEMOS, _MemosFile(memos), indent=False)
