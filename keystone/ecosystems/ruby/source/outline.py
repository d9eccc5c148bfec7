"""The examples and test methods of a Ruby file."""

import re

import tree_sitter_ruby
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.ruby.source.scanner import Ruby
from keystone.ecosystems.sources.protocol import (
    Code,
    Draft,
    Outline,
    Scope,
    snippet,
)
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.constants import truth
from keystone.ecosystems.sources.trees.nodes import part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex

_GROUP = regex(r"[xf]?(describe|context|feature)|shared_(examples(_for)?|context)")
_EXAMPLE = regex(r"[xf]?(it|specify|example|scenario)|its|focus|skip|pending|test|should")
_INCLUSIONS = {"it_behaves_like", "it_should_behave_like", "include_examples"}
_LOOPS = {"each", "each_pair", "each_with_index"}
_BODIES = {"program", "body_statement", "block_body"}


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_ruby.language(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    file.visit(file.root, Scope())
    return file.outline


class _File(Reader):
    OPENER = r"\b(it|test|def|describe)\b"
    COMMENTS = ("#",)

    def __init__(self, root: Node, source: str) -> None:
        super().__init__(root, source)
        self._bound: dict[str, Node] = {}
        self._methods: dict[tuple[str, ...], Draft] = {}

    def visit(self, node: Node | None, scope: Scope) -> None:
        if node is None:
            return
        if node.type in _BODIES:
            scope = self._with_shared(parts(node), scope)
        if node.type in flow.BRANCHES:
            for arm, inner in flow.arms_with_scopes(node, scope):
                self.visit(arm, inner)
        elif node.type in ("class", "module"):
            inner = self.commented(scope, node).within(text(part(node, "name")))
            self.visit(part(node, "body"), replace(inner, shared=True))
        elif node.type in ("method", "singleton_method"):
            self._method(node, scope)
        elif node.type == "call":
            self._call(node, scope)
        else:
            for child in node.named_children:
                self.visit(child, scope)

    def _with_shared(self, statements: tuple[Node, ...], scope: Scope) -> Scope:
        setup, constants = [], {}
        for node in statements:
            name = text(part(node, "method") or part(node, "name") or part(node, "left"))
            body = part(node, "block") or part(node, "body")
            if name in ("before", "setup", "around", "before_setup"):
                setup.append(Ruby.scan(body))
            elif name in ("let", "let!", "subject", "subject!"):
                given = text(next(iter(parts(part(node, "arguments"))), None)).lstrip(":")
                constants[given or "subject"] = Ruby.scan(body)
            elif node.type == "assignment" and (value := part(node, "right")):
                self._bound[name] = value
                constants[name] = Ruby.scan(value)
        return scope.sharing(setup, constants)

    def _method(self, node: Node, scope: Scope) -> None:
        name, code = text(part(node, "name")), Ruby.scan(part(node, "body"))
        if not (name.startswith("test_") and node.type == "method" and scope.groups):
            self.outline.add_helper(name, code)
            self.visit(part(node, "body"), replace(scope, shared=True))
            return
        if hidden := self._methods.get((*scope.groups, name)):
            self.outline.tests.remove(hidden)
        self._methods[*scope.groups, name] = self.add(node, name, code, self.commented(scope, node))

    def _call(self, node: Node, scope: Scope) -> None:
        method, block, owner = (
            text(part(node, "method")),
            part(node, "block"),
            part(node, "receiver"),
        )
        arguments = parts(part(node, "arguments"))
        if method in _LOOPS:
            self.visit(block, scope.over(self._table(owner)))
        elif text(owner) not in ("", "RSpec"):
            self.visit(block, scope)
        elif _GROUP.fullmatch(method):
            inner = _modified(self.commented(scope, node), node, method).within(_title(arguments))
            self.visit(block, replace(inner, shared=inner.shared or method.startswith("shared")))
        elif method in _INCLUSIONS:
            code = Ruby.scan(*arguments, block)
            code.assertions.append(snippet(written(node), code.shape))
            self.add(node, f"behaves like {_title(arguments)}", code, scope)
        elif _EXAMPLE.fullmatch(method) and (block or (arguments and method.endswith("it"))):
            self._example(node, method, _title(arguments), scope)
        else:
            self.visit(block, scope)

    def _example(self, node: Node, method: str, title: str, scope: Scope) -> None:
        scope = _modified(self.commented(scope, node), node, method)
        block = part(node, "block")
        code = Ruby.scan(part(block, "body"))
        if method == "test":  # Rails makes a method of it
            self.add(node, "test_" + re.sub(r"\s+", "_", title), code, scope, title)
        else:
            name = WILDCARD if method == "its" else title
            self.add(node, name, code, scope if block else scope.skipped(written(node)))

    def _table(self, node: Node | None) -> Code:
        node = self._bound.get(text(node), node)
        if text(part(node, "method")) == "freeze":
            node = part(node, "receiver")
        is_literal = node is not None and node.type.endswith(("array", "hash"))
        return Ruby.table(parts(node)) if is_literal else Ruby.scan(node)


def _title(arguments: tuple[Node, ...]) -> str:
    """An example with no title gets one from its matcher when it runs."""
    words = [
        nodes.string_value(x) if x.type == "string" else text(x).removeprefix(":")
        for x in arguments[:2]
        if x.type in ("string", "constant", "scope_resolution")
        or (x.type == "simple_symbol" and x == arguments[0])
    ]
    return " ".join(words) or WILDCARD


def _modified(scope: Scope, call: Node, method: str) -> Scope:
    """Applies `xit`, `fit` and metadata alike."""
    tags = [(text(x).lstrip(":"), "true", text(x)) for x in _metadata(call) if x.type != "pair"]
    tags += [
        (text(part(x, "key")).strip(":"), text(part(x, "value")), written(x))
        for x in _metadata(call)
        if x.type == "pair"
    ]
    if method.startswith("x") or method in ("skip", "pending"):
        scope = scope.skipped(method)
    elif method.startswith("f") and method != "feature":
        tags.append(("focus", "true", method))
    for key, value, shown in tags:
        if key == "focus" and truth(value):
            scope = replace(scope, focus_line=nodes.line(call))
        elif (key in ("skip", "pending") and truth(value)) or (key, value) == ("if", "false"):
            scope = scope.skipped(shown)
        else:
            scope = scope.labelled(shown).marked(snippet(shown, key + value.replace("'", '"')))
    return scope


def _metadata(call: Node) -> list[Node]:
    arguments = parts(part(call, "arguments"))
    return [
        x for i, x in enumerate(arguments) if x.type == "pair" or (i and x.type == "simple_symbol")
    ]
