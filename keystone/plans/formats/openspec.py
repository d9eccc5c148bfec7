"""OpenSpec: each `#### Scenario:` under a `### Requirement:` is a criterion."""

from keystone.model.plans import Criterion, Plan
from keystone.plans.criterion import make_criterion
from keystone.plans.document import Document
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.sections import headed
from keystone.text.patterns import regex

_REQUIREMENT = regex(r"(?i)(?:requirement|需求|要件) ?[:：] ?")
_SCENARIO = regex(r"(?i)(?:scenario|场景|場景|シナリオ) ?[\d.]* ?[:：] ?")
_WITHDRAWN = regex(r"(?i)(removed|renamed) requirements")


def read(document: Document) -> Plan | None:
    if not (document.has_heading(_REQUIREMENT) and document.has_heading(_SCENARIO)):
        return None
    criteria: list[Criterion] = []
    for heading, requirement in headed(document.blocks):
        named = _REQUIREMENT.match(requirement.title)
        if not named:
            continue
        scenarios = [
            make_criterion(scenario.title[found.end() :], inner.line, scenario.blocks)
            for inner, scenario in headed(requirement.blocks)
            if (found := _SCENARIO.match(scenario.title))
        ]
        criteria += scenarios
        if not scenarios and not requirement.owner(_WITHDRAWN):  # it is required all the same
            title = requirement.title[named.end() :]
            criteria.append(make_criterion(title, heading.line, requirement.blocks))
    return markdown_plan(document, "openspec", criteria)
