"""Telling a template that nobody filled in from a plan."""

import re

from keystone.model.plans import Plan
from keystone.plans.inline import without_code
from keystone.text.patterns import regex

PLACEHOLDER = regex(r"\{\{[^{}]*\}\}|(?<!\w)\[[^\[\]]+\]|\{[^{}]+\}|<[^<>]+>|【[^【】]+】")
_SCAFFOLD = regex(
    r"(?i)\b(?:given|when|then|and|if|while|where|the|a|system|shall|must|should|users?|be|able|to"
    r"|scenario|acceptance|criterion|criteria|first|second|third|tbd|todo|x+|\d+)\b|[\W_]"
)
_PROMPT = regex(r"(?i)criteri|tbd|todo|\.\.\.|…|^$|\bthen:?$")
_SHOUTED_STEP = regex(r"\b(?:[Gg]iven|[Ww]hen|[Tt]hen) [A-Z_]{4,}\b")


def is_unfilled(plan: Plan) -> bool:
    """Every criterion is a blank to fill in; or the title is, and half of them hold one."""
    texts = [criterion.text for criterion in plan.criteria]
    if texts and all(map(_is_blank, texts)):
        return True
    holding = sum(bool(PLACEHOLDER.search(without_code(text))) for text in texts)
    title = re.split("[:：]", plan.title)[-1]
    has_blank_title = bool(PLACEHOLDER.search(title)) and _is_blank(title)
    return has_blank_title and 2 * holding >= len(texts)


def _is_blank(text: str) -> bool:
    rest = _SHOUTED_STEP.sub(" ", PLACEHOLDER.sub(" ", text))
    if rest == text and not _PROMPT.search(text):
        return False
    return not _SCAFFOLD.sub("", rest)
