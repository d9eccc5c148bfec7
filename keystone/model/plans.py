"""Plans, their criteria, and the contract that links criteria to evidence."""

from dataclasses import dataclass
from enum import StrEnum

from keystone.model.citations import Citation


class LinkKind(StrEnum):
    TEST = "test"
    RUN = "run"
    CITE = "cite"


@dataclass(frozen=True)
class Link:
    kind: LinkKind
    target: str  # a test's name or id, a command, or the citation as written
    citation: Citation | None = None


@dataclass(frozen=True)
class Criterion:
    """`text` is one line, without its id, checkbox, tags or emphasis, so it survives a re-save."""

    id: str
    text: str
    line: int = 0
    keep: bool = False
    manual: bool = False
    minor: bool = False
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Plan:
    path: str
    format: str
    criteria: tuple[Criterion, ...]
    title: str = ""
    status: str | None = None  # lower case, as the document gives it
    unfilled: bool = False  # a template that nobody filled in; it has no criteria
    sections: tuple[str, ...] = ()  # where the criteria were read
    unread: tuple[str, ...] = ()  # sections that may hold criteria, and were not read
    tasks: tuple[str, ...] = ()  # the ids to choose from, in a file of many tasks


@dataclass(frozen=True)
class ContractRow:
    criterion: str
    link: Link


@dataclass(frozen=True)
class Waiver:
    test: str
    reason: str
    by: str = ""


@dataclass(frozen=True)
class Contract:
    rows: tuple[ContractRow, ...] = ()
    scenarios: tuple[Criterion, ...] = ()  # each is checked as a criterion of its own
    waivers: tuple[Waiver, ...] = ()
    exception: str | None = None  # the reason for a controlled exception
