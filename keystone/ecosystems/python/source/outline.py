"""The tests of a Python module, as pytest and unittest would find them."""

import ast
from collections.abc import Iterator

from msgspec.structs import replace

from keystone.ecosystems.python.source import fakes, syntax
from keystone.ecosystems.python.source.constants import constant_outcomes
from keystone.ecosystems.python.source.marks import Marks, listed
from keystone.ecosystems.python.source.scanner import Scanner
from keystone.ecosystems.python.source.syntax import Function
from keystone.ecosystems.python.source.wrappers import muffles
from keystone.ecosystems.sources.protocol import (
    Code,
    Draft,
    Outline,
    Scope,
    comments_above,
    snippet,
)

_SETUP = {"setup", "setupclass", "setupmodule", "setupmethod", "setupfunction", "asyncsetup"}


def outline(path: str, source: str) -> Outline:
    module, is_whole = syntax.parse(source)
    return replace(_Module(source, module).outline, unparsed=not is_whole)


class _Module:
    def __init__(self, source: str, module: ast.Module) -> None:
        statements = [x for x in module.body if not isinstance(x, Function | ast.ClassDef)]
        top = [node for statement in statements for node in ast.walk(statement)]
        self._imports = dict(fakes.imports(top))
        self.outline = Outline(imports=self._imports, patched=fakes.patched(top, self._imports))
        helpers = [x for x in module.body if isinstance(x, Function) and not _is_test(x)]
        self._mufflers = {node.name for node in helpers if muffles(node)}
        for node in helpers:
            if _is_setup(node) or node.name.startswith("pytest_"):
                self.outline.patched |= self._patched(list(ast.walk(node)))
        self._lines = source.split("\n")
        self._marks = Marks(self._lines, dict(_assignments(module.body)))
        self.outline.tests = self._members(module.body, Scope())

    def _members(self, body: list[ast.stmt], scope: Scope) -> list[Draft]:
        scope = self._with_settings(body, scope)
        found: dict[str, list[Draft]] = {}  # by name, since a later definition hides an earlier
        for node, inner in self._statements(body, scope):
            if isinstance(node, ast.ClassDef):
                found[node.name] = self._members(node.body, self._class_scope(node, inner))
            elif isinstance(node, Function) and _is_test(node):
                found[node.name] = [self._test(node, inner)]
            elif isinstance(node, Function):
                self.outline.add_helper(node.name, self._code(node))
            elif isinstance(node, ast.Assign | ast.Delete):
                for name in _hidden_by(node):
                    found.pop(name, None)
                for name, value in _assignments([node]):
                    if name in found and isinstance(value, ast.Lambda | ast.Name):
                        found[name] = [self._rebound(name, value, inner)]
                    elif isinstance(value, ast.Lambda) and not scope.groups:
                        self.outline.add_helper(name, self._value(value))
        return [draft for drafts in found.values() for draft in drafts]

    def _statements(self, body: list[ast.stmt], scope: Scope) -> Iterator[tuple[ast.stmt, Scope]]:
        """The statements of a module or class, with those inside its conditions."""
        for node in body:
            if isinstance(node, ast.If):
                text = f"if {syntax.written(node.test, self._lines)}"
                marker = snippet(text, Scanner(self._lines).shape(node.test))
                known = syntax.truth(node.test)
                for branch, dead in ((node.body, known is False), (node.orelse, known is True)):
                    inner = scope.marked(marker).skipped(text if dead else "")
                    yield from self._statements(branch, inner)
            elif isinstance(node, ast.Try):
                yield from self._statements(node.body + node.orelse, scope)
            elif isinstance(node, ast.With):
                yield from self._statements(node.body, scope)
            else:
                yield node, scope

    def _with_settings(self, body: list[ast.stmt], scope: Scope) -> Scope:
        """Adds what a module or a class says about all of its tests."""
        constants = {}
        for name, value in _assignments(body):
            if not self._is_alias(value):
                constants[name] = self._value(value)
            if name == "pytestmark":
                scope = self._marks.apply(scope, listed(value))
            elif name == "__test__" and syntax.truth(value) is False:
                scope = scope.marked(snippet("__test__ = False", name))
        scanner = Scanner(self._lines)
        scanner.block([node for node in body if not isinstance(node, Function | ast.ClassDef)])
        setup = [self._code(x) for x in body if isinstance(x, Function) and _is_setup(x)]
        scope = scope.skipped(scanner.code.skip).marked(*scanner.code.markers)
        return scope.sharing(setup, constants)

    def _is_alias(self, value: ast.expr) -> bool:
        is_name = isinstance(value, ast.Name | ast.Attribute)
        return is_name and syntax.dotted(value).partition(".")[0] in self._imports

    def _value(self, value: ast.expr) -> Code:
        scanner = Scanner(self._lines)
        scanner.code.shape = scanner.shape(value)
        return scanner.code

    def _class_scope(self, node: ast.ClassDef, scope: Scope) -> Scope:
        scope = self._annotated(node, scope)
        bases = [name for name in map(syntax.last_name, node.bases) if name != "object"]
        # Each of these keeps pytest from collecting the class itself.
        if not bases and not node.name.startswith("Test"):
            scope = scope.marked(snippet(f"class {node.name}", "class"))
        if any(isinstance(x, Function) and x.name == "__init__" for x in node.body):
            scope = scope.marked(snippet("def __init__", "__init__"))
        return replace(scope.within(node.name), shared=True)

    def _annotated(self, node: Function | ast.ClassDef, scope: Scope) -> Scope:
        """Adds a definition's docstring, its marks, and the comments above it."""
        scope = scope.labelled(
            ast.get_docstring(node, clean=False) or "",
            *comments_above(self._lines, _first_line(node), node.lineno, ("#",)),
            self._lines[node.lineno - 1].partition("  #")[2],
        )
        return self._marks.apply(scope, node.decorator_list)

    def _test(self, node: Function, scope: Scope) -> Draft:
        lines = (node.lineno, node.end_lineno or node.lineno)
        code = self._code(node)
        if any(map(self._is_muffler, node.decorator_list)):
            code = replace(code, assertions=[], calls=set())
        return Draft(node.name, lines, code, self._annotated(node, scope))

    def _rebound(self, name: str, value: ast.expr, scope: Scope) -> Draft:
        """After `test_x = other`, it is `other` that runs under the test's name."""
        code = self._value(value)
        code.calls |= code.names
        return Draft(name, (value.lineno, value.end_lineno or value.lineno), code, scope)

    def _is_muffler(self, decorator: ast.expr) -> bool:
        if isinstance(decorator, ast.Lambda):
            return muffles(decorator)
        return isinstance(decorator, ast.Name) and decorator.id in self._mufflers

    def _patched(self, nodes: list[ast.AST]) -> set[str]:
        return fakes.patched(nodes, self._imports.keys() | dict(fakes.imports(nodes)))

    def _code(self, node: Function) -> Code:
        scanner, nodes = Scanner(self._lines), list(ast.walk(node))
        scanner.constants, scanner.mufflers = constant_outcomes(nodes), self._mufflers
        scanner.code.patched = self._patched(nodes)
        scanner.code.defined = self._imports.keys() & _local_functions(node)
        arguments = node.args.posonlyargs + node.args.args + node.args.kwonlyargs
        fixtures = sorted(x.arg for x in arguments if x.arg not in ("self", "cls"))
        scanner.code.names.update(fixtures)
        scanner.code.calls.update(fixtures)
        scanner.code.plain_calls.update(fixtures)
        scanner.code.is_method = node.col_offset > 0
        scanner.code.wrappers = [
            snippet(syntax.written(mark, self._lines), scanner.shape(mark))
            for mark in filter(self._marks.is_code, node.decorator_list)
        ]
        head = [type(node).__name__, *fixtures, *map(scanner.shape, node.args.defaults)]
        head += [wrapper.digest for wrapper in scanner.code.wrappers]
        scanner.code.shape = " ".join(head) + scanner.block(node.body)
        return scanner.code


def _assignments(body: list[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((x.id, node.value) for x in targets if isinstance(x, ast.Name))


def _local_functions(node: Function) -> set[str]:
    lambdas = {name for name, value in _assignments(node.body) if isinstance(value, ast.Lambda)}
    return lambdas | {inner.name for inner in node.body if isinstance(inner, Function)}


def _hidden_by(node: ast.Assign | ast.Delete) -> Iterator[str]:
    """The names that `del test_x`, `test_x = None` or `test_x.__test__ = False` take away."""
    value = node.value if isinstance(node, ast.Assign) else None
    if value is None or isinstance(value, ast.Constant):
        yield from (syntax.dotted(target).removesuffix(".__test__") for target in node.targets)


def _first_line(node: Function | ast.ClassDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def _is_test(node: Function) -> bool:
    kinds = map(syntax.last_name, node.decorator_list)
    return node.name.startswith("test") and not any(x in ("fixture", "property") for x in kinds)


def _is_setup(node: Function) -> bool:
    return node.name.lower().replace("_", "") in _SETUP or any(
        isinstance(mark, ast.Call) and any(word.arg == "autouse" for word in mark.keywords)
        for mark in node.decorator_list
    )
