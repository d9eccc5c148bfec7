"""Kiro's requirements.md, whose criteria are cited as requirement.item: `2.3`."""

from msgspec.structs import replace

from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document
from keystone.plans.entries import entries_of, numbered
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.headings import ACCEPTANCE
from keystone.plans.sections import find_sections
from keystone.text.patterns import regex

_WORD = r"requirement|req|要件|要求|需求|요구사항|requisito|exigence|anforderung|требование"
_REQUIREMENT = regex(rf"(?i)[\W\d]{{0,9}}(?:{_WORD})[ #-]*(\d+(?:\.\d+)*[a-z]?)(?![a-z\d])")
_NUMBERED = regex(r"(?i)(?:[a-z]{1,4}-?)?(\d+(?:\.\d+)*)\b")


def read(document: Document) -> Plan | None:
    path, title = document.path.lower(), document.title.lower()
    is_named = path.endswith("requirements.md") or title.startswith("requirements")
    if not (is_named or document.has_heading(_REQUIREMENT)):
        return None
    sections = find_sections(document, ACCEPTANCE.plus(document.extra_headings))
    owners = [section.owner(_REQUIREMENT) for section in sections]
    if not any(owners):
        owners = [replace(s, title="", parents=s.parents[-1:]).owner(_NUMBERED) for s in sections]
    if not any(owners) and len(sections) < 2:
        return None
    if not any(owners):
        owners = [str(number) for number in range(1, len(sections) + 1)]
    criteria: list[Criterion] = []
    taken: set[str] = set()
    for owner, section in zip(owners, sections, strict=True):
        entries = entries_of(section)
        found = numbered(entries, f"{owner}.") if owner else [entry.criterion for entry in entries]
        # An id that an earlier requirement used is numbering that starts again, not a repeat.
        criteria += [replace(c, id="") if c.id in taken else c for c in found]
        taken.update(criterion.id for criterion in found)
    return markdown_plan(document, "kiro", criteria)
