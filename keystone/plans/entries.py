"""The criteria in a section: list items, table rows, labelled paragraphs or subheadings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from keystone.model.plans import Criterion
from keystone.plans.criterion import make_criterion
from keystone.plans.headings import ASIDES
from keystone.plans.ids import split_id
from keystone.plans.inline import labelled, plain
from keystone.plans.links import is_only_link, links_in
from keystone.plans.markdown import Block, Fence, Heading, Item, Paragraph, Table
from keystone.plans.sections import STEP, Section, heading_end, label_of
from keystone.plans.tables import is_self_awarded, table_criteria

_SCENARIO = re.compile(
    r"(?i)(?:scenario|criterion|シナリオ|场景|場景)(?: outline)? ?#?[\d.]* ?(?:[:：—–-]|$)"
)
_OPENS_STEPS = re.compile(r"(?i)(?:given|when|if|while)\b|前提|假如|假设|给定")
_GIVEN = re.compile(r"(?i)given\b|前提|假如|假设|给定")
_OUTCOME = re.compile(r"(?i)\b(?:then|shall)\b|ならば|那么|则")
_GOES_ON = re.compile(r"(?i)(?:then|and|but)\b|ならば|那么")
_INSERTED = re.compile(r"\d+[a-z]")  # `2a`, put between `2` and `3`
_NUMBERED = re.compile(r"(\d{1,3})[.):] +")


@dataclass(frozen=True)
class Entry:
    criterion: Criterion
    number: str = ""  # its number in a numbered list
    group: int = 0  # the line of the subheading or label above it


def entries_of(section: Section) -> list[Entry]:
    blocks = section.blocks
    stated = tuple(b for b in blocks if not (isinstance(b, Table) and is_self_awarded(b)))
    entries = list(_entries(stated)) or list(_entries(blocks))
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
            words = plain(block.text)
            title = words if isinstance(block, Heading) else label_of(block) or labelled(words)[0]
            if _names_a_criterion(blocks, at, words):
                end = _reach(blocks, at)
                yield from _titled_entries(block, blocks[at + 1 : end], group)
            elif (
                isinstance(block, Paragraph)
                and _OPENS_STEPS.match(words)
                and (not label_of(block) or _GIVEN.match(words))
            ):
                end = _steps_end(blocks, at)
                yield Entry(
                    make_criterion(block.text, block.line, blocks[at + 1 : end]), group=group
                )
            elif (isinstance(block, Heading) or label_of(block)) and ASIDES.match(title):
                end = _aside_end(blocks, at)
            elif title:
                group = block.line
        at = end


def _names_a_criterion(blocks: tuple[Block, ...], at: int, words: str) -> bool:
    """A heading or paragraph with an id, or one that stands over a single Given/When/Then."""
    block = blocks[at]
    if split_id(words.lstrip("✅✓ "))[0] or _SCENARIO.match(words):
        return True
    if not isinstance(block, Heading) and (not label_of(block) or STEP.match(words)):
        return False
    if not isinstance(block, Heading) and _NUMBERED.match(words):
        return True
    body = blocks[at + 1 : _reach(blocks, at)]
    texts = [plain(each.text) for each in body if isinstance(each, Paragraph | Item | Fence)]
    givens = [text for text in texts if _GIVEN.match(text)]
    return (
        len(givens) == 1
        and givens[0] is texts[0]
        and not (isinstance(body[0], Item) and _OUTCOME.search(texts[0]))
    )


def _reach(blocks: tuple[Block, ...], at: int) -> int:
    """Where that which a heading or a label introduces ends."""
    block = blocks[at]
    if isinstance(block, Heading):
        return heading_end(blocks, at, block.level)
    has_id = isinstance(block, Paragraph) and split_id(plain(block.text))[0]
    is_sentence = has_id and not label_of(block) and has_id[0].isdigit()
    for end in range(at + 1, len(blocks)):
        each = blocks[end]
        if isinstance(each, Heading) or (is_sentence and isinstance(each, Item) and each.number):
            return end
        if isinstance(each, Paragraph):
            words = plain(each.text)
            if split_id(words)[0] or _SCENARIO.match(words):
                return end
            if not STEP.match(words) and label_of(each) and not (has_id and end == at + 1):
                return end
    return len(blocks)


def _aside_end(blocks: tuple[Block, ...], at: int) -> int:
    """Notes are passed over, up to the first item that has an id."""
    end = _reach(blocks, at)
    return next((each for each in range(at + 1, end) if _has_id(blocks[each])), end)


def _titled_entries(
    title: Heading | Paragraph, body: tuple[Block, ...], group: int
) -> Iterator[Entry]:
    """The title is the criterion, unless what is under it has ids of its own."""
    if any(_has_id(block) for block in body):
        yield from (replace(entry, group=entry.group or title.line) for entry in _entries(body))
        return
    criterion = make_criterion(title.text, title.line, body)
    number = _NUMBERED.match(criterion.text)
    if number:
        criterion = replace(criterion, text=criterion.text[number.end() :])
    yield Entry(criterion, number[1] if number else "", group)


def _item_entries(item: Item, followers: tuple[Block, ...], group: int) -> Iterator[Entry]:
    nested = [
        child for child in item.children if isinstance(child, Item) and links_in(child.text) is None
    ]
    has_id = _has_id(item)
    is_group = (
        bool(nested)
        and not has_id
        and (
            all(_has_id(child) for child in nested)
            or (
                not item.checkbox
                and not item.number
                and bool(label_of(item))
                and all(child.checkbox for child in nested)
            )
        )
    )
    if is_group:
        yield from (replace(entry, group=item.line) for entry in _entries(item.children))
        return
    # A nested item with an id of its own is a criterion of its own.
    own = tuple(
        child for child in item.children if has_id and isinstance(child, Item) and _has_id(child)
    )
    lines = {child.line for child in own}
    details = tuple(child for child in item.children if child.line not in lines)
    yield Entry(make_criterion(item.text, item.line, (*details, *followers)), item.number, group)
    yield from (replace(entry, group=group) for entry in _entries(own))


def _has_id(block: Block) -> bool:
    return isinstance(block, Heading | Paragraph | Item) and bool(split_id(plain(block.text))[0])


def _item_end(blocks: tuple[Block, ...], at: int, item: Item) -> int:
    """Links that lost their indent, and steps typed one to a bullet, belong to the item above."""
    words = plain(item.text)
    end = (
        _steps_end(blocks, at)
        if _OPENS_STEPS.match(words) and not _OUTCOME.search(words)
        else at + 1
    )
    while end < len(blocks) and isinstance(after := blocks[end], Item | Paragraph):
        is_indented = isinstance(after, Item) and after.indent > item.indent
        if not (is_only_link(after.text) or (is_indented and links_in(after.text))):
            break
        end += 1
    return end


def _steps_end(blocks: tuple[Block, ...], at: int) -> int:
    """Where the Given/When/Then that opens at `at` ends."""
    opening = blocks[at]
    concluded = not isinstance(opening, Table) and bool(_OUTCOME.search(opening.text))
    for end in range(at + 1, len(blocks)):
        block = blocks[end]
        if not isinstance(block, Paragraph | Item):
            return end
        words = plain(block.text)
        is_when = (
            words[:5].lower() in ("when ", "when:")
            and not concluded
            and not isinstance(opening, Table)
            and _GIVEN.match(plain(opening.text))
        )
        is_detail = (
            isinstance(opening, Paragraph)
            and isinstance(block, Item)
            and not _GIVEN.match(words)
            and not _has_id(block)
        )
        if not (_GOES_ON.match(words) or is_when or is_detail):
            return end
        concluded = concluded or bool(_OUTCOME.search(words))
    return len(blocks)
