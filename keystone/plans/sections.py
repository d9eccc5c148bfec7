"""Finding the parts of a document that stand under a given heading or label."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.plans.document import Document
from keystone.plans.headings import ASIDES, NOT_CRITERIA, Titles
from keystone.plans.ids import leading_id
from keystone.plans.inline import labelled, plain
from keystone.plans.markdown import Block, Fence, Heading, Item, Paragraph, Table
from keystone.plans.steps import GIVEN, STEP
from keystone.text.patterns import regex

MAX_LABEL_LINE_CHARACTERS = 2_000

_BOLD = regex(r"\W{0,3}(\*\*|__)(?:(?!\1).)+\1\s*(?:[(（][^()]*[)）])?\s*[:：]?")
_POINTS_ON = regex(r"(?i)(?:[:：]|\bbelow\.?|^\(.*\))$")


class Section(Struct, frozen=True):
    title: str
    parents: tuple[str, ...]  # the headings above it, outermost first
    blocks: tuple[Block, ...]
    is_remark: bool = False  # one line: `Definition of done: it works`

    def owner(self, pattern: re.Pattern[str]) -> str:
        """The pattern's first group, from the nearest heading that it matches."""
        matches = (pattern.match(title) for title in (self.title, *reversed(self.parents)))
        return next((found[1] for found in matches if found), "")


def find_sections(document: Document, titles: Titles) -> list[Section]:
    sections = list(_sections(document.blocks, titles, ()))
    last = document.blocks[-1] if document.blocks else None
    if isinstance(last, Fence) and not last.closed and _hides_criteria(last, sections, titles):
        cause = f"{document.path}:{last.line}: this code fence is never closed and hides criteria."
        raise KeystoneError(cause, "Close the fence.")
    # Beside a real list, such remarks belong to its steps.
    return [section for section in sections if not section.is_remark] or sections


def headed(blocks: tuple[Block, ...]) -> Iterator[tuple[Heading, Section]]:
    """Every heading, with all that stands under it."""
    trail: list[Heading] = []
    for at, block in enumerate(blocks):
        if isinstance(block, Heading):
            trail = [above for above in trail if above.level < block.level]
            parents = tuple(plain(above.text) for above in trail)
            body = blocks[at + 1 : heading_end(blocks, at, block.level)]
            yield block, Section(plain(block.text), parents, body)
            trail.append(block)


def heading_end(blocks: tuple[Block, ...], at: int, level: int) -> int:
    for end in range(at + 1, len(blocks)):
        block = blocks[end]
        if isinstance(block, Heading) and block.level <= level:
            return end
    return len(blocks)


def label_of(block: Block) -> str:
    """The words of a line that only introduces what follows: `**Notes**`, `Notes:`."""
    if not isinstance(block, Paragraph | Item) or "\n" in block.text:
        return ""
    words = plain(block.text)
    return (
        words.rstrip(":： ") if words.endswith((":", "：")) or _BOLD.fullmatch(block.text) else ""
    )


def _sections(
    blocks: tuple[Block, ...], titles: Titles, outer: tuple[str, ...]
) -> Iterator[Section]:
    at = 0
    while at < len(blocks):
        block, end = blocks[at], at + 1
        if isinstance(block, Heading):
            end = heading_end(blocks, at, block.level)
            yield from _sections_under(block, blocks[at + 1 : end], titles, outer)
        elif isinstance(block, Paragraph | Item) and (opening := _opening(block, titles)):
            title, body = opening
            if isinstance(block, Paragraph):
                end = _label_end(blocks, at, titles)
            is_remark = end == at + 1 and [each.line for each in body] == [block.line]
            yield Section(title, outer, (*body, *blocks[at + 1 : end]), is_remark)
        elif isinstance(block, Item) and block.children:
            yield from _sections(block.children, titles, (*outer, plain(block.text)))
        at = end


def _sections_under(
    heading: Heading, body: tuple[Block, ...], titles: Titles, outer: tuple[str, ...]
) -> list[Section]:
    title = plain(heading.text)
    is_match = titles.match(title)
    if not is_match and heading.level > 1 and NOT_CRITERIA.match_whole(title):
        return []
    inner = list(_sections(body, titles, (*outer, title)))
    # A document or a chapter may be called "Acceptance criteria" and hold a list for each story.
    per_story = sum(len(section.parents) > len(outer) + 1 for section in inner) > 1
    is_container = inner and (per_story or heading.level == 1 or not titles.match_whole(title))
    if not is_match:
        return inner
    if not is_container:
        return [Section(title, outer, body)]
    own = tuple(takewhile(lambda block: isinstance(block, Item | Table), body))
    return [Section(title, outer, own), *inner] if own and heading.level == 1 else inner


def _opening(block: Paragraph | Item, titles: Titles) -> tuple[str, tuple[Block, ...]] | None:
    """A label that opens a section, and the part of the section that it holds itself."""
    first, _, rest = block.text.partition("\n")
    is_task = isinstance(block, Item) and block.checkbox and not block.children
    if len(first) > MAX_LABEL_LINE_CHARACTERS or is_task:
        return None
    nested = block.children if isinstance(block, Item) else ()
    key, value = labelled(first)
    if value and key and titles.match(key) and not nested and not _POINTS_ON.search(value):
        return key, (Item(f"{value}\n{rest}", block.line),)
    is_short = isinstance(block, Paragraph) and len(first.split()) <= 4
    title = label_of(Paragraph(first, block.line)) or (first if is_short else key)
    if not title or not titles.match(title):
        return None
    return plain(title), ((Paragraph(rest, block.line + 1), *nested) if rest else nested)


def _label_end(blocks: tuple[Block, ...], at: int, titles: Titles) -> int:
    """A label has no level: it reaches to the next heading, or to the next label of its rank."""
    stories = (leading_id(each) for each in reversed(blocks[:at]) if isinstance(each, Paragraph))
    story = _series(next(filter(None, stories), ""))
    grouped = at + 1 < len(blocks) and _is_group_label(blocks[at + 1])
    for end in range(at + 1, len(blocks)):
        block = blocks[end]
        if isinstance(block, Heading):
            return end
        if not isinstance(block, Paragraph):
            continue
        if _opening(block, titles) or (story and _series(leading_id(block)) == story):
            return end
        words = plain(block.text)
        if leading_id(block) or STEP.match(words) or (grouped and _is_group_label(block)):
            continue
        if (end > at + 1 or block.text.startswith("**")) and not _list_goes_on(blocks, end):
            return end
    return len(blocks)


def _series(id: str) -> str:
    """`US-` for `US-001`: after a list, an id of the series that headed it starts the next."""
    return "" if re.match(r"(?i)A?C|\d", id) else id.rstrip("0123456789.")


def _list_goes_on(blocks: tuple[Block, ...], at: int) -> bool:
    """Whether the paragraph at `at` only interrupts a list, or names a group within it."""
    after = blocks[at + 1] if at + 1 < len(blocks) else None
    if not isinstance(after, Item):
        return False
    words = plain(after.text)
    is_like_one = bool(GIVEN.match(words) or re.match(r"A?C-?\d", words))
    return is_like_one or after.number not in ("", "0", "1")


def _is_group_label(block: Block) -> bool:
    return (
        isinstance(block, Paragraph) and bool(label := label_of(block)) and not ASIDES.match(label)
    )


def _hides_criteria(fence: Fence, sections: list[Section], titles: Titles) -> bool:
    if sections and sections[-1].blocks[-1:] == (fence,):
        return bool(re.search(r"(?m)^\s*(?:[-*+]|\d+\.) ", fence.text))
    return any(titles.match(line) for line in fence.text.split("\n") if line.startswith("#"))
