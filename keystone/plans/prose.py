"""Criteria from text that was given as criteria, whether or not its author made a list of it."""

import re
from collections.abc import Iterator
from textwrap import dedent

from keystone.model.plans import Criterion
from keystone.plans.criterion import make_criterion
from keystone.plans.dialect import normalise
from keystone.plans.entries import entries_of
from keystone.plans.inline import as_code
from keystone.plans.markdown import Block, Fence, Paragraph, parse_blocks
from keystone.plans.sections import Section, label_of
from keystone.text.clean import printable
from keystone.text.patterns import regex

_NUMBER_IN_A_LINE = regex(r"(?<=\S) +(?=\d{1,2}[.)] +\S)")


def field_criteria(text: str, path: str, line: int = 1) -> list[Criterion]:
    """Those in a field of a task, which starts at `line` of its file."""
    text = dedent(printable(normalise(text)))
    if "\n" not in text.strip() and re.match(r"\s*1[.)] ", text):
        text = _NUMBER_IN_A_LINE.sub("\n", text)
    section = Section("", (), parse_blocks("\n" * (line - 1) + text, path))
    return [entry.criterion for entry in entries_of(section)] or paragraphs(section)


def paragraphs(section: Section) -> list[Criterion]:
    """Each paragraph is a criterion. A transcript is none, but ends a sentence that leads to it."""
    return list(_paragraphs(section.blocks))


def _paragraphs(blocks: tuple[Block, ...]) -> Iterator[Criterion]:
    for block, after in zip(blocks, (*blocks[1:], None), strict=False):
        if not isinstance(block, Paragraph) or block.indented:
            continue
        is_code = isinstance(after, Fence) or (isinstance(after, Paragraph) and after.indented)
        code = after.text.strip() if is_code and isinstance(after, Fence | Paragraph) else ""
        if code and block.text.endswith((":", "：")):
            yield make_criterion(f"{block.text} {as_code(code.splitlines()[0])}", block.line)
        elif not label_of(block):
            yield make_criterion(block.text, block.line)
