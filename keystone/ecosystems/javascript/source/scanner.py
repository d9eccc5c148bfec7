"""What calls do inside a JavaScript or TypeScript test."""

import re
from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.javascript.source.fakes import patched
from keystone.ecosystems.sources.protocol import is_assertion_name
from keystone.ecosystems.sources.trees.nodes import Link, part, parts, text
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "generator_function"}

_WRAPPERS = {"parenthesized_expression", "as_expression", "satisfies_expression"}
_CONTEXTS = {"t", "this", "ctx", "context", "test"}
_DEFINES_TEST = regex(r"\b(?:test|it)$")
# Those of node:assert, AVA and tap, which are called bare or on the test's context.
_MATCHER = regex(
    r"(not|doesNot)?((deep)?(strict)?(equals?|same)|ok|is|true|false|truthy|falsy|like|regex|match"
    r"|throws?(Async)?|rejects?|ifError|snapshot|has|type|pass)|not",
    re.IGNORECASE,
)


def bare(node: Node) -> Node:
    """Without the parentheses or the cast around it."""
    return bare(parts(node)[0]) if node.type in _WRAPPERS and parts(node) else node


class JavaScript(Scanner):
    CHAINS: ClassVar = {"call_expression", "member_expression"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type == "member_expression" and (owner := part(node, "object")):
            return [*JavaScript.links(owner), Link(text(part(node, "property")), None, node)]
        if node.type == "call_expression" and (callee := part(node, "function")):
            *before, last = JavaScript.links(callee)
            given = part(node, "arguments")
            arguments = (given,) if given and given.type == "template_string" else parts(given)
            if last.arguments is None:
                return [*before, replace(last, arguments=arguments)]
            return [*before, last, Link("", arguments, node)]
        return [Link(text(node) if node.type in ("identifier", "this") else "", None, node)]

    def act(self, links: list[Link]) -> Act | None:
        names = [link.name for link in links]
        called = links[-1].arguments is not None
        if called and names[-1] in ("skip", "todo", "fixme", "pending") and _on_context(links):
            asks = any(
                x.type not in ("string", "template_string") for x in links[-1].arguments or ()
            )
            return Act.MAY_SKIP if asks else Act.SKIPS
        if called and names[-1] == "fail":
            return Act.FAILS
        if names[0] in ("expect", "expectTypeOf") or names[:2] == ["chai", "expect"]:
            return Act.ASSERTS if _has_matcher(links) else None
        if "should" in names[:-1] or (called and "expect" in names[1:]):
            return Act.ASSERTS
        matches = _on_context(links) and _MATCHER.fullmatch(names[-1])
        return Act.ASSERTS if called and (matches or any(map(is_assertion_name, names))) else None

    def note(self, node: Node, links: list[Link]) -> None:
        self.code.patched.update(patched(links))

    def muffled(self, node: Node) -> Iterable[Node | None]:
        if node.type == "for_in_statement" and text(part(node, "right")) == "[]":
            return [part(node, "body")]
        if node.type == "try_statement" and (handler := part(node, "handler")):
            reports = self.scan(handler).assertions or re.search(
                r"\b(throw|done|reject)\b", text(handler)
            )
            return () if reports else [part(node, "body")]
        return ()

    def closure_name(self, statement: Node) -> str:
        if statement.type == "function_declaration":
            return text(part(statement, "name"))
        declarator = parts(statement)[0] if statement.type == "lexical_declaration" else None
        value = part(declarator, "value")
        return text(part(declarator, "name")) if value and value.type in FUNCTIONS else ""


def _on_context(links: list[Link]) -> bool:
    first = links[0]
    return len(links) == 1 or (len(links) == 2 and (first.name in _CONTEXTS or _is_given(first)))


def _is_given(name: Link) -> bool:
    """Whether it is what the runner hands to a test around it, as in `t.test("a", (st) => ...)`."""
    node: Node | None = name.node
    while node and node.parent:
        given = (*parts(part(node, "parameters")), part(node, "parameter"))[0]
        if node.type in FUNCTIONS and text(given) == name.name:
            return _DEFINES_TEST.search(text(part(node.parent.parent, "function"))) is not None
        node = node.parent
    return False


def _has_matcher(links: list[Link]) -> bool:
    """`expect(x)` checks nothing, nor `expect(x).toBe` uncalled; chai's `.to.be.true` does."""
    if all(link.arguments is None for link in links[:-1]):
        return links[-1].name in ("unreachable", "expectTypeOf")
    return links[-1].arguments is not None or not re.match("to[A-Z]", links[-1].name)
