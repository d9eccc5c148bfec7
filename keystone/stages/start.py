"""Where a block's own work starts: its base, and whatever merges and rebases have brought since."""

from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from keystone.evidence.baseline.brought import Brought
from keystone.gates.baseline import baseline_at
from keystone.model.baseline import Baseline, Pin
from keystone.model.block import Block
from keystone.model.sources import SourceTest
from keystone.store import layout
from keystone.vcs.arrivals import arrivals
from keystone.vcs.changes import changed_files
from keystone.vcs.history import resolve


class Start:
    def __init__(self, root: Path, block: Block) -> None:
        self._root, self._block = root, block
        sealed = block.seal and block.seal.base
        # A rebase and git's clean-up may have removed HEAD at approval.
        self.sealed = resolve(root, sealed) if sealed else None
        mark = layout.seal_record(str(block.id))
        self._arrivals = arrivals(root, self.sealed, block.branch, mark) if self.sealed else []

    @property
    def commit(self) -> str | None:
        """What the block's own edits are a change to."""
        return self._arrivals[0].after if self._arrivals else self.sealed

    def baseline(self, sealed: Baseline) -> Baseline:
        for each in self._brought:
            sealed = replace(each.into(sealed), commit=self.commit)
        return sealed

    @property
    def pins(self) -> tuple[Pin, ...]:
        pins = self._block.seal.pins if self._block.seal else ()
        for each in self._brought:
            pins = each.pins(pins)
        return pins

    def others_tests(self) -> tuple[SourceTest, ...]:
        """The block's own come back from the trunk too, once a slice of it has been merged."""
        own = {link.body for link in self._block.id_links}
        return tuple(test for each in self._brought for test in each.tests if test.body not in own)

    def others_files(self) -> frozenset[str]:
        paths = frozenset(path for each in self._arrivals for path in each.paths)
        return paths.difference(changed_files(self._root, self.commit)) if paths else paths

    @cached_property
    def _brought(self) -> list[Brought]:
        return [
            Brought(
                baseline_at(self._root, each.before, only=each.paths),
                baseline_at(self._root, each.after, only=each.paths),
                each.paths,
            )
            for each in self._arrivals
        ]
