"""Backlog.md tasks: `#1` under Acceptance Criteria, and `#1` again under Definition of Done."""

from msgspec.structs import replace

from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document
from keystone.plans.entries import entries_of, numbered
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.headings import ACCEPTANCE, DONE, Titles
from keystone.plans.sections import find_sections
from keystone.text.patterns import regex

_MARKER = regex(r"(?m)^<!-- (?:AC|DOD):BEGIN -->")


def read(document: Document) -> Plan | None:
    if not ({"id", "created_date"} <= document.fields.keys() or _MARKER.search(document.text)):
        return None

    def under(titles: Titles) -> list[Criterion]:
        return numbered([e for s in find_sections(document, titles) for e in entries_of(s)], "#")

    accepted = under(ACCEPTANCE.plus(document.extra_headings))
    lines = {criterion.line for criterion in accepted}
    done = [replace(c, id=c.id.replace("#", "DoD")) for c in under(DONE) if c.line not in lines]
    return markdown_plan(document, "backlog.md", [*accepted, *done])
