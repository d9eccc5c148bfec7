"""A plan's file, parsed at most once however many formats look at it."""

import re
from functools import cached_property

from msgspec import Struct

from keystone.plans.dialect import front_matter
from keystone.plans.inline import labelled, plain
from keystone.plans.markdown import Block, Heading, Item, Paragraph, Table, parse_blocks
from keystone.text.patterns import regex

_STATUS_LABELS = frozenset(
    (
        "status",
        "spec status",
        "approval status",
        "ステータス",
        "状態",
        "状态",
        "狀態",
        "상태",
        "estado",
        "statut",
    )
)
_PREAMBLE = regex(r"meta|info|overview|summary|header|document|概要|概述|信息|情報")


class Document(Struct, frozen=True, dict=True):
    text: str
    path: str
    extra_headings: tuple[str, ...] = ()
    part: str = ""  # the task or heading that was asked for

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return parse_blocks(self.text, self.path)

    @cached_property
    def fields(self) -> dict[str, str]:
        return front_matter(self.text)

    @cached_property
    def headings(self) -> tuple[str, ...]:
        return tuple(plain(block.text) for block in self.blocks if isinstance(block, Heading))

    @cached_property
    def title(self) -> str:
        tops = (b.text for b in self.blocks if isinstance(b, Heading) and b.level == 1)
        title = self.fields.get("title") or plain(next(tops, ""))
        return re.sub(r"(?i)^plan\s*[:：]\s*", "", title)

    @cached_property
    def status(self) -> str | None:
        stated = self.fields.get("status") or _stated_status(self.blocks)
        return plain(stated).strip("` .").lower() or None

    def has_heading(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.match(heading) for heading in self.headings)


def _stated_status(blocks: tuple[Block, ...]) -> str:
    """From a Status section, or a line at the top: one further down is a task's or a review's."""
    at_top = True
    for at, (block, after) in enumerate(zip(blocks, (*blocks[1:], None), strict=False)):
        if isinstance(block, Heading):
            title = plain(block.text).rstrip(":：").casefold()
            if title in _STATUS_LABELS and isinstance(after, Paragraph | Item):
                status = _status_in(after.text) or after.text.partition("\n")[0]
            else:
                status = _status_in(block.text)
            if status and (at_top or block.level <= 2):
                return status
            at_top = at_top and (at == 0 or block.level == 1 or bool(_PREAMBLE.search(title)))
        elif at_top and (status := _status_of(block)):
            return status
    return ""


def _status_of(block: Block) -> str:
    if isinstance(block, Table) and len(block.header) == 2:
        pairs = (block.header, *(row.cells for row in block.rows))
        return _status_in("\n".join(f"{plain(key)}: {value}" for key, value in pairs))
    return _status_in(block.text) if isinstance(block, Paragraph | Item) else ""


def _status_in(text: str) -> str:
    for part in re.split(r"\n| [|·] ", text):
        key, value = labelled(plain(part))
        if key in _STATUS_LABELS:
            return value
    return ""
