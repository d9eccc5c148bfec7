"""A receipt as a short piece of Markdown, for a pull request or a CI job's summary."""

from collections.abc import Sequence

from keystone.model.receipt import Met, Receipt
from keystone.reports import outline
from keystone.reports.markup import bullets, escape, table
from keystone.text.clean import one_line

LONGEST_ENTRY = 300  # characters
# A list is cut short at this many bytes, so that the whole fits in a GitHub comment (65,536).
CRITERIA_BYTES = 24_000
LIST_BYTES = 4_000


def pull_request_markdown(receipt: Receipt) -> str:
    parts = [
        [f"## {escape(one_line(outline.headline(receipt), LONGEST_ENTRY))}"],
        *([escape(one_line(line, LONGEST_ENTRY))] for line in outline.overview(receipt)),
        _criteria(receipt),
    ]
    for heading, entries in outline.sections(receipt).items():
        lines = bullets(one_line(entry, LONGEST_ENTRY) for entry in entries)
        parts += [[f"### {heading}"], _cut_short(lines, LIST_BYTES)]
    facts = (f"{name} {one_line(value, 64)}" for name, value in outline.provenance(receipt).items())
    parts.append([f"<sub>{escape(' · '.join(facts))}</sub>"])
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _criteria(receipt: Receipt) -> list[str]:
    """The unmet come first, so that they are never the ones left out."""
    rows = [
        [one_line(cell, LONGEST_ENTRY) for cell in outline.criterion_row(criterion)]
        for criterion in sorted(receipt.criteria, key=lambda c: c.result is Met.PASS)
    ]
    return _cut_short(table(outline.CRITERIA_HEADER, rows), CRITERIA_BYTES) if rows else []


def _cut_short(lines: Sequence[str], room: int) -> list[str]:
    for kept, line in enumerate(lines):
        room -= len(line.encode()) + 1
        if room < 0:
            return [*lines[:kept], "", f"… and {len(lines) - kept} more."]
    return list(lines)
