"""Go tests, examples and fuzz targets, and the methods of testify suites."""

import re
from typing import ClassVar

import tree_sitter_go
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.sources.protocol import (
    Code,
    Draft,
    Outline,
    Scope,
    comments_above,
    quoted,
    snippet,
)
from keystone.ecosystems.sources.trees import nodes
from keystone.ecosystems.sources.trees.nodes import Link, below, part, parts, text
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

_TEST = regex(r"(Test|Fuzz|Example)(?![a-z])\w*")
_OUTPUT = regex(r"//\s*(unordered )?output:.*", re.IGNORECASE | re.DOTALL)
_FAILS = {"Error", "Errorf", "Fatal", "Fatalf", "Fail", "Failf", "FailNow", "panic"}
_NOT_TESTING = {"fmt", "errors", "http", "status", "xerrors", "log", "logger", "slog"}
_MATCHER = regex(
    r"(Not?)?(Equal|True|False|Nil|Err|Empty|Len|Contains|Zero|Panics|Same|Greater|Less|Regexp"
    r"|ElementsMatch|JSONEq|InDelta|IsType|Eventually|Assert|Check|Expect|Should|To$)\w*"
)


class Go(Scanner):
    CHAINS: ClassVar = {"call_expression"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type == "selector_expression" and (owner := part(node, "operand")):
            return [*Go.links(owner), Link(text(part(node, "field")), None, node)]
        if node.type == "call_expression" and (callee := part(node, "function")):
            *before, last = Go.links(callee)
            return [*before, Link(last.name, parts(part(node, "arguments")), node)]
        return [Link(text(node) if node.type == "identifier" else "", None, node)]

    def act(self, links: list[Link]) -> Act | None:
        owner, last = links[0].name, links[-1]
        stands_alone = last.node.parent and last.node.parent.type == "expression_statement"
        if owner in ("assert", "require") or (owner, last.name) == ("suite", "Run"):
            return None if last.name == "New" else Act.ASSERTS
        if not stands_alone or owner in _NOT_TESTING:
            return None
        if last.name in ("Skip", "Skipf", "SkipNow"):
            return Act.MAY_SKIP if _in_subtest(last.node) else Act.SKIPS
        if last.name in _FAILS:
            return Act.FAILS
        return Act.ASSERTS if len(links) > 1 and _MATCHER.fullmatch(last.name) else None

    def operands(self, links: list[Link]) -> list[str]:
        return [operand for operand in super().operands(links) if operand != "t"]

    def note(self, node: Node, links: list[Link]) -> None:
        """A function that is handed to `Run` by name is called there."""
        if self._live and links[-1].name == "Run":
            handed = (Go.links(argument)[-1] for argument in (links[-1].arguments or ())[1:])
            self.code.calls.update(x.name for x in handed if x.name and x.arguments is None)

    def closure_name(self, statement: Node) -> str:
        values = parts(part(statement, "right"))
        defines = len(values) == 1 and values[0].type == "func_literal"
        name = text(part(statement, "left")) if defines else ""
        return name if name == "_" or statement.type == "short_var_declaration" else ""


def _in_subtest(node: Node | None) -> bool:
    return node is not None and (node.type == "func_literal" or _in_subtest(node.parent))


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_go.language(), source)


def outline(path: str, source: str) -> Outline:
    root = syntax_tree(path, source)
    lines = source.split("\n")
    found = Outline(unparsed=nodes.may_hide_tests(root, r"func.*Test"))
    functions = [x for x in parts(root) if x.type in ("function_declaration", "method_declaration")]
    bound = _bindings([node for node in parts(root) if node.type.endswith("_declaration")])
    setup = [
        Go.scan(part(x, "body")) for x in functions if text(part(x, "name")).startswith("Setup")
    ]
    shared = _constraints(root).sharing((), {name: Go.scan(x) for name, x in bound.items()})
    names = {text(part(function, "name")) for function in functions}
    for function in functions:
        name, line = text(part(function, "name")), nodes.line(function)
        output = _OUTPUT.search(text(function)) if name.startswith("Example") else None
        if not _TEST.fullmatch(name) or name == "TestMain" or (name[0] == "E" and not output):
            found.add_helper(name, Go.scan(part(function, "body")))
            continue
        scope = shared.labelled(*comments_above(lines, line, line, nodes.C_COMMENTS))
        if suite := next(below(part(function, "receiver"), "type_identifier"), None):
            scope = replace(scope.within(text(suite)), shared=True, setup=tuple(setup))
        code, scope = _with_tables(part(function, "body"), bound, names, scope)
        if output:
            expected = " ".join(output[0].replace("//", " ").split()).removesuffix(" }")
            code.assertions.append(snippet(quoted(expected), expected))
            code.shape += expected
        found.tests.append(Draft(name, (line, nodes.last_line(function)), code, scope))
    return found


def _constraints(root: Node) -> Scope:
    scope = Scope()
    for node in root.named_children:
        if text(node).startswith("//go:build"):
            scope = scope.marked(snippet(text(node), "".join(text(node).split())))
            scope = scope.skipped(text(node) if text(node).split()[1:] == ["ignore"] else "")
    return scope


def _bindings(statements: list[Node]) -> dict[str, Node]:
    bound: dict[str, Node] = {}
    for statement in statements:
        if statement.type in ("var_declaration", "const_declaration", "short_var_declaration"):
            for node in below(statement, "var_spec", "const_spec", "short_var_declaration"):
                values = parts(part(node, "value") or part(node, "right"))
                if len(values) == 1:
                    bound.setdefault(text(part(node, "name") or part(node, "left")), values[0])
    return bound


def _with_tables(
    body: Node | None, bound: dict[str, Node], functions: set[str], scope: Scope
) -> tuple[Code, Scope]:
    """Takes the rows of a table-driven test out of its body."""
    scanner = Go()
    statements = [statement for listed in parts(body) for statement in parts(listed)]
    bound = bound | _bindings(statements)
    for loop in statements:
        ranged = part(parts(loop)[0], "right") if loop.type == "for_statement" else None
        table = ranged and bound.get(text(ranged), ranged)
        rows = part(table, "body") if table and table.type == "composite_literal" else None
        if rows and rows.id not in scanner.left_out and _is_table(rows, loop):
            scanner.left_out.add(rows.id)
            scope = scope.over(Go.table(parts(rows)))
            if ".Run(" in text(loop):  # a row may name the function of its subtest
                scanner.code.calls |= functions.intersection(map(text, below(rows, "identifier")))
    return scanner.read([body]), scope


def _is_table(rows: Node, loop: Node) -> bool:
    """Not every list that a test loops over: it needs subtests, or rows with fields."""
    return ".Run(" in text(loop) or all(text(row).endswith("}") for row in parts(rows))
