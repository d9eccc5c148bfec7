"""A spec's conformance report, as written and as assessed against today's code."""

from dataclasses import dataclass
from enum import StrEnum

from keystone.model.citations import CheckedCitation, Citation


class Disposition(StrEnum):
    FIX = "fix"
    ACCEPTED = "accepted-with-reason"


@dataclass(frozen=True)
class AuditRow:
    item: str
    status: str  # Conformed, Diverged or Not-built
    line: int = 0
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Unreconciled:
    item: str
    status: str
    disposition: Disposition
    note: str = ""


@dataclass(frozen=True)
class ConformanceReport:
    path: str
    rows: tuple[AuditRow, ...]
    audited: str = ""
    unreconciled: tuple[Unreconciled, ...] = ()


@dataclass(frozen=True)
class StaleCitation:
    item: str
    checked: CheckedCitation


@dataclass(frozen=True)
class Conformance:
    not_assessed: str = ""  # why, in full: `not assessed: no spec supplied`
    report: str = ""
    audited: str = ""
    unreconciled: tuple[Unreconciled, ...] = ()
    stale: tuple[StaleCitation, ...] = ()
    unsupported: tuple[str, ...] = ()  # items that rest on a citation that is gone
