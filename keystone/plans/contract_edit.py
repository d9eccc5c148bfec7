"""Editing a contract's text, keeping all else that its authors wrote."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Contract, ContractRow, Waiver
from keystone.plans.contract import VERSION, Layout, lay_out, parse_contract
from keystone.plans.contract_tables import escaped, link_cell, link_columns, rows_in, waiver_columns
from keystone.plans.dialect import normalise
from keystone.plans.inline import as_code
from keystone.plans.markdown import Table, last_line
from keystone.text.clean import printable
from keystone.text.patterns import regex

_NAME = "test_contract.md"
EMPTY = f"# Test contract\n\n<!-- keystone-contract: {VERSION} -->\n"
_LINKS = "## Links\n\n| Criterion | Evidence |\n|---|---|\n"
_WAIVERS = "## Waivers\n\n| Test | Reason | By |\n|---|---|---|\n"
_EXCEPTION = "## Controlled exception\n\n"
_EMPTY_EXCEPTION = regex(
    r"(?m)^## Controlled exception\n+(?=## |\Z)|\n## Controlled exception\n*\Z"
)


def add_row(text: str, row: ContractRow) -> str:
    text = _started(text)
    link = replace(row.link, target=_one_line(row.link.target))
    drafts = [
        _with_row(text, table, {at.criterion: row.criterion, at.evidence[0]: link_cell(link)})
        for table in lay_out(text, _NAME).link_tables[-1:]
        if (at := link_columns(table)) and at.evidence
    ]
    drafts.append(_appended(text, _LINKS + _row_line([row.criterion, link_cell(link)])))
    wanted = (row.criterion, link.kind, link.target)
    return _first_that_says(
        [text, *drafts],
        lambda read: wanted in {(r.criterion, r.link.kind, r.link.target) for r in read.rows},
    )


def add_waiver(text: str, waiver: Waiver) -> str:
    text = _started(text)
    waiver = Waiver(_one_line(waiver.test), _folded(waiver.reason), _folded(waiver.by))
    if not waiver.reason:
        raise KeystoneError("A waiver needs a reason.", "Say why with --reason.")
    test, reason, by = as_code(waiver.test), escaped(waiver.reason), escaped(waiver.by)
    drafts = [
        _with_row(text, table, {at.test: test, at.reason: reason, at.by: by})
        for table in lay_out(text, _NAME).waiver_tables[-1:]
        if (at := waiver_columns(table)).by is not None
    ]
    drafts.append(_appended(text, _WAIVERS + _row_line([test, reason, by])))
    return _first_that_says([text, *drafts], lambda read: waiver in read.waivers)


def set_exception(text: str, reason: str | None) -> str:
    """Record why this block goes without tests first, or with None that it does not."""
    reason = _folded(reason or "") or None
    if parse_contract(text, _NAME).exception == reason:
        return text
    text = normalise(text)
    text = _without(text, {line for _, at in lay_out(text, _NAME).exceptions for line in at})
    text = _EMPTY_EXCEPTION.sub("", text)
    if reason is None:
        return text
    draft = _appended(_started(text), f"{_EXCEPTION}Reason: {escaped(reason)}")
    return _first_that_says([draft], lambda read: read.exception == reason)


def remove(text: str, entries: Contract) -> str:
    """Drop these rows, scenarios and waivers, and the exception if it is this one."""
    if entries.exception and parse_contract(text, _NAME).exception == _folded(entries.exception):
        text = set_exception(text, None)
    text = normalise(text)
    layout = lay_out(text, _NAME)
    rows, waivers = set(entries.rows), set(entries.waivers)
    scenarios = {(scenario.id, scenario.text) for scenario in entries.scenarios}
    dropped = {
        *(line for row, at in layout.rows if row in rows for line in at),
        *(line for waiver, at in layout.waivers if waiver in waivers for line in at),
        *(line for s, at in layout.scenarios if (s.id, s.text) in scenarios for line in at),
    }
    text, trimmed = _trim_shared_rows(text, layout, rows)
    text = _without(text, dropped - trimmed)
    # What shared its lines with something dropped, and could not stay there, is written again.
    for row, at in layout.rows:
        if row not in rows and at[0] in dropped - trimmed:
            text = add_row(text, row)
    return text


def _trim_shared_rows(
    text: str, layout: Layout, unwanted: set[ContractRow]
) -> tuple[str, set[int]]:
    """Take tests out of cells that hold others too. Also gives the lines that were rewritten."""
    lines, trimmed = text.split("\n"), set()
    for table in layout.link_tables:
        at = link_columns(table)
        if at is None or len(at.evidence) != 1:
            continue
        for row in table.rows:
            found = rows_in(row, at)
            kept = [link_cell(each.link) for each in found if each not in unwanted]
            if 0 < len(kept) < len(found) and len({each.criterion for each in found}) == 1:
                cells = list(row.cells)
                cells[at.evidence[0]] = ", ".join(sorted(kept, key=lambda cell: cell[0] != "`"))
                lines[row.line - 1] = _row_line(cells)
                trimmed.add(row.line)
    return "\n".join(lines), trimmed


def _first_that_says(drafts: list[str], holds: Callable[[Contract], bool]) -> str:
    """Each edit is read back, so that none is lost in an open fence or an odd table."""
    for draft in drafts:
        if holds(parse_contract(draft, _NAME)):
            return draft
    cause = f"The new entry would not be read back from {_NAME}."
    raise KeystoneError(cause, "Close any code fence left open there, and check the entry's names.")


def _started(text: str) -> str:
    return normalise(text) if text.strip() else EMPTY


def _one_line(name: str) -> str:
    """Spaces are kept as they are: they matter in a test's name and in a command."""
    return printable(re.sub(r"\r\n?|\n", " ", name))


def _folded(text: str) -> str:
    return " ".join(printable(" ".join(text.split())).split())


def _row_line(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _with_row(text: str, table: Table, cells: Mapping[int | None, str]) -> str:
    lines = text.split("\n")
    lines.insert(
        last_line(table), _row_line([cells.get(at, "") for at in range(len(table.header))])
    )
    return "\n".join(lines).removesuffix("\n") + "\n"


def _appended(text: str, section: str) -> str:
    return text.rstrip("\n") + f"\n\n{section}\n"


def _without(text: str, dropped: set[int]) -> str:
    return "\n".join(line for at, line in enumerate(text.split("\n"), 1) if at not in dropped)
