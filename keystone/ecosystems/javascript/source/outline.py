"""The tests of a file, as jest, vitest, mocha, node:test, bun and their kin define them."""

import re

import tree_sitter_javascript
import tree_sitter_typescript
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.javascript.source import fakes
from keystone.ecosystems.javascript.source.scanner import FUNCTIONS, JavaScript, bare
from keystone.ecosystems.sources.protocol import (
    MAX_QUOTE,
    Code,
    Outline,
    Scope,
    quoted,
    snippet,
)
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.constants import truth
from keystone.ecosystems.sources.trees.nodes import Link, part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex
from keystone.text.words import words_of

_GROUP = regex(r"[xf]?(describe|context|suite)")
_TEST = regex(r"[xf]?(it|test|specify)")
_SETUP = regex(r"before(Each|All)?|setup")
_MODIFIERS = {
    *("", "only", "skip", "todo", "fixme", "failing", "fails", "each", "for"),
    *("skipIf", "todoIf", "runIf", "if", "concurrent", "sequential", "serial", "parallel"),
}
_OWNERS = {"t", "tap", "ctx", "context", "Deno", "QUnit", "test"}
_PLACEHOLDER = regex(r"%[sdifjoOp#$]|\$[\w#]+(\.\w+)*")


def syntax_tree(path: str, source: str) -> Node:
    if path.endswith("ts"):
        return nodes.parse(tree_sitter_typescript.language_typescript(), source)
    root = None if path.endswith("tsx") else nodes.parse(tree_sitter_javascript.language(), source)
    # TSX also reads most of Flow's annotations.
    is_sound = root is not None and not root.has_error
    return root if root and is_sound else nodes.parse(tree_sitter_typescript.language_tsx(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    file.outline.imports = dict(fakes.imports(file.root))
    file.visit(file.root, Scope())
    return file.outline


class _File(Reader):
    OPENER = r"\b(it|test|describe)\b"

    def __init__(self, root: Node, source: str) -> None:
        super().__init__(root, source)
        self._bound: dict[str, Node] = {}  # the latest value of each name, for tables
        self._depth = 0  # of tests: a function inside one is no helper

    def visit(self, node: Node, scope: Scope) -> None:
        if node.type in ("program", "statement_block"):
            self._block(node, scope)
        elif node.type == "if_statement":
            for arm, inner in flow.arms_with_scopes(node, scope):
                self.visit(arm, inner)
        elif node.type == "for_in_statement" and (body := part(node, "body")):
            self.visit(body, scope.over(self._table(part(node, "right"))))
        elif node.type != "call_expression" or not self._call(node, scope):
            for child in node.named_children:
                self.visit(child, scope)

    def _block(self, block: Node, scope: Scope) -> None:
        statements = [flow.unwrapped(statement) for statement in parts(block)]
        if not self._depth:
            scope = scope.sharing(self._setup(statements), self._declare(statements))
        for statement in statements:
            defines = statement.type.endswith(("declaration", "export_statement"))
            self.visit(statement, replace(scope, shared=True) if defines else scope)
            if flow.leaves(statement):
                scope = scope.skipped(written(statement))
            elif statement.type == "if_statement" and flow.may_leave(statement):
                scope = flow.arms_with_scopes(statement, scope)[0][1]

    def _setup(self, statements: list[Node]) -> list[Code]:
        calls = [JavaScript.links(x)[-1] for x in statements if x.type == "call_expression"]
        return [JavaScript.scan(*x.arguments or ()) for x in calls if _SETUP.fullmatch(x.name)]

    def _declare(self, statements: list[Node]) -> dict[str, Code]:
        """Notes the block's functions as helpers, and returns its constants."""
        constants = {}
        for statement in statements:
            inner = part(statement, "declaration") or statement
            declares = inner.type in ("lexical_declaration", "variable_declaration")
            for node in parts(inner) if declares else [inner]:
                name, value = text(part(node, "name")), bare(part(node, "value") or node)
                if name and value.type in FUNCTIONS:
                    self.outline.add_helper(name, JavaScript.scan(part(value, "body")))
                elif declares and not text(value).startswith(("require(", "await import(")):
                    self._bound[name] = value
                    constants[name] = JavaScript.scan(value)
        return constants

    def _call(self, node: Node, scope: Scope) -> bool:
        """Whether the call defines a test, a group or a loop of them, and has been visited."""
        links = JavaScript.links(node)
        arguments = links[-1].arguments or ()
        if node.parent and node.parent.parent and node.parent.parent.type == "program":
            self.outline.patched.update(fakes.patched(links))
        if links[-1].name in ("forEach", "map") and len(arguments) == 1:
            table = self._table(part(part(node, "function"), "object"))
            self.visit(arguments[0], scope.over(table))
            return True
        if len(links) > 1 and links[0].name in _OWNERS and links[1].name in ("test", "describe"):
            links = links[1:]
        links, scope = self._unaliased(links, scope)
        kind = links[0].name
        if not arguments or not all(link.name in _MODIFIERS for link in links[1:]):
            return False
        if _GROUP.fullmatch(kind) or (_TEST.fullmatch(kind) and self._is_titled(links)):
            self._define(node, links, scope)
            return True
        return False

    def _unaliased(self, links: list[Link], scope: Scope) -> tuple[list[Link], Scope]:
        """Reads `testOnUnix(...)` as `test(...)`, and notes what the name is bound to."""
        name, words = links[0].name, words_of(links[0].name)
        value = self._bound.get(name)
        kinds = re.findall(r"\b(?:it|test|describe)\b", text(value)[:MAX_QUOTE]) + words[:1]
        kind = next((x for x in kinds if x in ("it", "test", "describe")), None)
        arguments = links[-1].arguments or ()
        defines = len(arguments) > 1 and bare(arguments[-1]).type in FUNCTIONS
        if not (kind and defines and _title(arguments[0]) != WILDCARD):
            return links, scope
        shown = f"{name} = {written(value)}" if value else name
        if value and re.fullmatch(r"\w+\.(skip|todo)", text(value)):
            scope = scope.skipped(shown)
        elif name != kind or "skip" in shown:
            scope = scope.marked(snippet(shown, name + JavaScript.scan(value).shape))
        return [replace(links[0], name=kind), *links[1:]], scope

    def _is_titled(self, links: list[Link]) -> bool:
        """Tells `it("is pending")` from `test.skip(isMobile)` and `test.each(rows)`."""
        first, *rest = links[-1].arguments or ()
        if links[-1].name in ("each", "for", "skipIf", "runIf", "if"):
            return False
        if first.type in ("string", "template_string"):
            return bool(rest) or not self._depth
        return any(bare(argument).type in FUNCTIONS for argument in rest)

    def _define(self, node: Node, links: list[Link], scope: Scope) -> None:
        first, *rest = map(bare, links[-1].arguments or ())
        name = _title(first)
        if any(link.name in ("each", "for") for link in links):
            name = _PLACEHOLDER.sub(WILDCARD, name).replace("%%", "%")
        scope = self._modified(self.commented(scope, node), links, rest, nodes.line(node))
        body = [x for x in rest if x.type not in ("object", "number")]
        if _TEST.fullmatch(links[0].name):
            options = [x for x in rest if x.type == "number"]
            inner = scope if body else scope.skipped(written(node))
            code = JavaScript.scan(*body, *options)
            code.calls.update(text(x) for x in body if x.type == "identifier")
            self.add(node, name, code, inner)
            if not any(re.search(r"\b(test|it)\s*[(.]", text(x)) for x in body):
                return
        self._depth += (is_test := bool(_TEST.fullmatch(links[0].name)))
        for function in body:
            self.visit(function, scope.within(name))
        self._depth -= is_test

    def _modified(self, scope: Scope, links: list[Link], rest: list[Node], line: int) -> Scope:
        """Applies `.skip`, `xit` and `{skip: true}` alike."""
        shown = ".".join(link.name for link in links if link.name)
        prefix = {"x": "skip", "f": "only"}.get(links[0].name[0], "")
        scope = _applied(scope, prefix, None, shown, line)
        for link in links[1:]:
            given = link.arguments[0] if link.arguments and link is not links[-1] else None
            if link.name in ("each", "for"):
                scope = scope.over(self._table(given))
            else:
                said = f"{shown}({written(given)})" if given else shown
                scope = _applied(scope, link.name, given, said, line)
        for pair in (pair for x in rest if x.type == "object" for pair in parts(x)):
            key = text(part(pair, "key") or pair).strip("'\"")
            scope = _applied(scope, key, part(pair, "value") or pair, written(pair), line)
        return scope

    def _table(self, node: Node | None) -> Code:
        node = node and bare(self._bound.get(text(node), node))
        if node and node.type == "array":
            rows = JavaScript.table(x for x in parts(node) if x.type != "spread_element")
            rows.shape = JavaScript.scan(
                *(x for x in parts(node) if x.type == "spread_element")
            ).shape
            return rows
        code = JavaScript.scan(node)
        if node and node.type == "template_string":
            rows_text = [row for row in text(node).splitlines() if "${" in row]
            code.rows = [
                snippet(quoted(x), "".join(x.replace("'", '"').split())) for x in rows_text
            ]
            code.shape = ""
        return code


def _applied(scope: Scope, modifier: str, given: Node | None, shown: str, line: int) -> Scope:
    known = True if given is None else truth(text(given))
    if modifier in ("runIf", "if"):
        modifier, known = "skip", None if known is None else not known
    if modifier in ("tag", "tags"):
        return scope.labelled(shown).marked(snippet(shown, JavaScript.scan(given).shape))
    if known is False:
        return scope
    if modifier == "only":
        return replace(scope, focus_line=line)
    if modifier in ("failing", "fails", "expectFailure"):
        return replace(scope, inverted=shown)
    if modifier in ("skip", "todo", "fixme", "skipIf", "todoIf"):
        marker = snippet(shown, JavaScript.scan(given).shape)
        return scope.skipped(shown) if known else scope.marked(marker)
    return scope


def _title(node: Node) -> str:
    if node.type in ("string", "template_string"):
        return nodes.string_value(node)
    if node.type == "binary_expression":
        return "".join(_title(bare(side)) for side in parts(node))
    return WILDCARD
