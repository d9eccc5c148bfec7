"""spec-kit: the acceptance scenarios of each user story, as `US1.1`."""

from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.entries import entries_of, has_lettered_ids, numbered
from keystone.plans.formats.lists import listed, markdown_plan
from keystone.plans.headings import ACCEPTANCE, SCENARIOS, Titles
from keystone.plans.ids import distinct
from keystone.plans.sections import find_sections
from keystone.text.patterns import regex

_SIGN = regex(
    r"(?i)feature specification|user scenarios (?:&|and) testing|user story \d+.*\(priority"
)
_STORY = regex(
    r"(?i)\W*(?:user story|story|US|ユーザーストーリー|用户故事|使用者故事)"
    r"[ -]?(\d+[a-z]?(?:\.\d+)?)"
)
_REQUIREMENTS = Titles(("functional requirements", "success criteria"))


def read(document: Document) -> Plan | None:
    has_stories = document.has_heading(_STORY) and find_sections(document, SCENARIOS)
    if not (has_stories or document.has_heading(_SIGN)):
        return None
    sections = find_sections(document, SCENARIOS.plus(document.extra_headings))
    sections = sections or find_sections(document, ACCEPTANCE)
    stories = distinct([section.owner(_STORY) for section in sections])
    lists = [entries_of(section) for section in sections]
    if has_lettered_ids(lists):
        criteria = listed(sections)
    else:
        criteria = [
            criterion
            for story, entries in zip(stories, lists, strict=True)
            for criterion in numbered(entries, f"US{story}.")
        ]
    return markdown_plan(
        document, "spec-kit", criteria or listed(find_sections(document, _REQUIREMENTS))
    )
