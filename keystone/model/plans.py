"""Plans, their criteria, and the contract that links criteria to evidence."""

from enum import StrEnum

from msgspec import Struct

from keystone.model.citations import Citation


class LinkKind(StrEnum):
    TEST = "test"
    RUN = "run"
    CITE = "cite"


class Link(Struct, frozen=True):
    kind: LinkKind
    target: str  # a test's name or id, a command, or the citation as written
    citation: Citation | None = None


class Criterion(Struct, frozen=True):
    """`text` is one line, without its id, checkbox, tags or emphasis, so it survives a re-save."""

    id: str
    text: str
    line: int = 0
    keep: bool = False
    manual: bool = False
    minor: bool = False
    links: tuple[Link, ...] = ()
    later: bool = False  # it is shown, and not required yet


class Plan(Struct, frozen=True):
    path: str
    format: str
    criteria: tuple[Criterion, ...]
    title: str = ""
    status: str | None = None  # lower case, as the document gives it
    unfilled: bool = False  # a template that nobody filled in; it has no criteria
    sections: tuple[str, ...] = ()  # where the criteria were read
    unread: tuple[str, ...] = ()  # sections that may hold criteria, and were not read
    tasks: tuple[str, ...] = ()  # the ids to choose from, in a file of many tasks


class ContractRow(Struct, frozen=True):
    criterion: str
    link: Link


class Waiver(Struct, frozen=True):
    test: str
    reason: str
    by: str = ""


class Contract(Struct, frozen=True):
    rows: tuple[ContractRow, ...] = ()
    scenarios: tuple[Criterion, ...] = ()  # each is checked as a criterion of its own
    waivers: tuple[Waiver, ...] = ()
    exception: str | None = None  # the reason for a controlled exception
