"""Criteria that outlive their block. `Delivery` is the stored format under `requirements/`."""

from enum import StrEnum

from msgspec import Struct

TOUCHED = "requirement"  # the kind of finding that names one


class KeptTest(Struct, frozen=True):
    name: str  # `file::group::name`, or the runner's id where we read no source
    body: str = ""  # a digest, by which it is found again under another name


class Retirement(Struct, frozen=True):
    reason: str
    by: str = ""
    at: str = ""


class Requirement(Struct, frozen=True):
    id: str
    text: str
    tests: tuple[KeptTest, ...] = ()
    evidence: str = ""  # what proved it, where no test did
    retired: Retirement | None = None


class Delivery(Struct, frozen=True):
    """What one block promised, as it was approved."""

    block: str
    title: str
    plan: str
    approved: str  # UTC
    by: str
    requirements: tuple[Requirement, ...]
    version: int = 1


class Standing(StrEnum):
    """Worst first."""

    FAILING = "failing"
    LOST = "lost"
    UNCHECKED = "unchecked"
    PROVEN = "proven"
    RETIRED = "retired"


class Listed(Struct, frozen=True):
    """A requirement today. Field names are the keys of `requirements --json`."""

    id: str
    text: str
    block: str
    tests: tuple[str, ...]  # as they are named now
    status: Standing
    title: str  # of its block
    has_tests: bool
    note: str  # why it was retired, or what proved it where no test did

    @property
    def is_open(self) -> bool:
        """Whether it fails `requirements --check`."""
        return self.has_tests and self.status not in (Standing.PROVEN, Standing.RETIRED)
