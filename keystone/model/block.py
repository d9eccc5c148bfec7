"""The record of one piece of work. Its fields are the stored format of `block.json`."""

from msgspec import Struct
from msgspec.structs import replace

from keystone.model.baseline import Pin
from keystone.model.plans import Contract, Criterion, Waiver

ELSEWHERE = "elsewhere"  # stands for the run that a review in another clone approved


class SealedCommand(Struct, frozen=True):
    suite: str
    shown: str  # with secrets masked
    digest: str
    source: str = ""  # where it was found; the first release did not record that


class PinnedFile(Struct, frozen=True):
    """A file that holds a criterion's evidence, where no single test can be pinned."""

    criterion: str
    path: str
    parts: tuple[str, ...]  # digests
    command: str = ""  # the `run:` line that names it

    @property
    def is_recipe(self) -> bool:
        """It stands for no file, but for the Make target or package script that its line calls."""
        return self.path == f"`{self.command}`"


class Seal(Struct, frozen=True):
    """What was agreed at `plan approve`, and pinned at `test-first`."""

    plan: str
    criteria: tuple[Criterion, ...]
    commands: tuple[SealedCommand, ...]
    baseline: str  # its name under `baselines/`; empty if it was sealed in another clone
    base: str | None = None  # HEAD at approval
    exception: str | None = None
    pins: tuple[Pin, ...] = ()
    tree: str | None = None  # the fingerprint at approval
    pinned_files: tuple[PinnedFile, ...] = ()


class IdLink(Struct, frozen=True):
    """A test that served a criterion by carrying its id."""

    criterion: str
    text: str
    body: str  # the test's digest


class FailedTest(Struct, frozen=True):
    id: str
    name: str
    file: str | None = None
    key: str = ""  # of its source, if we can read that
    body: str = ""
    asserted: bool = False


class OpenFailures(Struct, frozen=True):
    """What a block's verifies saw fail, and none has seen pass since."""

    tests: tuple[FailedTest, ...] = ()  # these and the criteria only from before a seal
    criteria: tuple[str, ...] = ()  # their texts
    spec: str | None = None  # its audit has items to fix
    checks: dict[str, str] = {}  # an option or a command: how it failed


class Block(Struct, frozen=True):
    id: str | None = None
    closed: bool = False
    seal: Seal | None = None
    reviewed: tuple[Criterion, ...] = ()  # the criteria that it was closed on
    amendments: tuple[str, ...] = ()  # what each one changed
    seen_red: tuple[str, ...] = ()  # criteria whose evidence has failed in this block
    id_links: tuple[IdLink, ...] = ()
    retired_links: tuple[IdLink, ...] = ()  # of earlier blocks whose tests are not committed yet
    contract: Contract = Contract()  # as last verified; the next block clears these entries
    waivers: tuple[Waiver, ...] = ()  # those that `plan waive` recorded
    repins: tuple[Waiver, ...] = ()  # listed as waivers, though the new pin holds
    implementer: str = ""
    tests_ran: bool = False
    receipt: str | None = None  # the latest verify's run id
    failures: OpenFailures = OpenFailures()
    owed: tuple[str, ...] = ()  # added stages that were routed to and have not passed
    passed_on: dict[str, str] = {}  # each one's fingerprint, if it ran
    passed: tuple[str, ...] | None = None  # added stages; the first release kept no list
    reviewed_run: str | None = None  # the receipt that the review approved
    branch: str | None = None  # the one that it was sealed on
    revision: int = 0  # of its committed record
    version: int = 1

    @property
    def is_underway(self) -> bool:
        """Its plan is approved, and its review is not."""
        return self.seal is not None and not self.closed

    def has_passed(self, stage: str) -> bool:
        is_listed = self.id is not None if self.passed is None else stage in self.passed
        return is_listed and stage not in self.owed


class SealRecord(Struct, frozen=True):
    """What of a block is committed: what was agreed, and nothing that a run found to pass."""

    block: str
    revision: int
    seal: Seal
    amendments: tuple[str, ...] = ()
    seen_red: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    repins: tuple[Waiver, ...] = ()
    version: int = 1

    @classmethod
    def of(cls, block: Block) -> "SealRecord":
        assert block.id
        assert block.seal
        rest = (block.amendments, block.seen_red, block.waivers, block.repins)
        return cls(block.id, block.revision, block.seal, *rest)

    def applied_to(self, block: Block) -> Block:
        """The base and the baseline are each clone's own."""
        own = block.seal or self.seal
        return replace(
            block,
            revision=self.revision,
            seal=replace(self.seal, baseline=own.baseline, base=own.base),
            amendments=self.amendments,
            seen_red=self.seen_red,
            waivers=self.waivers,
            repins=self.repins,
        )
