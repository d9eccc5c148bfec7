"""JUnit and TestNG tests."""

import re
from collections.abc import Iterable
from typing import ClassVar

import tree_sitter_java
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.sources.protocol import (
    Code,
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

_TEST = regex(r"\w*Test|TestFactory|TestTemplate|Theory|Property")
_CHOOSING = regex(r"(Enabled|Disabled)\w+|Tags?|Category")
_FAILURES = r"\b(Throwable|Error|Assertion\w*Error|ComparisonFailure)\b"
_TYPES = ("class_declaration", "interface_declaration")


class Java(Scanner):
    CHAINS: ClassVar = {"method_invocation"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type != "method_invocation":
            return []  # a class or a variable, so that a static import changes nothing
        owner = part(node, "object")
        link = Link(text(part(node, "name")), parts(part(node, "arguments")), node)
        return [*Java.links(owner), link] if owner else [link]

    def act(self, links: list[Link]) -> Act | None:
        names, given = [link.name for link in links], self.operands(links)[:1]
        if (names[0], *given) in (("assumeTrue", "false"), ("assumeFalse", "true")):
            return Act.SKIPS
        if names[0].startswith("assum"):
            return Act.MAY_SKIP
        if names in (["fail"], ["abort"]):
            return Act.FAILS if names == ["fail"] else Act.SKIPS
        if names == ["assertThat"] and len(links[0].arguments or ()) == 1:
            return None  # no matcher follows
        verifies = re.match(r"(\w+\.)?(verify|expect)", text(links[0].node)) or "andExpect" in names
        return Act.ASSERTS if verifies or any(map(is_assertion_name, names)) else None

    def muffled(self, node: Node) -> Iterable[Node | None]:
        return flow.swallowed(node, _FAILURES)

    def closure_name(self, statement: Node) -> str:
        value = part(declarator := part(statement, "declarator"), "value")
        return text(part(declarator, "name")) if value and value.type == "lambda_expression" else ""


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_java.language(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    for node in parts(file.root):
        if node.type in _TYPES:
            file.visit(node, Scope(shared=True))
    return file.outline


class _File(Reader):
    OPENER = r"Test|\bvoid\b"

    def __init__(self, root: Node, source: str) -> None:
        super().__init__(root, source)
        self._is_junit3 = not re.search(r"junit\.(Test|jupiter|\*)|testng", source)
        self._methods: dict[str, Node] = {}

    def visit(self, declaration: Node, scope: Scope) -> None:
        members = parts(part(declaration, "body"))
        methods = [member for member in members if member.type == "method_declaration"]
        self._methods |= {text(part(method, "name")): method for method in methods}
        fields = [part(x, "declarator") for x in members if x.type == "field_declaration"]
        setup = [x for x in methods if text(part(x, "name")) == "setUp" or _has(x, "Before.*")]
        if scope.groups and not _has(declaration, "Nested"):
            scope = scope.marked(snippet("class without @Nested", "not nested"))
        scope = self._annotated(declaration, scope).within(text(part(declaration, "name")))
        scope = scope.sharing(
            [Java.scan(part(method, "body")) for method in setup],
            {text(part(field, "name")): Java.scan(part(field, "value")) for field in fields},
        )
        inherits = self._is_junit3 and part(declaration, "superclass") is not None
        for member in members:
            name = text(part(member, "name"))
            if member.type in _TYPES:
                self.visit(member, scope)
            elif member not in methods:
                continue
            elif _has(member, _TEST.pattern) or (
                inherits and re.search(r"public void test\w*\(\)", text(member))
            ):
                self._test(member, scope)
            else:
                self.outline.add_helper(name, Java.scan(part(member, "body")))

    def _test(self, method: Node, scope: Scope) -> None:
        marks = _annotations(method)
        options = [x for name, x in marks if _TEST.fullmatch(name) or name == "Timeout"]
        code = Java.scan(
            *(part(x, "arguments") for x in options),
            part(method, "parameters"),
            part(method, "body"),
        )
        titles = [
            x
            for name, mark in marks
            if name == "DisplayName"
            for x in below(mark, "string_literal")
        ]
        title = nodes.string_value(titles[0]) if titles else ""
        self.add(method, text(part(method, "name")), code, self._annotated(method, scope), title)

    def _annotated(self, node: Node, scope: Scope) -> Scope:
        scope = self.commented(scope, node)
        words = [child.type for x in parts(node) if x.type == "modifiers" for child in x.children]
        # JUnit 5 passes over these in silence.
        scope = scope.marked(*(snippet(x, x) for x in words if x in ("private", "abstract")))
        for name, mark in _annotations(node):
            shown = written(mark)
            if name in ("Disabled", "Ignore") or re.search(r"\benabled ?= ?false", shown):
                scope = scope.labelled(shown).skipped(shown)
            elif _CHOOSING.fullmatch(name):
                scope = scope.labelled(shown).marked(snippet(shown, Java.scan(mark).shape))
            elif name == "DisplayName":
                scope = scope.labelled(shown)
            elif name == "Test" and re.search(r"\bexpected(Exceptions)? ?=", shown):
                scope = replace(scope, inverted=shown)
            elif name.endswith("Source"):
                scope = scope.over(self._table(name, mark, node))
        return scope

    def _table(self, name: str, mark: Node, test: Node) -> Code:
        if name != "MethodSource":
            rows = next(below(mark, "element_value_array_initializer"), None)
            return Java.table(parts(rows)) if rows else Java.scan(mark)
        named = next(
            map(nodes.string_value, below(mark, "string_literal")), text(part(test, "name"))
        )
        returned = next(below(self._methods.get(named), "return_statement"), None)
        links = Java.links(parts(returned)[0]) if parts(returned) else []
        if links and links[0].name in ("of", "asList"):
            return Java.table(links[0].arguments or ())
        return Java.scan(returned)


def _annotations(node: Node) -> list[tuple[str, Node]]:
    marks = [mark for x in parts(node) if x.type == "modifiers" for mark in parts(x)]
    return [(text(part(mark, "name")).rpartition(".")[2], mark) for mark in marks]


def _has(node: Node, pattern: str) -> bool:
    return any(re.fullmatch(pattern, name) for name, _ in _annotations(node))
