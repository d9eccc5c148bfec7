"""Which failing tests a waiver excuses. `gate` and `verify` ask the same rule."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from keystone.evidence.matching import TestIndex
from keystone.model.block import Block
from keystone.model.config import Config
from keystone.model.plans import Waiver
from keystone.model.results import Status

FLAKY = "(flaky)"  # ends a waiver's reason, so that CI and other clones know it too


class Excuses(Struct, frozen=True):
    waivers: Sequence[Waiver] = ()
    at_baseline: Mapping[str, Status] | None = None
    flaky: Collection[str] = ()  # the tests that the history has seen both fail and pass

    def quarantined(self, ran: TestIndex) -> set[str]:
        """Waived as flaky: they still run and are shown, but fail nothing and prove nothing."""
        return {
            test.id
            for waiver in self.waivers
            for test in ran.named(waiver.test)
            if waiver.reason.endswith(FLAKY) or test.id in self.flaky
        }

    def excused(self, ran: TestIndex, linked: Collection[str] = ()) -> set[str]:
        """With no baseline results, as in CI, a waiver is all that tells an old failure."""
        waived = {test.id for waiver in self.waivers for test in ran.named(waiver.test)}
        before = self.at_baseline
        old = {name for name in waived if before is None or before.get(name) is Status.FAILED}
        return old.difference(linked) | self.quarantined(ran)


def in_force(written: Sequence[Waiver], block: Block, config: Config) -> tuple[Waiver, ...]:
    """Where waiving is reserved for a person, an edit of the file is no waiver."""
    if block.seal and "waive" in config.reserved:
        recorded = {waiver.test for waiver in block.waivers}
        written = [waiver for waiver in written if waiver.test in recorded]
    return tuple(waiver for waiver in written if waiver not in block.repins)
