"""The `unreconciled` part of a conformance report: what was decided about each divergence."""

import re
from collections.abc import Iterator

from msgspec import Struct

from keystone.model.conformance import Disposition
from keystone.plans.headings import Titles
from keystone.plans.inline import labelled, plain
from keystone.plans.markdown import Block, Fence, Item, Paragraph, Table, walk, written_text
from keystone.plans.sections import Section
from keystone.plans.tables import cell, column, columns
from keystone.text.patterns import regex

UNRECONCILED = Titles(("unreconciled", "unreconciled items", "unreconciled set", "dispositions"))
ITEM = regex(r"(?:spec )?item|scenario|requirement|id$")
STATUS = regex(r"status|classification")
DISPOSITION = regex(r"disposition")
NOTE = regex(r"note|reason|comment|why|rationale")

_STATUSES = {"conformed": "Conformed", "diverged": "Diverged", "notbuilt": "Not-built"}
_STATUS = regex(r"(?i)(?<!not )\b(conformed|diverged|not[- _]?built)\b")
_ACCEPTED = regex(r"(?i)(?<!not )(?<!not `)\baccepted[- ]with[- ](?:a )?reason\b`?|^accepted$")
_FIX = regex(
    r"(?i)\bto-fix\b`?|(?:^|(?<=[`(:;,.→—–|-])) ?(?:to )?fix(?:`|(?= ?(?:$|[):;,.—–|(])| -))"
)
_NOTHING = regex(r"(?i)\W*$|\W*(?:none|nothing|empty|n/a|0|no items?)\b|`?\[ ?\]")
_BLANKET = regex(r"dispositions? (?:of|for) (?:every|all|each)\b")
_TALLY = regex(r"\d+ (?:of \d+|items?)\b|\d+\.?$")
_ITEM_END = regex(r"[:：;,]| [(—–→-]|\. ")


class Decision(Struct, frozen=True):
    item: str
    status: str
    disposition: Disposition | None
    note: str


def status_in(text: str) -> str:
    found = _STATUS.search(text)
    return _STATUSES[re.sub(r"[- _]", "", found[1].lower())] if found else ""


def disposition_in(text: str) -> tuple[Disposition | None, str]:
    """The disposition and the words after it. Where both are written, `fix` is the safe reading."""
    for disposition, pattern in ((Disposition.FIX, _FIX), (Disposition.ACCEPTED, _ACCEPTED)):
        if found := pattern.search(text):
            note = re.sub(r"(?i)^[\s:;,.)—–-]*(?:(?:reason|note): )?", "", text[found.end() :])
            is_bracketed = re.fullmatch(r"\(?[^()]*\)", note)
            return disposition, note.strip("()") if is_bracketed else note
    return None, ""


def blanket_decision(blocks: tuple[Block, ...]) -> list[Decision]:
    """`Disposition of every item: ...`, if the report says so."""
    found = (labelled(plain(b.text)) for b in walk(blocks) if isinstance(b, Item | Paragraph))
    values = (value for key, value in found if _BLANKET.match(key))
    return [Decision("", "", *disposition_in(value.partition(". ")[0])) for value in values]


def decisions_in(section: Section) -> Iterator[Decision]:
    opening = section.blocks[0] if section.blocks else None
    if isinstance(opening, Item | Paragraph) and _NOTHING.match(plain(opening.text)):
        return
    for block in section.blocks:
        if isinstance(block, Table):
            yield from _table_decisions(block)
        elif isinstance(block, Item | Paragraph) and not _NOTHING.match(plain(block.text)):
            for decision in _written_decisions(block):
                # A paragraph that decides nothing is commentary on the list.
                if decision.disposition or (
                    isinstance(block, Item) and not _TALLY.match(decision.item)
                ):
                    yield decision


def _table_decisions(table: Table) -> Iterator[Decision]:
    item, status = column(table, ITEM) or 0, column(table, STATUS)
    disposition_at, notes = column(table, DISPOSITION), columns(table, NOTE)
    for row in table.rows:
        if not _NOTHING.match(plain(row.cells[item])):
            written = cell(row, disposition_at) or " | ".join(row.cells[item + 1 :])
            disposition, note = disposition_in(plain(written))
            note = plain(" ".join([note, *(row.cells[at] for at in notes)]))
            yield Decision(plain(row.cells[item]), status_in(cell(row, status)), disposition, note)


def _written_decisions(block: Item | Paragraph) -> Iterator[Decision]:
    nested: tuple[Block, ...] = block.children if isinstance(block, Item) else ()
    lines = [
        line
        for each in walk((block,))
        if not isinstance(each, Fence)
        for line in written_text(each).split("\n")
    ]
    fields = dict(labelled(line.strip()) for line in lines)
    if "item" in fields:  # `item:`, `status:`, `disposition:` and `note:` lines
        disposition, note = disposition_in(plain(fields.get("disposition", "")))
        note = plain(fields.get("note") or fields.get("reason") or note)
        yield Decision(
            plain(fields["item"]), status_in(fields.get("status", "")), disposition, note
        )
        return
    text = "; ".join(plain(written_text(each)) for each in (block, *walk(nested)))
    # `S-002 (fix); S-005 (accepted-with-reason: ...)` on one line
    parts = re.split(r"[;,.] (?=`?[A-Z]{1,4}-?\d+\b)", text)
    is_list = all(disposition_in(part)[0] for part in parts)
    for part in parts if is_list else [text]:
        disposition, note = disposition_in(part)
        item = part[: found.start()] if (found := _ITEM_END.search(part)) else part
        yield Decision(item.strip("[ "), status_in(part), disposition, note)
