"""The test macros of GoogleTest, Catch2, doctest, Boost.Test and Unity."""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

import tree_sitter_cpp
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.cpp import cmake
from keystone.ecosystems.registry import is_test_file
from keystone.ecosystems.sources.protocol import (
    Draft,
    Outline,
    Scope,
    comments_above,
    is_assertion_name,
    snippet,
)
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.nodes import Link, below, part, parts, text, written
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex

_NAMED = r"(?:TYPED_)?TEST(?:_[FP])?|BOOST_(?:AUTO|FIXTURE)_TEST_CASE"
_TITLED = r"(?:TEMPLATE_)?TEST_CASE(?:_METHOD|_FIXTURE|_TEMPLATE)?|SCENARIO"
_OPENER = regex(rf"^[ \t]*({_NAMED}|{_TITLED})\s*\(", re.M)
_ASSERTION = regex(r"(BOOST_|STATIC_)?(EXPECT|ASSERT|REQUIRE|CHECK)(_\w+)?|BOOST_TEST")
_HIDDEN = regex(r"\bDISABLED_\w+|\[(?:\.\w*|!hide)\]|\b(?:skip|disabled)\((?:true)?\)")
_INVERTED = regex(r"\[!(?:should|may)fail\]|\b(?:should|may)_fail\(")
_HOLDERS = (
    "namespace_definition",
    "declaration_list",
    "compound_statement",
    "linkage_specification",
)


class Cpp(Scanner):
    CHAINS: ClassVar = {"call_expression"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        name = re.findall(r"\w+", text(part(node, "function")).partition("<")[0])[-1:]
        return [Link("".join(name), parts(part(node, "arguments")), node)]

    def act(self, links: list[Link]) -> Act | None:
        name = links[0].name
        if name in ("GTEST_SKIP", "SKIP"):
            return Act.SKIPS
        if name in ("FAIL", "FAIL_CHECK", "ADD_FAILURE", "BOOST_FAIL", "BOOST_ERROR"):
            return Act.FAILS
        return (
            Act.ASSERTS if _ASSERTION.fullmatch(name) or is_assertion_name(name.lower()) else None
        )

    def muffled(self, node: Node) -> Iterable[Node | None]:
        return [node] if _is_left_out(node) and not part(node, "alternative") else ()


def _is_left_out(node: Node) -> bool:
    return node.type == "preproc_if" and text(part(node, "condition")) in ("0", "false")


def syntax_tree(path: str, source: str) -> Node:
    if path.endswith((".txt", ".cmake")):
        return cmake.syntax_tree(source)
    return nodes.parse(tree_sitter_cpp.language(), source)


def outline(path: str, source: str) -> Outline:
    if path.endswith((".txt", ".cmake")):
        return cmake.outline(source)
    if not (_OPENER.search(source) or is_test_file(path)):
        return Outline()  # most of a project, and not worth parsing
    found, lines = Outline(), source.split("\n")
    root = syntax_tree(path, source)
    calls = (Cpp.links(call)[0] for call in below(root, "call_expression"))
    listed = {text(x) for call in calls if call.name == "RUN_TEST" for x in call.arguments or ()}
    macros = 0
    for head, body, scope in _definitions(root, Scope()):
        name, line = "".join(re.findall(r"(\w+)\s*\(", text(head))[:1]), nodes.line(head)
        scope = scope.labelled(*comments_above(lines, line, line, nodes.C_COMMENTS))
        if _OPENER.match(text(head)):
            macros += 1
            name, scope = _named(name, head, scope)
        elif name not in listed:
            found.add_helper(name, Cpp.scan(body))
            continue
        found.tests.append(Draft(name, (line, nodes.last_line(body)), Cpp.scan(body), scope))
    # Macros puzzle the grammar, so errors say little. Counting tells whether a test was missed.
    found.unparsed = macros < len(_OPENER.findall(re.sub(r"(?s)/\*.*?\*/|\\\n", " ", source)))
    return found


def _definitions(node: Node, scope: Scope) -> Iterator[tuple[Node, Node, Scope]]:
    """Each heading with its body. A macro with a title parses as a call, and then a block."""
    for child in parts(node):
        body, after = part(child, "body"), child.next_named_sibling
        if child.type == "function_definition" and body:
            yield part(child, "declarator") or child, body, scope
        elif _OPENER.match(text(child)) and after and after.type == "compound_statement":
            yield flow.unwrapped(child), after, scope
        elif child.type.startswith(("preproc_if", "preproc_el")):
            shown = text(child).partition("\n")[0].lstrip("# ")
            outer = replace(scope, skip="") if child.type.startswith("preproc_el") else scope
            inner = outer.marked(snippet(shown, "".join(shown.split())))
            yield from _definitions(child, inner.skipped(f"#{shown}" * _is_left_out(child)))
        elif child.type in _HOLDERS or child.is_error:
            yield from _definitions(child, scope)


def _named(macro: str, head: Node, scope: Scope) -> tuple[str, Scope]:
    shown = written(head)
    if hidden := _HIDDEN.search(shown):
        scope = scope.skipped(hidden[0])
    if inverted := _INVERTED.search(shown):
        scope = replace(scope, inverted=inverted[0])
    if re.fullmatch(_TITLED, macro):
        title, *tags = [*map(nodes.string_value, below(head, "string_literal"))] or [WILDCARD]
        title = f"Scenario: {title}" if macro == "SCENARIO" else title
        return title + WILDCARD * ("TEMPLATE" in macro), scope.labelled(*tags)
    names = [x.removeprefix("DISABLED_") for x in re.findall(r"\w+", shown)[1:]] or [WILDCARD]
    is_in_suite = names[1:] and not macro.startswith("BOOST")
    return (names[1], scope.within(names[0])) if is_in_suite else (names[0], scope)
