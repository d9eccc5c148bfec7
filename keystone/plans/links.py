"""`test:`, `run:` and `cite:` lines. Their values are taken as typed, never as Markdown."""

import re

from msgspec.structs import replace

from keystone.model.plans import Link, LinkKind
from keystone.plans.citations import parse_citation
from keystone.plans.inline import code_spans, labelled, split_at_code, without_code
from keystone.text.patterns import regex

_KINDS = {
    "test": LinkKind.TEST,
    "tests": LinkKind.TEST,
    "test function": LinkKind.TEST,
    "test functions": LinkKind.TEST,
    "测试函数": LinkKind.TEST,
    "テスト関数": LinkKind.TEST,
    "run": LinkKind.RUN,
    "cite": LinkKind.CITE,
}
_BETWEEN_NAMES = regex(r"(?:[\s,;、，.+&]|<br ?/?>|\band\b)*")
_ASIDE = regex(r"\s*(?:[(（].*|[-–—] .*|<!--.*|\.?)", re.DOTALL)
_NO_VALUE = regex(r"(?i)[-–—?]*|n/?a|none|tbd|todo|\[[^\[\]]*\]|<[^<>]*>")


def links_in(line: str, fenced: str = "") -> tuple[Link, ...] | None:
    """The links of a line, or None if it is prose. `fenced` is a code block that follows it."""
    key, value = labelled(line)
    kind = _KINDS.get(key)
    if kind is None:
        return None
    if kind is LinkKind.CITE:
        citation = parse_citation(" ".join(value.split("\n")))
        if citation and fenced:
            symbol = citation.symbol or citation.quote or None
            citation = replace(citation, symbol=symbol, quote=fenced.rstrip("\n"))
        return (Link(kind, " ".join(value.split()), citation),)
    if not value and fenced:
        targets = [fenced.strip()] if kind is LinkKind.RUN else fenced.strip().split("\n")
        return tuple(Link(kind, target.strip()) for target in targets if target.strip())
    if _NO_VALUE.fullmatch(value):
        return ()
    # `Test: log in twice` and `Run: the import` are prose, in plans that never heard of links.
    typed_as_ours = line.lstrip("*_").startswith(key) or "function" in key
    if kind is LinkKind.TEST:
        is_prose = not typed_as_ours and "`" not in value and " " in value
        return None if is_prose else tuple(Link(kind, name) for name in names_in(value)) or None
    command = _command(value, typed_as_ours)
    return (Link(kind, command),) if command else None


def is_only_link(line: str) -> bool:
    """Whether the line is a label and code alone, as wrapped prose would hardly ever be."""
    key, value = labelled(line)
    if _KINDS.get(key) is LinkKind.CITE:
        return parse_citation(value) is not None
    is_name = _KINDS.get(key) is LinkKind.TEST and re.fullmatch(r"\S*(?:_|::)\S*", value)
    is_code = "`" in value and _BETWEEN_NAMES.fullmatch(without_code(value))
    return key in _KINDS and bool(is_code or is_name)


def names_in(value: str) -> list[str]:
    """The tests that a value names: its leading code spans, or else the bare text."""
    if _NO_VALUE.fullmatch(value):
        return []
    if not code_spans(value):
        value = " ".join(value.split())
        names = [
            name
            for name in re.split(r"\s*(?:[,;、，](?![^\[]{0,200}\])|<br ?/?>)\s*", value)
            if name
        ]
        return [value] if any(" " in name for name in names) else names
    names = []
    for prose, code in split_at_code(value):
        if not _BETWEEN_NAMES.fullmatch(re.sub(r"\([^()]*\)", "", prose)):
            break
        if code.strip():
            names.append(code)
    return names


def _command(value: str, typed_as_ours: bool) -> str:
    """One code span with at most a remark after it, or bare text after a lower-case `run:`."""
    (before, code), *rest = split_at_code(value)
    if not code:
        return re.sub(r"\s*\n\s*", " ", value) if typed_as_ours else ""
    after = "".join(prose + span for prose, span in rest)
    return (
        code
        if not before and (_ASIDE.fullmatch(after) or (typed_as_ours and len(rest) == 1))
        else ""
    )
