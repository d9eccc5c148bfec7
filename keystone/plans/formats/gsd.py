"""GSD's PLAN.md: the truths in its front matter, and what each `<task>` says of being done."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from keystone.model.plans import Criterion, Plan
from keystone.plans.document import Document
from keystone.plans.formats.lists import markdown_plan
from keystone.plans.prose import field_criteria
from keystone.text.patterns import regex

# The tags only look like XML: the text between them has bare `<` and `&`.
_TASK = regex(r"(?m)^ *<task[ >]")
_SIGN = regex(rf"{_TASK.pattern}|^must_haves:")
_TRUTHS = regex(r"(?m)^( *)truths:(.*(?:\n(?:\1(?:[ #].*|-(?!--).*)| *$))*)")
_QUOTED = regex(r'"((?:[^"\\]|\\.)*)"|\'((?:[^\']|\'\')*)\'')
_QUOTED_ITEM = regex(rf"(?m)^( *- )(?:{_QUOTED.pattern}) *(?:#.*)?$")


def read(document: Document) -> Plan | None:
    if not _SIGN.search(document.text):
        return None
    lists = {"must_haves.truths": _numbered(_truths(document), "MH")}
    starts = [found.start() for found in _TASK.finditer(document.text)]
    for number, span in enumerate(zip(starts, [*starts[1:], None], strict=False), 1):
        for tag in ("acceptance_criteria", "done"):
            if found := list(_tagged(document, tag, *span)):
                lists.setdefault(f"<{tag}>", []).extend(_numbered(found, f"T{number}."))
                break
    closing = {f"<{x}>": list(_tagged(document, x)) for x in ("success_criteria", "verification")}
    unread = [name for name, found in closing.items() if found]
    if unread and not any(lists.values()):  # otherwise these only sum up the rest
        name = unread.pop(0)
        lists[name] = closing[name]
    plan = markdown_plan(document, "gsd", [each for found in lists.values() for each in found])
    read = tuple(name for name, found in lists.items() if found)
    return plan and replace(plan, sections=read, unread=tuple(unread))


def _truths(document: Document) -> list[Criterion]:
    """Read as a Markdown list, since real front matter is often not valid YAML."""
    found = _TRUTHS.search(document.text)
    if found is None:
        return []
    text = re.sub(r"(?m)^ *#.*", "", found[2])
    if text.lstrip().startswith("["):
        text = "".join(f"- {each[0]}\n" for each in _QUOTED.finditer(text))
    text = _QUOTED_ITEM.sub(lambda m: m[1] + _unquoted(m[2], m[3]), text)
    return field_criteria(text, document.path, _line(document, found.start()))


def _unquoted(double: str | None, single: str | None) -> str:
    return re.sub(r'\\(["\\])', r"\1", double or "") + (single or "").replace("''", "'")


def _tagged(
    document: Document, tag: str, start: int = 0, end: int | None = None
) -> Iterator[Criterion]:
    # A tag in the middle of a sentence is only mentioned.
    pattern = re.compile(rf"(?ms)(?:^|(?<=>)) *<{tag}>(.*?)(?:</{tag}>|^ *</task>|\Z)")
    for found in pattern.finditer(document.text, start, end or len(document.text)):
        yield from field_criteria(found[1], document.path, _line(document, found.start()))


def _line(document: Document, offset: int) -> int:
    return document.text.count("\n", 0, offset) + 1


def _numbered(criteria: list[Criterion], prefix: str) -> list[Criterion]:
    """An id that opens an item here cites a requirement, which other items may cite too."""
    return [
        replace(each, id=f"{prefix}{at}", text=f"{each.id}: {each.text}" if each.id else each.text)
        for at, each in enumerate(criteria, 1)
    ]
