"""Our own format, and any list or table under a heading such as "Acceptance criteria"."""

from msgspec.structs import replace

from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document
from keystone.plans.entries import entries_of
from keystone.plans.headings import CRITERIA, EXEC_PLAN, LOOSER, VERIFICATION, Titles
from keystone.plans.ids import distinct
from keystone.plans.markdown import Item, Table
from keystone.plans.prose import paragraphs
from keystone.plans.sections import Section, find_sections
from keystone.plans.tables import is_self_awarded
from keystone.text.patterns import regex

_OWNER = regex(
    r"(?i)\W*(?:(?:user story|story|task|phase|requirement) )?([a-z]{0,4}-?\d+(?:\.\d+)*)\b"
)
_OURS = regex(r"(?i)C\d+")


def read(document: Document) -> Plan:
    criteria = listed(find_sections(document, CRITERIA.plus(document.extra_headings)))
    criteria = (
        criteria
        or listed_or_prose(find_sections(document, EXEC_PLAN))
        or listed(find_sections(document, LOOSER))
        or listed_or_prose(_chapters(document, VERIFICATION))
    )
    return Plan(document.path, "markdown", tuple(criteria), document.title, document.status)


def markdown_plan(document: Document, format: str, criteria: list[Criterion]) -> Plan | None:
    """Another format's plan, with any list of our own that was added to it.

    None without criteria, so that a document which only resembles that format is read on.
    """
    if not criteria:
        return None
    lines = {criterion.line for criterion in criteria}
    ours = listed(find_sections(document, Titles(("done criteria", *document.extra_headings))))
    added = (criterion for criterion in ours if criterion.line not in lines)
    return Plan(document.path, format, (*criteria, *added), document.title, document.status)


def listed(sections: list[Section]) -> list[Criterion]:
    """The sections' criteria. Ids that start again in each list get that list's name in front."""
    stated = [section for section in sections if not _is_scorecard(section)]
    lists: dict[tuple[int, int], list[Criterion]] = {}
    owners = {}
    for at, section in enumerate(stated or sections):
        for entry in entries_of(section):
            lists.setdefault((at, entry.group), []).append(entry.criterion)
        owners[at] = section.owner(_OWNER)
    ids = [
        id for each in lists.values() for id in {c.id.casefold() for c in each} if _may_restart(id)
    ]
    restarts = len(set(ids)) < len(ids)
    criteria = [
        replace(criterion, id=f"{name}.{criterion.id}")
        if restarts and _may_restart(criterion.id)
        else criterion
        for name, each in zip(
            distinct([owners[at] for at, _ in lists]), lists.values(), strict=True
        )
        for criterion in each
    ]
    return sorted(criteria, key=lambda criterion: criterion.line)


def listed_or_prose(sections: list[Section]) -> list[Criterion]:
    return listed(sections) or [each for section in sections for each in paragraphs(section)]


def _chapters(document: Document, titles: Titles) -> list[Section]:
    """Under headings alone: a label of the same words belongs to one step."""
    return [each for each in find_sections(document, titles) if each.title in document.headings]


def _may_restart(id: str) -> bool:
    """Our own ids name one criterion in the whole plan, so a repeat is a mistake to report."""
    return bool(id) and not _OURS.fullmatch(id)


def _is_scorecard(section: Section) -> bool:
    content = [block for block in section.blocks if isinstance(block, Item | Table)]
    return bool(content) and all(isinstance(b, Table) and is_self_awarded(b) for b in content)
