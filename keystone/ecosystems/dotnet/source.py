"""C# tests, in xUnit, NUnit and MSTest."""

import re
from collections.abc import Iterable
from typing import ClassVar

import tree_sitter_c_sharp
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.sources.protocol import (
    Outline,
    Scope,
    is_assertion_name,
    snippet,
)
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.nodes import Link, below, part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

_TEST = regex(r"\w*(Fact|Theory|TestMethod)|Test|TestCase(Source)?")
_ROWS = ("InlineData", "TestCase", "DataRow", "Arguments")
_CHOOSING = regex(r"Trait|(Test)?Category|Platform|Culture|Conditional\w*")
_FAILURES = r"\A\s*\{|\(\s*(System\.)?(Exception|\w*Assert\w*Exception|XunitException)\b"
_CHECKS = regex(r"Should\w*|Verify\w*|Received|DidNotReceive")


class CSharp(Scanner):
    CHAINS: ClassVar = {"invocation_expression"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type == "member_access_expression" and (owner := part(node, "expression")):
            return [*CSharp.links(owner), Link(_plain(part(node, "name")), None, node)]
        if node.type == "invocation_expression" and (callee := part(node, "function")):
            *before, last = CSharp.links(callee)
            return [*before, Link(last.name, parts(part(node, "arguments")), node)]
        return [
            Link(_plain(node) if node.type in ("identifier", "generic_name") else "", None, node)
        ]

    def act(self, links: list[Link]) -> Act | None:
        names = [link.name for link in links]
        if names[0] == "Assert" and names[-1] in ("Ignore", "Inconclusive", "Skip"):
            return Act.SKIPS
        if names[0] in ("Skip", "Assume") or (names[0] == "Assert" and "Skip" in names[-1]):
            return Act.MAY_SKIP
        if names == ["Assert", "Fail"]:
            return Act.FAILS
        asserts = any(is_assertion_name(name) or _CHECKS.fullmatch(name) for name in names)
        return Act.ASSERTS if asserts and names[-1] != "Should" else None

    def muffled(self, node: Node) -> Iterable[Node | None]:
        return flow.swallowed(node, _FAILURES)


def _plain(name: Node | None) -> str:
    return text(name).partition("<")[0]


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_c_sharp.language(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    file.visit(file.root, Scope(shared=True))
    return file.outline


class _File(Reader):
    OPENER = r"\[(Fact|Theory|Test)"

    def visit(self, holder: Node, scope: Scope) -> None:
        for node in parts(holder):
            if node.type == "class_declaration":
                self._class(node, scope)
            elif node.type == "method_declaration":
                self._method(node, scope)
            elif node.type == "preproc_if":
                shown = f"if {text(part(node, 'condition'))}"
                inner = scope.marked(snippet(shown, shown))
                self.visit(node, inner.skipped("#if false" if shown == "if false" else ""))
            elif "namespace" in node.type or node.type.startswith(("declaration_list", "preproc")):
                self.visit(node, scope)

    def _class(self, node: Node, scope: Scope) -> None:
        members = parts(part(node, "body"))
        fields = (x for x in members if x.type == "field_declaration")
        variables = (x for field in fields for x in below(field, "variable_declarator"))
        setup = (
            x
            for x in members
            if x.type == "constructor_declaration"
            or any(name.endswith(("SetUp", "Initialize")) for name, _ in _attributes(x))
        )
        scope = self._annotated(node, scope).within(text(part(node, "name")))
        scope = scope.sharing(
            [CSharp.scan(part(each, "body")) for each in setup],
            {text(part(each, "name")): CSharp.scan(*parts(each)[1:]) for each in variables},
        )
        self.visit(part(node, "body") or node, scope)

    def _method(self, node: Node, scope: Scope) -> None:
        name, marks = part(node, "name") or node, _attributes(node)
        code = CSharp.scan(part(node, "parameters"), part(node, "body"))
        if not any(_TEST.fullmatch(kind) for kind, _ in marks):
            self.outline.add_helper(text(name), code)
            return
        scope = self._annotated(node, scope)
        if rows := [mark for kind, mark in marks if kind in _ROWS]:
            scope = scope.over(CSharp.table(rows))
        if any("ExpectedResult" in text(mark) for mark in rows):  # NUnit checks what it returns
            code.assertions.append(snippet("ExpectedResult", code.shape))
        self.add(node, text(name), code, scope)

    def _annotated(self, node: Node, scope: Scope) -> Scope:
        scope = self.commented(scope, node)
        for kind, mark in _attributes(node):
            shown = f"[{written(mark)}]"
            is_skipped = kind not in _ROWS and re.search(
                r"\bSkip ?= ?(?!null)(?!.*Skip(When|Unless))", shown
            )
            scope = scope.labelled("" if kind in _ROWS else shown)
            if kind in ("Ignore", "Explicit") or is_skipped:
                scope = scope.skipped(shown)
            elif _CHOOSING.fullmatch(kind) or re.search(r"\b(Skip\w*|Ignore) ?=", shown):
                scope = scope.marked(snippet(shown, CSharp.scan(mark).shape))
            elif kind == "ExpectedException":
                scope = replace(scope, inverted=shown)
        return scope


def _attributes(node: Node) -> list[tuple[str, Node]]:
    marks = [mark for each in parts(node) if each.type == "attribute_list" for mark in parts(each)]
    names = (text(part(mark, "name")).rpartition(".")[2] for mark in marks)
    return [(name.removesuffix("Attribute"), mark) for name, mark in zip(names, marks, strict=True)]
