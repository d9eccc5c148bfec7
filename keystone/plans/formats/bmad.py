"""BMAD stories, whose criteria are cited by their number, and epics that hold several stories."""

from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.entries import entries_of, has_lettered_ids, numbered
from keystone.plans.formats.lists import listed, markdown_plan
from keystone.plans.headings import ACCEPTANCE, CRITERIA
from keystone.plans.ids import distinct
from keystone.plans.sections import find_sections
from keystone.text.patterns import regex

_STORY = regex(r"(?i)story (\d+[a-z]?[.-]\d+(?:\.\d+)?[a-z]?)\b")
_RECORD = regex(r"(?i)dev agent record")


def read(document: Document) -> Plan | None:
    if not (document.has_heading(_STORY) or document.has_heading(_RECORD)):
        return None
    titles = ACCEPTANCE if find_sections(document, ACCEPTANCE) else CRITERIA
    sections = find_sections(document, titles.plus(document.extra_headings))
    # Checklists deeper in a story repeat its criteria.
    depth = min((len(section.parents) for section in sections), default=0)
    if len({section.owner(_STORY) for section in sections}) == 1:
        sections = [section for section in sections if len(section.parents) == depth]
    stories = [section.owner(_STORY) for section in sections]
    lists = [entries_of(section) for section in sections]
    if has_lettered_ids(lists):
        criteria = listed(sections)
    elif len(set(stories)) > 1:
        criteria = [
            criterion
            for story, entries in zip(distinct(stories), lists, strict=True)
            for criterion in numbered(entries, f"{story}.")
        ]
    else:
        criteria = numbered([entry for entries in lists for entry in entries])
    return markdown_plan(document, "bmad", criteria)
