"""Specs whose scenarios have stable ids: `### Scenario S-001: title`."""

import re
from dataclasses import replace

from keystone.model.plans import Plan
from keystone.plans.criterion import make_criterion
from keystone.plans.document import Document
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.sections import headed

_SCENARIO = re.compile(
    r"(?i)(?:(?:scenario|シナリオ|场景)[ :：]*)?[\[(`]?(S-(?:\d+[a-z]?|NNN))\b[\])`]?[ :：.—–-]*"
)


def read(document: Document) -> Plan | None:
    if not document.has_heading(_SCENARIO):
        return None
    criteria = [
        replace(
            make_criterion(section.title[found.end() :], heading.line, section.blocks), id=found[1]
        )
        for heading, section in headed(document.blocks)
        if heading.level > 1 and (found := _SCENARIO.match(section.title))
    ]
    return markdown_plan(document, "scenario-spec", criteria)
