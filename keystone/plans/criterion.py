"""Making one criterion from its opening words and the blocks that belong to it."""

import re
from collections.abc import Iterator

from keystone.model.plans import Criterion, Link
from keystone.plans.ids import split_id
from keystone.plans.inline import plain
from keystone.plans.links import is_only_link, links_in
from keystone.plans.markdown import Block, Fence, Item, Paragraph, written_text
from keystone.text.patterns import regex

_TAG = r"(?:keep|manual|minor|later)"
_TAGS = rf"[(（] ?{_TAG}(?:[,、/ ]+{_TAG}){{0,2}} ?[)）]"
_OPENING_TAGS = regex(rf"(?i)(?:{_TAGS} ?){{1,3}}[:：]? ?")
_CLOSING_TAGS = regex(rf"(?i)(?: ?{_TAGS}){{1,3}}(?=[.。]?$)")
_TICK = regex(r"^(?:\[[ xX]\]|[✅✔✓☑]\ufe0f?) ?| ?[✅✔✓☑]\ufe0f?$")


def make_criterion(opening: str, line: int, details: tuple[Block, ...] = ()) -> Criterion:
    """Details become part of the text, so that the seal covers them. The id may be empty."""
    words, links = _split_links(opening)
    id, text = split_id(_TICK.sub("", plain(words)))
    text, tags = split_tags(_TICK.sub("", text))
    parts = [text]
    for detail, found in _details(details):
        parts.append(_TICK.sub("", plain(detail)))
        links += found
    return Criterion(
        id=id,
        text="; ".join(filter(None, parts)).replace(":; ", ": "),
        line=line,
        keep="keep" in tags,
        manual="manual" in tags,
        minor="minor" in tags,
        later="later" in tags,
        links=tuple(dict.fromkeys(links)),
    )


def split_tags(text: str) -> tuple[str, set[str]]:
    """Tags stand at either end of the text. In the middle, `(manual)` is a word like any other."""
    written = ""
    if found := _OPENING_TAGS.match(text):
        written, text = found[0], text[found.end() :]
    if found := _CLOSING_TAGS.search(text):
        written, text = written + found[0], text[: found.start()] + text[found.end() :]
    return text, set(re.findall(_TAG, written.lower()))


def _split_links(text: str) -> tuple[str, list[Link]]:
    """A link may also follow on a line of its own, without a bullet."""
    first, *rest = text.split("\n")
    words, links = [first], list[Link]()
    for line in map(str.strip, rest):
        if is_only_link(line):
            links += links_in(line) or ()
        else:
            words.append(line)
    return "\n".join(words), links


def _details(blocks: tuple[Block, ...]) -> Iterator[tuple[str, list[Link]]]:
    for block in blocks:
        if isinstance(block, Fence):
            if block.language in ("gherkin", "feature", "cucumber"):
                yield block.text, []
            continue
        if not isinstance(block, Item | Paragraph):
            yield written_text(block), []
            continue
        nested = block.children if isinstance(block, Item) else ()
        words, links = _split_links(block.text)
        fenced = next((child.text for child in nested if isinstance(child, Fence)), "")
        own = links_in(words, fenced)
        if own == () and nested:  # `tests:` above a list of names
            label = words.strip()
            names = (child.text for child in nested if isinstance(child, Item))
            yield "", [link for name in names for link in links_in(f"{label} {name}") or ()]
            continue
        yield (words, links) if own is None else ("", [*own, *links])
        yield from _details(nested)
