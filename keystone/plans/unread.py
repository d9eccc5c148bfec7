"""Which sections of a Markdown plan gave its criteria, and which likely ones did not."""

from bisect import bisect_left

from msgspec.structs import replace

from keystone.model.plans import Plan
from keystone.plans.document import Document
from keystone.plans.headings import LIKELY, NOT_CRITERIA
from keystone.plans.markdown import Heading, Item, Table, last_line
from keystone.plans.sections import Section, headed


def with_sections(plan: Plan, document: Document) -> Plan:
    """Where nothing was read, any section with a list is a likely one."""
    lines = sorted(criterion.line for criterion in plan.criteria)
    likely = LIKELY.plus(document.extra_headings)
    read: dict[str, None] = {}
    unread: dict[str, None] = {}
    for heading, section in headed(document.blocks):
        own = _own_part(section)
        is_named = likely.match(section.title)
        if any(map(NOT_CRITERIA.match_whole, section.parents)):
            continue
        if _holds(lines, heading, own):
            above = filter(likely.match, (*section.parents[1:], section.title))
            read[next(above, section.title)] = None
        elif not _holds(lines, heading, section):
            is_list = any(isinstance(block, Item | Table) for block in own.blocks)
            if (is_named and section.blocks) or (is_list and not lines):
                unread[section.title] = None
    return replace(plan, sections=(*plan.sections, *read), unread=(*plan.unread, *unread))


def _own_part(section: Section) -> Section:
    ends = (at for at, block in enumerate(section.blocks) if isinstance(block, Heading))
    return replace(section, blocks=section.blocks[: next(ends, None)])


def _holds(lines: list[int], heading: Heading, section: Section) -> bool:
    end = last_line(section.blocks[-1]) if section.blocks else heading.line
    return bisect_left(lines, heading.line) < bisect_left(lines, end + 1)
