"""The blocks of the branches that are not checked out."""

from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from keystone.model.block import Block
from keystone.store import disk, layout, records, state_keys
from keystone.store.state import MISSING, Values, lookup, read_values
from keystone.store.state_edit import write_values
from keystone.text.digest import digest

# These keys stay with the checkout, as do all that Keystone does not know: people set them.
_OF_THE_CHECKOUT = (
    "version",
    "workflow",
    "entry_mode",
    "risk_level",
    "telemetry_consent",
    "artifacts",
    "artifacts.test_contract",
    "artifacts.review_report",
)
_OF_THE_BLOCK = tuple(name for name in state_keys.KEYS if name not in _OF_THE_CHECKOUT)


class Parked(Struct, frozen=True, dict=True):
    branch: str
    birth: str
    state: dict[str, Any] = {}  # by dotted key
    block_file: str = ""  # as it was, so that nothing in it is lost
    version: int = 1

    @property
    def path(self) -> str:
        return f"{layout.PARKED}/{digest(self.branch, self.birth)}.json"

    @cached_property
    def block(self) -> Block:
        data = self.block_file.encode()
        return records.decode(data, Block, f"the block of {self.branch}") if data else Block()


def in_place(root: Path, branch: str, birth: str) -> Parked:
    values, file = read_values(root), root / layout.BLOCK
    state = {name: x for name in _OF_THE_BLOCK if (x := lookup(values, name)) is not MISSING}
    return Parked(branch, birth, state, file.read_text(errors="replace") if file.exists() else "")


def put_in_place(root: Path, parked: Parked) -> None:
    values = _without_block(read_values(root))
    for name, value in parked.state.items():
        table, _, key = name.rpartition(".")
        holder = values.get(table) if table else values
        if isinstance(holder, dict):
            holder[key] = value
    if parked.block_file:
        disk.replace_file(root / layout.BLOCK, parked.block_file.encode())
    else:
        (root / layout.BLOCK).unlink(missing_ok=True)
    write_values(root, values)


def load_parked(root: Path) -> list[Parked]:
    """The latest to be parked first."""
    files = sorted((root / layout.PARKED).glob("*.json"), key=lambda x: -x.stat().st_mtime_ns)
    found = (records.load(root, f"{layout.PARKED}/{file.name}", Parked) for file in files)
    return [each for each in found if each]


def park(root: Path, parked: Parked) -> None:
    records.save(root, parked.path, parked)


def unpark(root: Path, parked: Parked) -> None:
    (root / parked.path).unlink(missing_ok=True)


def _without_block(values: Values) -> Values:
    initial = state_keys.initial_values()
    for name in _OF_THE_BLOCK:
        table, _, key = name.rpartition(".")
        holder = values.get(table) if table else values
        if name in initial:
            values[name] = initial[name]
        elif isinstance(holder, dict):
            holder.pop(key, None)
    return values
