"""Specs made of scenarios: `### Scenario S-001: title`, or `### Scenario: title`."""

import re

from msgspec.structs import replace

from keystone.model.plans import Plan
from keystone.plans.criterion import make_criterion
from keystone.plans.document import Document
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.headings import CRITERIA, SCENARIOS
from keystone.plans.sections import Section, find_sections, headed
from keystone.text.patterns import regex

_WORD = r"(?:scenario|シナリオ|场景)"
_WITH_ID = regex(rf"(?i)(?:{_WORD}[ :：]*)?[\[(`]?(?P<id>S-(?:\d+[a-z]?|NNN))\b[\])`]?[ :：.—–-]*")
_WITHOUT_ID = regex(rf"(?i){_WORD}(?P<id>) ?\d* ?[:：] ?")
_CHAPTER = regex(rf"(?i)[\d. ]*({_WORD}s?)$")


def read(document: Document) -> Plan | None:
    if not (document.has_heading(_WITH_ID) or _has_only_scenarios(document)):
        return None
    criteria = [
        replace(
            make_criterion(section.title[found.end() :], heading.line, section.blocks),
            id=found["id"],
        )
        for heading, section in headed(document.blocks)
        if heading.level > 1 and (found := _opening(section))
    ]
    return markdown_plan(document, "scenario-spec", criteria)


def _has_only_scenarios(document: Document) -> bool:
    """Beside a list of criteria, scenarios without ids merely illustrate it."""
    titles = CRITERIA.plus((*SCENARIOS.titles, *document.extra_headings))
    return document.has_heading(_CHAPTER) and not find_sections(document, titles)


def _opening(section: Section) -> re.Match[str] | None:
    unnamed = _WITHOUT_ID.match(section.title) if section.owner(_CHAPTER) else None
    return _WITH_ID.match(section.title) or unnamed
