"""What a spec's conformance report means for the verdict, given today's code."""

from collections.abc import Mapping

from msgspec.structs import replace

from keystone.evidence.citations import check_citation
from keystone.evidence.ids import IdFinder
from keystone.model.citations import Standing
from keystone.model.conformance import (
    Conformance,
    ConformanceReport,
    Disposition,
    StaleCitation,
    Unreconciled,
)
from keystone.model.plans import Plan
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import counted, listed, one_line


def cited_paths(report: ConformanceReport) -> tuple[str, ...]:
    """The files that `assess` needs."""
    return tuple(dict.fromkeys(citation.path for row in report.rows for citation in row.citations))


def assess(
    spec_path: str | None, report: ConformanceReport | None, files: Mapping[str, str | None]
) -> Conformance:
    """`files` holds the text of each cited path, or None where the file is gone."""
    if spec_path is None:
        return Conformance(not_assessed="not assessed: no spec supplied")
    if report is None:
        return Conformance(not_assessed=f"not assessed: {spec_path} has no conformance report")
    stale = tuple(
        StaleCitation(row.item, checked)
        for row in report.rows
        for citation in row.citations
        if (checked := check_citation(citation, files.get(citation.path))).standing
        != Standing.HOLDS
    )
    unsupported = (each.item for each in stale if each.checked.standing is Standing.GONE)
    return Conformance(
        report=report.path,
        audited=report.audited or counted(len(report.rows), "item"),
        unreconciled=report.unreconciled,
        stale=stale,
        unsupported=tuple(dict.fromkeys(unsupported)),
    )


def with_unaudited(conformance: Conformance, spec: Plan, report: ConformanceReport) -> Conformance:
    """A scenario with no row is an item to fix. Rows in other words can only be counted."""
    items = "\n".join(row.item for row in report.rows)
    named = IdFinder(each.id for each in spec.criteria).ids_in(items)
    missing = [
        each
        for each in spec.criteria
        if each.id not in named and each.text.casefold() not in items.casefold()
    ]
    if not named and len(report.rows) >= len(spec.criteria):
        return conformance
    left_out = (
        Unreconciled(f"{each.id} (not audited)", "Not-audited", Disposition.FIX) for each in missing
    )
    return replace(conformance, unreconciled=(*conformance.unreconciled, *left_out))


def conformance_reasons(conformance: Conformance) -> tuple[Reason, ...]:
    items = tuple(
        each.item for each in conformance.unreconciled if each.disposition is Disposition.FIX
    )
    if not items:
        return ()
    names = listed([one_line(item, 60) for item in items])
    detail = f"{conformance.report} has {counted(len(items), 'item')} to fix: {names}"
    fix = "Make the code conform and audit it again, or record `accepted-with-reason` and why."
    return (Reason(Code.CONFORMANCE_FIX, detail, fix, items),)


def conformance_findings(conformance: Conformance) -> tuple[Finding, ...]:
    return tuple(_finding(stale) for stale in conformance.stale)


def _finding(stale: StaleCitation) -> Finding:
    citation, item = stale.checked.citation, one_line(stale.item, 60)
    if stale.checked.standing is Standing.DRIFTED:
        kind = "citation_drifted"
        defect = f"{item}: the quote is now at line {stale.checked.found_at}; the row stands"
    else:
        kind = "citation_gone"
        defect = f"{item}: what was cited is gone, so the row is unsupported until audited again"
    return Finding(kind, defect, citation.where, citation)
