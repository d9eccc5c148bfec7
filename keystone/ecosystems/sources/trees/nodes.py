"""Parsing with tree-sitter, and small questions about its nodes."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Language, Node, Parser

from keystone.ecosystems.sources.protocol import quoted
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex

C_COMMENTS = ("//", "/*", "*")

_INTERPOLATIONS = {"template_substitution", "interpolation"}
_ESCAPES = {"\\n": "\n", "\\t": "\t"}
_ESCAPE = regex(r"\\[nt'\"`\\]")


class Link(Struct, frozen=True):
    """One step of `a.b(x).c`. `arguments` is None when the step is no call."""

    name: str
    arguments: tuple[Node, ...] | None
    node: Node


def parse(grammar: object, source: str) -> Node:
    return Parser(Language(grammar)).parse(source.encode(errors="replace")).root_node


def may_hide_tests(root: Node, opener: str) -> bool:
    """Whether a syntax error may have cost us a test. A grammar lags behind its language, so
    an error within one line, away from what opens a test, leaves the file readable."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error and (last_line(node) > line(node) or re.search(opener, text(node))):
            return True
        if node.is_missing and node.type in ("}", "end"):
            return True
        waiting += [child for child in node.children if child.has_error]
    return False


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def written(node: Node) -> str:
    return quoted(text(node))


def line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    return node.end_point[0] + 1


def part(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node else None


def parts(node: Node | None) -> tuple[Node, ...]:
    """Its named children, without comments."""
    return tuple(x for x in node.named_children if "comment" not in x.type) if node else ()


def below(node: Node | None, *types: str) -> Iterator[Node]:
    """The node and its descendants that have one of the types, in source order."""
    waiting = [node] if node else []
    while waiting:
        current = waiting.pop()
        if current.type in types:
            yield current
        waiting += reversed(current.named_children)


def string_value(node: Node) -> str:
    """What a string literal says, with a wildcard for each interpolation."""
    if node.type in _INTERPOLATIONS:
        return WILDCARD
    if node.type == "escape_sequence":
        return _ESCAPE.sub(lambda found: _ESCAPES.get(found[0], found[0][1]), text(node))
    if node.named_child_count:
        return "".join(map(string_value, node.named_children))
    return "" if node.child_count else text(node)


def interpolations(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type in _INTERPOLATIONS]
