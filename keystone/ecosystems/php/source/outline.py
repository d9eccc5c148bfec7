"""PHPUnit's test methods and Pest's closures."""

import re

import tree_sitter_php
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.php.source.scanner import Php
from keystone.ecosystems.sources.protocol import (
    Code,
    Outline,
    Scope,
    snippet,
)
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.constants import truth
from keystone.ecosystems.sources.trees.nodes import Link, below, part, parts, text, written
from keystone.ecosystems.sources.trees.reader import Reader
from keystone.model.sources import WILDCARD
from keystone.text.patterns import regex
from keystone.text.words import words_of

_CHOOSING = regex(r"group|requires\w*|depends\w*|skip\w*|only\w+", re.I)


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_php.language_php(), source)


def outline(path: str, source: str) -> Outline:
    file = _File(syntax_tree(path, source), source)
    file.visit(file.root, Scope())
    return file.outline


class _File(Reader):
    OPENER = r"(?i)test|\bit\("
    COMMENTS = (*nodes.C_COMMENTS, "# ")

    def visit(self, block: Node | None, scope: Scope) -> None:
        statements = [flow.unwrapped(statement) for statement in parts(block)]
        chains = [Php.links(x) for x in statements if x.type in Php.CHAINS]
        setup = (x[0].arguments or () for x in chains if x[0].name == "beforeEach")
        scope = scope.sharing([Php.scan(*given) for given in setup], {})
        for node in statements:
            if node.type in ("class_declaration", "trait_declaration"):
                self._class(node, scope)
            elif node.type == "function_definition":
                self.outline.add_helper(text(part(node, "name")), Php.scan(part(node, "body")))
            elif node.type in Php.CHAINS:
                self._closure(node, scope)
            elif node.type in flow.BRANCHES:
                for arm, inner in flow.arms_with_scopes(node, scope):
                    self.visit(part(arm, "body") or arm, inner)
            else:
                self.visit(part(node, "body"), scope)

    def _class(self, node: Node, scope: Scope) -> None:
        members = parts(part(node, "body"))
        methods = {text(part(x, "name")): x for x in members if x.type == "method_declaration"}
        scope = self._annotated(node, scope, methods).within(text(part(node, "name")))
        scope = replace(scope, shared=True).sharing(
            [Php.scan(part(x, "body")) for name, x in methods.items() if name.startswith("setUp")],
            {text(parts(x)[0]): Php.scan(*parts(x)[1:]) for x in below(node, "const_element")},
        )
        may_test = node.type == "trait_declaration" or any(
            child.type == "base_clause" and "Test" in text(child) + scope.groups[-1]
            for child in parts(node)
        )
        for name, method in methods.items():
            code = Php.scan(part(method, "body"))
            is_marked = name.startswith("test") or "test" in dict(self._marks(method))
            hidden = re.search(r"\b(private|protected|abstract)\b", _heading(method))
            if not (may_test and is_marked) or hidden:
                self.outline.add_helper(name, code)
                continue
            # Pest reports a method by its words.
            title = " ".join(words_of(name.removeprefix("test"))).capitalize()
            self.add(method, name, code, self._annotated(method, scope, methods), title)

    def _marks(self, node: Node) -> list[tuple[str, str]]:
        """Attributes and annotations alike, by their names in lower case."""
        above = node.prev_named_sibling
        notes = text(above) if above and text(above).startswith("/**") else ""
        marks = re.findall(r"@(\w+)[ \t]*([^\n*]*)", notes)
        for each in below(part(node, "attributes"), "attribute"):
            given = " ".join(text(x).strip("'\"") for x in parts(part(each, "parameters")))
            marks.append((text(parts(each)[0]).rpartition("\\")[2], given))
        return [(name.lower(), value.strip()) for name, value in marks]

    def _annotated(self, node: Node, scope: Scope, methods: dict[str, Node]) -> Scope:
        scope = self.commented(scope, node)
        for name, value in self._marks(node):
            shown = f"@{name} {value}"
            if _CHOOSING.fullmatch(name):
                scope = scope.labelled(shown).marked(snippet(shown, shown))
            elif name == "testdox":
                scope = scope.labelled(shown)
            elif name == "dataprovider":
                scope = scope.over(_provided(methods.get(value)))
            elif name == "testwith":
                scope = scope.over(Code(rows=[snippet(value, "".join(value.split()))]))
        return scope

    def _closure(self, node: Node, scope: Scope) -> None:
        first, *modifiers = Php.links(node)
        if first.name not in ("test", "it", "describe", "todo", "arch") or not first.arguments:
            return
        title, *body = first.arguments
        name = nodes.string_value(title) if "string" in title.type else WILDCARD
        scope = self.commented(scope, node)
        scope, checks = _modified(scope, modifiers)
        if first.name == "describe":
            self.visit(part(body[0], "body") if body else None, scope.within(name))
            return
        name = f"it {name}" if first.name == "it" else name
        code = Php.scan(*(part(each, "body") for each in body))
        code.assertions += [snippet(f"->{link.name}", _shape(link)) for link in checks]
        code.shape += "".join(map(_shape, checks))
        scope = scope if body or checks else scope.skipped(written(node))
        method = "__pest_evaluable_" + re.sub(r"\W", "_", name)  # in Pest 2's early reports
        self.add(node, name, code, scope, method)


def _modified(scope: Scope, modifiers: list[Link]) -> tuple[Scope, list[Link]]:
    """Also gives the links that are checks, such as `->throws()` or `->expect()->toBe()`."""
    checks = []
    for link in modifiers:
        given = link.arguments or ()
        shown = f"->{link.name}({', '.join(map(written, given))})"
        always = not given or "string" in given[0].type or truth(text(given[0]))
        if link.name == "todo" or (link.name == "skip" and always):
            scope = scope.skipped(shown)
        elif link.name == "only":
            scope = replace(scope, focus_line=nodes.line(part(link.node, "name") or link.node))
        elif link.name == "with" and given:
            is_listed = given[0].type == "array_creation_expression"
            scope = scope.over(Php.table(parts(given[0])) if is_listed else Php.scan(*given))
        elif _CHOOSING.fullmatch(link.name):
            scope = scope.labelled(shown).marked(snippet(shown, _shape(link)))
        elif link.name.startswith(("throws", "fails")):
            scope = replace(scope, inverted=shown)
            checks.append(link)
        elif link.name.startswith(("expect", "to", "assert", "not")):
            checks.append(link)
    return scope, checks


def _shape(link: Link) -> str:
    return link.name + Php.scan(*link.arguments or ()).shape


def _heading(method: Node) -> str:
    return " ".join(text(x) for x in parts(method) if x.type.endswith("modifier"))


def _provided(provider: Node | None) -> Code:
    """The rows that a data provider yields, or returns as a literal."""
    statements = [flow.unwrapped(x) for x in parts(part(provider, "body"))]
    rows = [row for x in statements if x.type == "yield_expression" for row in parts(x)]
    returned = [value for x in statements if x.type == "return_statement" for value in parts(x)]
    rows += [row for x in returned if x.type == "array_creation_expression" for row in parts(x)]
    return Php.table(rows) if rows else Php.scan(part(provider, "body"))
