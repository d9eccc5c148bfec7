"""Rust tests, wherever they stand."""

import re
from collections.abc import Iterable
from typing import ClassVar

import tree_sitter_rust
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.rust import TEST_PATHS
from keystone.ecosystems.sources.protocol import (
    Code,
    Outline,
    Scope,
    is_assertion_name,
    snippet,
)
from keystone.ecosystems.sources.trees import nodes
from keystone.ecosystems.sources.trees.nodes import Link, part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

_TEST = regex(r"(\w+::)*(\w*_)?(test|rstest|test_case|quickcheck|proptest)")
_ROW = regex(r"case(::\w+)?|test_case")
_NEVER = ("cfg(any())", "cfg(false)", "cfg(not(test))")


class Rust(Scanner):
    CHAINS: ClassVar = {"call_expression", "macro_invocation"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type == "field_expression" and (owner := part(node, "value")):
            return [*Rust.links(owner), Link(text(part(node, "field")), None, node)]
        if node.type == "call_expression" and (callee := part(node, "function")):
            *before, last = Rust.links(part(callee, "function") or callee)
            return [*before, Link(last.name, parts(part(node, "arguments")), node)]
        if node.type == "macro_invocation":
            return [Link(text(part(node, "macro")).rpartition("::")[2], parts(node)[1:], node)]
        return [
            Link(text(part(node, "name") or node) if "identifier" in node.type else "", None, node)
        ]

    def act(self, links: list[Link]) -> Act | None:
        last = links[-1]
        if last.node.type == "macro_invocation":
            if self._live:  # the grammar leaves a macro's arguments as bare tokens
                self.code.calls.update(_called_in(last.node))
            if last.name in ("panic", "unreachable", "bail"):
                return Act.FAILS
        asserts = last.name in ("unwrap_err", "expect_err", "ensure")
        return Act.ASSERTS if asserts or any(is_assertion_name(x.name) for x in links) else None

    def shape(self, node: Node) -> str:
        """In a macro, brackets after a name hold a call's arguments."""
        outer, before = self.code.in_call, node.type == "token_tree" and node.prev_sibling
        self.code.in_call |= bool(before and before.type == "identifier")
        shape = super().shape(node)
        self.code.in_call = outer
        return shape

    def operands(self, links: list[Link]) -> list[str]:
        if links[-1].node.type != "macro_invocation":
            return super().operands(links)
        operands = [""]
        for token in links[-1].node.children[-1].children[1:-1]:
            if token.type == ",":
                operands.append("")
            else:
                operands[-1] += text(token)
        return list(filter(None, operands))

    def muffled(self, node: Node) -> Iterable[Node | None]:
        """A `catch_unwind` whose result is dropped."""
        drops = node.type == "expression_statement" or (
            node.type == "let_declaration" and not text(part(node, "pattern")).strip("_")
        )
        call = parts(node)[-1] if drops and parts(node) else None
        catches = text(part(call, "function")).endswith("catch_unwind")
        return [call] if catches else ()

    def closure_name(self, statement: Node) -> str:
        if statement.type == "function_item":
            return text(part(statement, "name"))
        value = part(statement, "value") if statement.type == "let_declaration" else None
        defines = value is not None and value.type in ("closure_expression", "async_block")
        return text(part(statement, "pattern")) if defines else ""


def _called_in(macro: Node) -> Iterable[str]:
    for name in nodes.below(macro.children[-1], "identifier"):
        if text(name.next_sibling).startswith(("(", "!")):
            yield text(name)


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_rust.language(), source)


def outline(path: str, source: str) -> Outline:
    in_tests = re.search(TEST_PATHS, path) is not None
    if not in_tests and not re.search(r"#\[.*(test|quickcheck)", source):
        return Outline()
    file = _File(syntax_tree(path, source), source)
    file.module(file.root, Scope(groups=_module_path(path)), in_tests)
    return file.outline


def _module_path(path: str) -> tuple[str, ...]:
    """The modules that the file's place puts it in. Each file in `tests/` is a crate's root."""
    found = re.search(r"(?:^|/)(?:src/bin/[^/]+|src|tests/[^/]+)/(.*)\.rs$", path)
    if not found or found[1].startswith("bin/"):
        return ()
    *folders, name = found[1].split("/")
    return (*folders, *([] if name in ("lib", "main", "mod") else [name]))


class _File(Reader):
    OPENER = r"\bfn\b|#\[test"

    def module(self, body: Node | None, scope: Scope, in_tests: bool) -> None:
        """Outside `#[cfg(test)]`, functions and constants are the product's, not helpers."""
        items = parts(body)
        scope = _applied(scope, [item for item in items if item.type == "inner_attribute_item"])
        constants = [x for x in items if in_tests and x.type in ("const_item", "static_item")]
        scope = scope.sharing(
            (), {text(part(x, "name")): Rust.scan(part(x, "value")) for x in constants}
        )
        attributes: list[Node] = []
        for item in items:
            if item.type == "attribute_item":
                attributes.append(item)
            else:
                self._item(item, attributes, scope, in_tests)
                attributes = []

    def _item(self, item: Node, attributes: list[Node], scope: Scope, in_tests: bool) -> None:
        name = text(part(item, "name"))
        in_tests = in_tests or any(re.match(r"#\[cfg\(.*\btest\b", text(x)) for x in attributes)
        is_test = item.type == "function_item" and any(
            _TEST.fullmatch(_name(x)) for x in attributes
        )
        if is_test or item.type == "mod_item":
            scope = _applied(self.commented(scope, item, *attributes), attributes)
        if is_test:
            code = Rust.scan(part(item, "parameters"), part(item, "body"))
            code.shape += "".join(
                Rust.scan(x).shape for x in attributes if _name(x) == "should_panic"
            )
            self.add(item, name, code, scope)
        elif item.type == "mod_item":
            self.module(part(item, "body"), scope.within(name), in_tests)
        elif in_tests and item.type == "macro_definition":
            self.outline.add_helper(name, _macro_body(item))
        elif in_tests:
            for function in nodes.below(item, "function_item"):
                helper = Rust.scan(part(function, "body"))
                self.outline.add_helper(text(part(function, "name")), helper)


def _macro_body(definition: Node) -> Code:
    code = Rust.scan(definition)
    code.calls.update(x for x in code.names if x.isidentifier())
    return code


def _name(attribute: Node) -> str:
    return text(next(iter(parts(next(iter(parts(attribute)), None))), None))


def _applied(scope: Scope, attributes: list[Node]) -> Scope:
    if rows := [part(parts(x)[0], "arguments") for x in attributes if _ROW.fullmatch(_name(x))]:
        scope = scope.over(Rust.table(filter(None, rows)))
    for attribute in attributes:
        name, shown = _name(attribute), written(attribute)
        bare = "".join(text(attribute).split()).strip("#![]")
        if name == "ignore" or bare in _NEVER or bare == "cfg_attr(test,ignore)":
            scope = scope.labelled(shown).skipped(shown)
        elif name == "should_panic":
            scope = replace(scope, inverted=shown)
        elif (name == "cfg" and bare != "cfg(test)") or (name == "cfg_attr" and "ignore" in bare):
            scope = scope.marked(snippet(shown, bare))
    return scope
