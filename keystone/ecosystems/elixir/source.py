"""ExUnit tests. The grammar has no statements: `test`, `if` and `def` are all calls."""

import re
from collections.abc import Iterable
from typing import ClassVar

import tree_sitter_elixir
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.sources.protocol import (
    Code,
    Outline,
    Scope,
    snippet,
)
from keystone.ecosystems.sources.trees import nodes
from keystone.ecosystems.sources.trees.constants import truth
from keystone.ecosystems.sources.trees.nodes import Link, below, part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex

_ASSERTION = regex(r"(assert|refute)(_\w+)?|catch_(error|exit|throw)")
_RESCUES_FAILURES = regex(r"\s*(rescue|catch)\s+(\w+(, *\w+)?|.*AssertionError.*?) *->")


class Elixir(Scanner):
    CHAINS: ClassVar = {"call"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        return [Link(_called(node), _arguments(node), node)]

    def act(self, links: list[Link]) -> Act | None:
        if links[0].name == "flunk":
            return Act.FAILS
        return Act.ASSERTS if _ASSERTION.fullmatch(links[0].name) else None

    def muffled(self, node: Node) -> Iterable[Node | None]:
        if node.type == "do_block" and any(map(_swallows, parts(node))):
            return parts(node)
        return _body(node) if _is_never_entered(node) else ()

    def closure_name(self, statement: Node) -> str:
        value = part(statement, "right")
        defines = value and value.type == "anonymous_function"
        return text(part(statement, "left")) if defines and " = " in text(statement) else ""


def _called(node: Node | None) -> str:
    target = part(node, "target")
    return text(part(target, "right") or target)


def _arguments(call: Node | None) -> tuple[Node, ...]:
    return next((parts(child) for child in parts(call) if child.type == "arguments"), ())


def _body(call: Node) -> list[Node]:
    """The statements between `do` and `end`, or after `do:`."""
    blocks = (child for child in parts(call) if child.type == "do_block")
    pairs = (pair for x in _arguments(call) if x.type == "keywords" for pair in parts(x))
    short = (part(pair, "value") for pair in pairs if text(pair).startswith("do:"))
    return [
        *(x for block in blocks for x in parts(block) if x.type != "else_block"),
        *filter(None, short),
    ]


def _is_never_entered(node: Node) -> bool:
    name = _called(node)
    return name in ("if", "unless") and truth(text(next(iter(_arguments(node)), None))) is (
        name == "unless"
    )


def _swallows(clause: Node) -> bool:
    catches = clause.type.endswith("_block") and _RESCUES_FAILURES.match(text(clause))
    return bool(catches) and not re.search(r"raise\b|\b(flunk|assert)", text(clause))


def _code(call: Node) -> Code:
    block = [child for child in parts(call) if child.type == "do_block"]
    return Elixir.scan(*block or _body(call))


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_elixir.language(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    file.visit(list(parts(file.root)), Scope())
    return file.outline


class _File(Reader):
    OPENER = r"\b(test|describe)\b"
    COMMENTS = ("#",)

    def visit(self, statements: list[Node], scope: Scope) -> None:
        attributes = [part(x, "operand") for x in statements if x.type == "unary_operator"]
        scope = scope.sharing(
            [_code(x) for x in statements if _called(x) in ("setup", "setup_all")],
            {_called(x): Elixir.scan(*_arguments(x)) for x in attributes},
        )
        tags: list[Node] = []  # which wait for the next test
        for node in statements:
            name = _called(part(node, "operand") or node)
            if name in ("moduletag", "describetag"):
                scope = _tagged(scope, node)
            elif name == "tag":
                tags.append(node)
            elif name in ("test", "property", "doctest") and _arguments(node):
                self._test(node, tags, scope)
                tags = []
            else:
                self._other(node, name, scope)

    def _other(self, node: Node, name: str, scope: Scope) -> None:
        first = next(iter(_arguments(node)), node)
        if name in ("defmodule", "describe"):
            scope = self.commented(scope, node).within(_title(first))
        elif name in ("def", "defp", "defmacro", "defmacrop"):
            head = part(first, "left") or first  # without its guard
            self.outline.add_helper(_called(head) or text(head), _code(node))
            scope = replace(scope, shared=True)
        elif name in ("if", "unless"):
            shown = f"{name} {written(first)}"
            scope = scope.marked(snippet(shown, "".join(shown.split())))
            for other in (
                x for block in parts(node) for x in parts(block) if x.type == "else_block"
            ):
                self.visit(list(parts(other)), scope)
            scope = scope.skipped(shown if _is_never_entered(node) else "")
        elif name == "for":
            rows = part(first, "right")
            scope = scope.over(
                Elixir.table(parts(rows)) if rows and rows.type == "list" else Elixir.scan(rows)
            )
        if body := _body(node):
            self.visit(body, scope)

    def _test(self, node: Node, tags: list[Node], scope: Scope) -> None:
        scope = self.commented(scope, node, *tags)
        for tag in tags:
            scope = _tagged(scope, tag)
        name, code = _title(_arguments(node)[0]), _code(node)
        if _called(node) == "doctest":
            name, code = f"doctest {WILDCARD}{name}{WILDCARD}", Elixir.scan(node)
            code.assertions.append(snippet(written(node), code.shape))
        elif not _body(node):
            scope = scope.skipped(written(node))
        self.add(node, name, code, scope)


def _title(node: Node) -> str:
    if node.type == "alias":
        return text(node)
    return nodes.string_value(node) if node.type in ("string", "sigil") else WILDCARD


def _tagged(scope: Scope, tag: Node) -> Scope:
    shown = written(tag)
    skips = (part(x, "value") for x in below(tag, "pair") if text(x).startswith("skip:"))
    if shown.endswith(" :skip") or any(truth(text(value)) for value in skips):
        return scope.skipped(shown)
    return scope.labelled(shown).marked(snippet(shown, "".join(shown.split())))
