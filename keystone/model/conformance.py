"""A spec's conformance report, as written and as assessed against today's code."""

from enum import StrEnum

from msgspec import Struct

from keystone.model.citations import CheckedCitation, Citation


class Disposition(StrEnum):
    FIX = "fix"
    ACCEPTED = "accepted-with-reason"


class AuditRow(Struct, frozen=True):
    item: str
    status: str  # Conformed, Diverged or Not-built
    line: int = 0
    citations: tuple[Citation, ...] = ()


class Unreconciled(Struct, frozen=True):
    item: str
    status: str
    disposition: Disposition
    note: str = ""


class ConformanceReport(Struct, frozen=True):
    path: str
    rows: tuple[AuditRow, ...]
    audited: str = ""
    unreconciled: tuple[Unreconciled, ...] = ()


class StaleCitation(Struct, frozen=True):
    item: str
    checked: CheckedCitation


class Conformance(Struct, frozen=True):
    not_assessed: str = ""  # why, in full: `not assessed: no spec supplied`
    report: str = ""
    audited: str = ""
    unreconciled: tuple[Unreconciled, ...] = ()
    stale: tuple[StaleCitation, ...] = ()
    unsupported: tuple[str, ...] = ()  # items that rest on a citation that is gone
