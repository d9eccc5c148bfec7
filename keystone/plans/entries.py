"""The criteria in a section: list items, table rows, labelled paragraphs or subheadings."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from msgspec import Struct
from msgspec.structs import replace

from keystone.model.plans import Criterion
from keystone.plans.criterion import make_criterion
from keystone.plans.headings import ASIDES
from keystone.plans.ids import leading_id
from keystone.plans.inline import plain
from keystone.plans.links import is_only_link, links_in
from keystone.plans.markdown import Block, Heading, Item, Paragraph, Table, written_text
from keystone.plans.placeholders import PLACEHOLDER
from keystone.plans.sections import Section, heading_end, label_of
from keystone.plans.steps import GIVEN, STEP, is_one_scenario, opens_steps, steps_end
from keystone.plans.tables import is_self_awarded, table_criteria
from keystone.text.patterns import regex

_SCENARIO = regex(
    r"(?i)(?:scenario|criterion|シナリオ|场景|場景)(?: outline)? ?#?[\d.]* ?(?:[:：—–-]|$)"
)
_INSERTED = regex(r"\d+[a-z]")  # `2a`, put between `2` and `3`
_NUMBERED = regex(r"(\d{1,3})[.):] +")


class Entry(Struct, frozen=True):
    criterion: Criterion
    number: str = ""  # its number in a numbered list
    group: int = 0  # the line of the subheading or label above it


def entries_of(section: Section) -> list[Entry]:
    blocks = section.blocks
    stated = tuple(b for b in blocks if not (isinstance(b, Table) and is_self_awarded(b)))
    entries = list(_entries(stated)) or list(_entries(blocks))
    entries = entries or [
        Entry(make_criterion(block.text, block.line))
        for block in blocks[:1]
        if isinstance(block, Paragraph) and PLACEHOLDER.fullmatch(plain(block.text))
    ]
    return [entry for entry in entries if entry.criterion.text or entry.criterion.id]


def numbered(entries: list[Entry], prefix: str = "") -> list[Criterion]:
    """Those without an id get their list's numbers, or their positions if the numbers repeat."""
    numbers = [entry.number or entry.criterion.id for entry in entries]
    if not all(numbers) or len(set(numbers)) < len(numbers):
        numbers = [str(position) for position in range(1, len(entries) + 1)]
    taken = {entry.criterion.id for entry in entries}
    ids = [
        entry.criterion.id or ("" if prefix + number in taken else prefix + number)
        for entry, number in zip(entries, numbers, strict=True)
    ]
    return [
        replace(entry.criterion, id=prefix + id if _INSERTED.fullmatch(id) else id)
        for entry, id in zip(entries, ids, strict=True)
    ]


def has_lettered_ids(lists: list[list[Entry]]) -> bool:
    return any(entry.criterion.id[:1].isalpha() for entries in lists for entry in entries)


def _entries(blocks: tuple[Block, ...]) -> Iterator[Entry]:
    at = group = 0
    while at < len(blocks):
        block, end = blocks[at], at + 1
        if isinstance(block, Table):
            yield from (Entry(criterion, group=group) for criterion in table_criteria(block))
        elif isinstance(block, Item):
            end = _item_end(blocks, at, block)
            yield from _item_entries(block, blocks[at + 1 : end], group)
        elif isinstance(block, Heading | Paragraph):
            title = plain(block.text) if isinstance(block, Heading) else label_of(block)
            if _names_a_criterion(blocks, at, block):
                end = _reach(blocks, at)
                yield from _titled_entries(block, blocks[at + 1 : end], group)
            elif isinstance(block, Paragraph) and _is_spelled_out(block):
                end = steps_end(blocks, at, block)
                yield Entry(make_criterion(block.text, block.line, blocks[at + 1 : end]), "", group)
            elif ASIDES.match(title):
                end = _aside_end(blocks, at)
            elif title:
                group = block.line
        at = end


def _is_spelled_out(block: Paragraph) -> bool:
    """Prose that is a criterion, not an introduction such as `When this is done:`."""
    words = plain(block.text)
    is_styled = block.text.startswith(("**", "WHEN ", "IF ", "WHILE "))
    return bool(GIVEN.match(words)) or (opens_steps(words) and is_styled and not label_of(block))


def _names_a_criterion(blocks: tuple[Block, ...], at: int, block: Heading | Paragraph) -> bool:
    """A heading or paragraph with an id, or a title over a single Given/When/Then."""
    words = plain(block.text)
    if leading_id(block) or _SCENARIO.match(words):
        return True
    if isinstance(block, Paragraph) and (not label_of(block) or STEP.match(words)):
        return False
    if isinstance(block, Paragraph) and _NUMBERED.match(words):
        return True
    return is_one_scenario(blocks[at + 1 : _reach(blocks, at)])


def _reach(blocks: tuple[Block, ...], at: int) -> int:
    """Where that which a heading, a label or a paragraph with an id introduces ends."""
    block = blocks[at]
    if isinstance(block, Heading):
        return heading_end(blocks, at, block.level)
    id = leading_id(block)
    is_in_list = id[:1].isdigit() and not label_of(block)  # `1.5.`, between `1.` and `2.`
    for end in range(at + 1, len(blocks)):
        each = blocks[end]
        if isinstance(each, Heading) or (is_in_list and isinstance(each, Item) and each.number):
            return end
        if isinstance(each, Paragraph):
            words = plain(each.text)
            is_next_label = label_of(each) and not STEP.match(words) and not (id and end == at + 1)
            if leading_id(each) or _SCENARIO.match(words) or is_next_label:
                return end
    return len(blocks)


def _aside_end(blocks: tuple[Block, ...], at: int) -> int:
    """Notes are passed over, up to the first item that is marked as a criterion."""
    end = _reach(blocks, at)
    return next((each for each in range(at + 1, end) if _is_marked(blocks[each])), end)


def _titled_entries(
    title: Heading | Paragraph, body: tuple[Block, ...], group: int
) -> Iterator[Entry]:
    """The title is the criterion, unless what is under it has ids of its own."""
    if any(map(_is_marked, body)):
        yield from (replace(entry, group=entry.group or title.line) for entry in _entries(body))
        return
    criterion = make_criterion(title.text, title.line, body)
    number = _NUMBERED.match(criterion.text)
    if number:
        criterion = replace(criterion, text=criterion.text[number.end() :])
    yield Entry(criterion, number[1] if number else "", group)


def _item_entries(item: Item, followers: tuple[Block, ...], group: int) -> Iterator[Entry]:
    if _is_group(item):
        yield from (replace(entry, group=item.line) for entry in _entries(item.children))
        return
    own = tuple(filter(_is_marked, item.children))
    details = (*filterfalse(_is_marked, item.children), *followers)
    yield Entry(make_criterion(item.text, item.line, details), item.number, group)
    yield from (replace(entry, group=group) for entry in _entries(own))


def _is_group(item: Item) -> bool:
    """Whether the item only names a group: of items with ids, or of checkboxes."""
    nested = [each for each in item.children if isinstance(each, Item)]
    if not nested or leading_id(item) or any(links_in(each.text) for each in nested):
        return False
    is_label = label_of(item) and not item.checkbox and not item.number
    return all(map(_is_marked, nested)) or bool(is_label and all(each.checkbox for each in nested))


def _is_marked(block: Block) -> bool:
    """An id set off from its text makes a criterion, where `FR-2 applies` only mentions one."""
    id = leading_id(block)
    words = plain(written_text(block)) if id else ""
    return bool(id) and not re.fullmatch(rf"{re.escape(id)}(?: [a-z].*)?", words)


def _item_end(blocks: tuple[Block, ...], at: int, item: Item) -> int:
    """Links that lost their indent, and steps typed one to a bullet, belong to the item above."""
    end = steps_end(blocks, at, item)
    while end < len(blocks) and isinstance(after := blocks[end], Item | Paragraph):
        is_indented = isinstance(after, Item) and after.indent > item.indent
        if not (is_only_link(after.text) or (is_indented and links_in(after.text))):
            break
        end += 1
    return end
