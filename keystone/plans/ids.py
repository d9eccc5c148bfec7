"""The ids that authors write, and the ones that we give."""

import itertools
import re
from collections.abc import Sequence

from msgspec.structs import replace

from keystone.model.plans import Criterion
from keystone.plans.inline import plain
from keystone.plans.markdown import Block, Fence, Paragraph, Table
from keystone.text.patterns import regex

_NUMBER = r"\d{1,6}(?:[.-][A-Z]{0,3}\d{1,6}){0,4}[a-z]?"
_USUAL = (
    rf"(?i:(?:AC|DoD|FR|NFR|SC|REQ|TC)[-_. ]?#?|C-?|S-)(?:[A-Z][A-Z\d]{{0,11}}[-.]){{0,3}}{_NUMBER}"
)
# Priorities and the names of standards look like ids, and would repeat.
_NOT_ID = r"(?!P\d\b|(?:UTF|SHA|ISO|RFC|HTTP|TLS|MD|ES|CVE)-?\d|S3\b|EC2\b|[EIK]\d+[A-Z])"
_OTHER = rf"{_NOT_ID}[A-Z]{{1,8}}(?:[-_][A-Z]{{1,12}}){{0,3}}[-_.]?{_NUMBER}"
_ANY = rf"{_USUAL}|{_OTHER}"
_MARK = r"(?:\s*[:：]|[.)）．](?!\w)|\s+[-–—]+(?=\s)|\s*[–—])"
_LEADING = regex(
    rf"(?:[\[(【（`](?P<a>{_ANY})[\])】）`]{_MARK}?"
    rf"|(?P<b>{_ANY})(?:{_MARK}|$|(?=\s*[(（][^()]{{1,60}}[)）]\s*[:：]))"
    rf"|(?P<c>{_USUAL}|#\d{{1,6}}|{_NOT_ID}[A-Z]{{1,8}}-\d{{3}})(?:{_MARK}|(?=\s))"
    rf"|(?P<d>\d{{1,3}}(?:\.\d{{1,3}}){{1,3}}|\d{{1,3}}[a-h](?=[.)]))"
    rf"(?:{_MARK}|(?=\s+(?:[A-Z][A-Za-z]{{3}}|IF\b|If\b|THE\b|The\b|[^\x00-\x7f]{{3}}))))\s*"
)


def split_id(text: str) -> tuple[str, str]:
    """The id that plain text opens with, if any, and the text after it."""
    found = _LEADING.match(text)
    if not found:
        return "", text
    written = found["a"] or found["b"] or found["c"] or found["d"]
    return re.sub(r"(?<=\w)[ #]+", "", written), text[found.end() :]


def leading_id(block: Block) -> str:
    """The id that a block opens with. `C1 and C2 can wait` is a remark, and has none."""
    if isinstance(block, Table | Fence):
        return ""
    words = plain(block.text).lstrip("✅✓✔ ")
    id, rest = split_id(words)
    runs_on = words.startswith(f"{id} {rest[:1]}") and rest[:1].islower()
    return "" if runs_on and isinstance(block, Paragraph) and block.text.startswith(id) else id


def with_ids(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """Give `C1`, `C2`, ... to those without an id, passing over the ids that are taken."""
    taken = {criterion.id.upper().replace("-", "") for criterion in criteria}
    free = (name for number in itertools.count(1) if (name := f"C{number}") not in taken)
    return tuple(each if each.id else replace(each, id=next(free)) for each in criteria)


def distinct(names: Sequence[str]) -> list[str]:
    """The names of sections, if each has its own; else their positions."""
    if all(names) and len({name.casefold() for name in names}) == len(names):
        return list(names)
    return [str(number) for number in range(1, len(names) + 1)]
