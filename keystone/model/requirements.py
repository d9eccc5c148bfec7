"""Criteria that outlive their block. `Delivery` is the stored format under `requirements/`."""

from dataclasses import dataclass
from enum import StrEnum

TOUCHED = "requirement"  # the kind of finding that names one


@dataclass(frozen=True)
class KeptTest:
    name: str  # `file::group::name`, or the runner's id where we read no source
    body: str = ""  # a digest, by which it is found again under another name


@dataclass(frozen=True)
class Retirement:
    reason: str
    by: str = ""
    at: str = ""


@dataclass(frozen=True)
class Requirement:
    id: str
    text: str
    tests: tuple[KeptTest, ...] = ()
    evidence: str = ""  # what proved it, where no test did
    retired: Retirement | None = None


@dataclass(frozen=True)
class Delivery:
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


@dataclass(frozen=True)
class Listed:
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
