"""The tables of a contract: which column holds what, and what each row says."""

import re

from msgspec import Struct

from keystone.model.plans import ContractRow, Link, LinkKind, Waiver
from keystone.plans.ids import split_id
from keystone.plans.inline import as_code, code_spans, plain
from keystone.plans.markdown import Row, Table
from keystone.plans.tables import ID, RUN, TEST, cell, cell_links, column, columns
from keystone.text.patterns import regex

_CRITERION = regex(r".*criteri|acs?\b|requirement|基準|条件|标准")
_EVIDENCE = regex(r"evidence|link|proof|(?:verified|covered|proven) by|証拠|证据")
_COMMAND = regex(r"command$")
_REASON = regex(r"reason|why|理由|原因")
_BY = regex(r"(?:waived |approved )?by$|who$")


class LinkColumns(Struct, frozen=True):
    criterion: int
    evidence: tuple[int, ...]
    commands: tuple[int, ...] = ()


class WaiverColumns(Struct, frozen=True):
    test: int
    reason: int
    by: int | None


def link_columns(table: Table) -> LinkColumns | None:
    """By the header where it says; else by where the ids and the code are."""
    every = range(len(table.header))
    with_ids = [at for at in every if any(_is_lettered_id(row.cells[at]) for row in table.rows)]
    commands = (*columns(table, RUN), *columns(table, _COMMAND))
    evidence = tuple(columns(table, TEST) or columns(table, _EVIDENCE))
    named = [at for at in (*columns(table, _CRITERION), *columns(table, ID)) if at not in evidence]
    numbered = [at for at in named if table.rows and all(ids_in(r.cells[at]) for r in table.rows)]
    # Whether a bare `#` numbers the criteria or only the rows cannot be told.
    titled = [at for at in named if plain(table.header[at]) != "#"]
    candidates = [  # the surest first
        *(at for at in named if at in with_ids),
        *(at for at in with_ids if at not in evidence),
        *((numbered or named) if column(table, _CRITERION) is not None else ()),
        *(at for at in titled if at in numbered or not table.rows),
        *(at for at in every[:1] if not any(table.header)),
    ]
    if not candidates:
        return None
    if not evidence and not commands:
        with_code = (at for at in every if any(_is_code(row.cells[at]) for row in table.rows))
        evidence = tuple(at for at in with_code if at != candidates[0])[-1:]
    return LinkColumns(candidates[0], evidence, commands) if evidence or commands else None


def rows_in(row: Row, at: LinkColumns) -> tuple[ContractRow, ...]:
    """A criterion that is not an id is kept as written, for the verdict to report as unknown."""
    written = row.cells[at.criterion]
    links = [link for each in at.evidence for link in cell_links(row.cells[each])]
    if not links:  # beside a test, a command only says how to run that test
        spans = (span for each in at.commands for span in code_spans(row.cells[each]))
        links = [Link(LinkKind.RUN, span) for span in spans]
    ids = ids_in(written) or filter(None, [plain(written).strip("`-–— ")])
    return tuple(ContractRow(id, link) for id in ids for link in links)


def ids_in(text: str) -> list[str]:
    """`C1`, `C1, C2`, or `C1: what it says`."""
    words = plain(text).replace("`", "")
    parts = [part for part in re.split(r" ?[,、，/&] ?| and ", words) if part]
    if all(re.fullmatch(r"(?:(?i:AC|Scenario) )?[\w#.-]*\d[a-z]?", part) for part in parts):
        return [re.sub(r"(?i)^(AC) ", r"\1", part) for part in parts]
    leading = split_id(words)[0]
    return [leading] if leading else []


def link_cell(link: Link) -> str:
    if link.kind is LinkKind.CITE:
        return f"cite: {link.target}"
    return as_code(link.target) if link.kind is LinkKind.TEST else f"run: {as_code(link.target)}"


def is_link_table(table: Table) -> bool:
    """Links typed at the end of a file land under its last heading. They waive nothing."""
    at = link_columns(table)
    if at is None or column(table, _REASON) is not None:
        return False
    return any(table.header) or not any(code_spans(row.cells[at.criterion]) for row in table.rows)


def waiver_columns(table: Table) -> WaiverColumns:
    test, reason = column(table, TEST), column(table, _REASON)
    by = column(table, _BY) if any(table.header) or len(table.header) < 3 else 2
    return WaiverColumns(test or 0, min(1, len(table.header) - 1) if reason is None else reason, by)


def waiver_in(row: Row, at: WaiverColumns) -> Waiver:
    test = next(iter(code_spans(row.cells[at.test])), row.cells[at.test])
    reason = row.cells[at.reason] if at.reason != at.test else ""
    return Waiver(test, unescaped(reason), unescaped(cell(row, at.by)))


def escaped(text: str) -> str:
    """Free text that opens no HTML tag or comment when it is shown."""
    return re.sub(r"([\\<])", r"\\\1", text)


def unescaped(text: str) -> str:
    return re.sub(r"\\([\\<])", r"\1", " ".join(text.split()))


def _is_lettered_id(text: str) -> bool:
    return bool((id := split_id(plain(text).partition(",")[0] + ":")[0]) and not id[0].isdigit())


def _is_code(text: str) -> bool:
    return bool(re.match(r"(?i)(?:(?:test|run|cite): ?)?`|test_\w+$", text))
