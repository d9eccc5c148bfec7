"""Reading `<spec>.conformance.md`: a matrix of audited items, and what is left unreconciled."""

import re
from collections.abc import Iterator
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.conformance import AuditRow, ConformanceReport, Disposition, Unreconciled
from keystone.plans.citations import find_citations
from keystone.plans.dialect import normalise
from keystone.plans.dispositions import (
    DISPOSITION,
    ITEM,
    NOTE,
    STATUS,
    UNRECONCILED,
    Decision,
    blanket_decision,
    decisions_in,
    disposition_in,
    status_in,
)
from keystone.plans.document import Document
from keystone.plans.inline import labelled, plain
from keystone.plans.markdown import Fence, Item, Paragraph, Table, walk, written_text
from keystone.plans.sections import find_sections
from keystone.plans.tables import cell, column, columns
from keystone.text.clean import printable
from keystone.text.files import read_text
from keystone.text.patterns import regex

_EVIDENCE = regex(r"evidence")
_ID = regex(r"\b[A-Z]{1,4}-?\d+(?:\.\d+)*\b")
_NOT_APPLICABLE = regex(r"(?i)n/a\b|not applicable")


def read_conformance(root: Path, spec_path: str) -> ConformanceReport | None:
    """The report that lies beside the spec, if there is one."""
    stem = spec_path.removesuffix(Path(spec_path).suffix)
    for path in (f"{stem}.conformance.md", f"{spec_path}.conformance.md"):
        if (root / path).exists():
            return parse_conformance(read_text(root / path, path), path)
    return None


def parse_conformance(text: str, path: str) -> ConformanceReport:
    document = Document(printable(normalise(text)), path)
    sections = find_sections(document, UNRECONCILED)
    listed = [decision for section in sections for decision in decisions_in(section)]
    listed += _fenced_decisions(document)
    in_sections = {block.line for section in sections for block in section.blocks}
    tables = [
        b for b in walk(document.blocks) if isinstance(b, Table) and b.line not in in_sections
    ]
    matrix = [entry for table in tables for entry in _matrix(table)]
    if not matrix and not listed:
        cause = f"{path} has no table with Item and Status columns."
        raise KeystoneError(cause, "List each audited item as Conformed, Diverged or Not-built.")
    open_rows = [decision for row, decision in matrix if row.status != "Conformed"]
    rows = tuple(row for row, _ in matrix)
    unreconciled = _reconcile(open_rows, listed, blanket_decision(document.blocks))
    return ConformanceReport(path, rows, _audited(document), tuple(unreconciled))


def _fenced_decisions(document: Document) -> Iterator[Decision]:
    """Some reports give the coverage proof as YAML, whose lists read as Markdown's do."""
    for block in document.blocks:
        if isinstance(block, Fence) and block.language in ("yaml", "yml"):
            for section in find_sections(Document(block.text, document.path), UNRECONCILED):
                yield from decisions_in(section)


def _matrix(table: Table) -> Iterator[tuple[AuditRow, Decision]]:
    """Each row, with whatever the row itself says was decided."""
    status_at = column(table, STATUS)
    if status_at is None:
        return
    item_at, evidence_at = column(table, ITEM), column(table, _EVIDENCE)
    is_matrix = item_at is not None and evidence_at is not None
    if not is_matrix and not any(status_in(row.cells[status_at]) for row in table.rows):
        return
    notes = columns(table, NOTE)
    for row in table.rows:
        item, written = plain(row.cells[item_at or 0]), plain(row.cells[status_at])
        if _NOT_APPLICABLE.match(written) or not any(row.cells[1:]):
            continue
        status = _status(written)
        said = [plain(row.cells[at]) for at in (*columns(table, DISPOSITION), status_at, *notes)]
        said.append(plain(cell(row, evidence_at)))
        disposition, note = next(filter(lambda d: d[0], map(disposition_in, said)), (None, ""))
        others = (plain(row.cells[at]) for at in notes)
        note = note or next((each for each in others if each and not disposition_in(each)[0]), "")
        audited = AuditRow(item, status, row.line, find_citations(cell(row, evidence_at)))
        yield audited, Decision(item, status, disposition, note)


def _status(written: str) -> str:
    """`Partly conformed` is not Conformed: any other status needs a disposition too."""
    status = status_in(written)
    if status == "Conformed" and not re.match(r"(?i)\W*conformed", written):
        return written
    return status or written or "Not classified"


def _audited(document: Document) -> str:
    """The last `audited` entry: one near the top gives the audit's date."""
    audited = ""
    for block in walk(document.blocks):
        if (
            isinstance(block, Item | Paragraph)
            and (found := labelled(plain(block.text)))[0] == "audited"
        ):
            nested = walk(block.children) if isinstance(block, Item) else ()
            audited = "; ".join(filter(None, [found[1], *(plain(written_text(b)) for b in nested)]))
    return audited


def _reconcile(
    rows: list[Decision], listed: list[Decision], blanket: list[Decision]
) -> Iterator[Unreconciled]:
    """Every open row and every listed item, once."""
    by_name: dict[str, list[Decision]] = {}
    for decision in listed:
        for name in {_name(decision.item), *_ID.findall(decision.item)}:
            by_name.setdefault(name, []).append(decision)
    used: set[Decision] = set()
    for row in rows:
        id = _ID.match(row.item.lstrip("`").removeprefix("Scenario "))
        about = by_name.get(_name(row.item)) or by_name.get(id[0] if id else "", [])
        used.update(about)
        yield _settled(row, [*about, row, *blanket])
    yield from (_settled(each, [each, *blanket]) for each in listed if each not in used)


def _name(item: str) -> str:
    return " ".join(re.findall(r"\w+", item.casefold())) or item


def _settled(subject: Decision, decisions: list[Decision]) -> Unreconciled:
    """Only an acceptance that gives its reason, and that nothing contradicts, lets a run pass."""
    dispositions = {decision.disposition for decision in decisions} - {None}
    note = next((decision.note for decision in decisions if decision.note), "")
    if dispositions == {Disposition.ACCEPTED} and note:
        return Unreconciled(subject.item, subject.status or "Diverged", Disposition.ACCEPTED, note)
    if Disposition.FIX not in dispositions:
        note = (
            "accepted, but no reason is recorded" if dispositions else "no disposition is recorded"
        )
    return Unreconciled(subject.item, subject.status or "Diverged", Disposition.FIX, note)
