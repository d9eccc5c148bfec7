"""One pass over Python code, for its canonical shape and what it asserts.

`ast.dump` differs between Python versions and a seal may outlive one, so the shape is our own.
"""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from keystone.ecosystems.python.source import syntax
from keystone.ecosystems.python.source.syntax import Function
from keystone.ecosystems.sources.protocol import Code, is_assertion_name, snippet
from keystone.model.sources import Snippet

_IGNORED_FIELDS = {"ctx", "kind", "type_comment", "annotation", "returns"}
_EXPECTATIONS = {"raises", "warns", "deprecated_call", "fail", "RaisesGroup"}
_SKIPS = {"pytest.skip", "pytest.xfail", "skip", "xfail", "self.skipTest"}


class Scanner:
    def __init__(self, lines: list[str]) -> None:
        self.code = Code()
        self.constants: dict[ast.expr, bool] = {}  # what the code around an expression decides
        self.mufflers: set[str] = set()  # the context managers that swallow failures
        self._lines = lines
        self._live = True  # a failure here would fail the test
        self._guard = ""  # the conditions under which this point is reached

    def shape(self, node: ast.AST) -> str:
        return _SPECIAL.get(type(node), Scanner._plain)(self, node)

    def block(self, statements: Sequence[ast.stmt], live: bool = True, guard: str = "") -> str:
        outer = self._live, self._guard
        self._live &= live
        self._guard += guard
        shapes = []
        inner: dict[str, slice] = {}
        for statement in statements:
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                continue  # a docstring
            before = len(self.code.assertions)
            shapes.append(self.shape(statement))
            if isinstance(statement, Function) and not statement.decorator_list:
                inner[statement.name] = slice(before, len(self.code.assertions))
            self._live &= not syntax.leaves(statement, self._truth)
        for name, assertions in reversed(inner.items()):
            if name not in self.code.names and outer[1] != "class":
                del self.code.assertions[assertions]  # defined, and never used
        self._live, self._guard = outer
        return "{" + ";".join(shapes) + "}"

    def _plain(self, node: ast.AST) -> str:
        parts = [type(node).__name__]
        for name in node._fields:
            value = None if name in _IGNORED_FIELDS else getattr(node, name, None)
            if isinstance(value, ast.AST):
                parts.append(f"{name}={self.shape(value)}")
            elif not isinstance(value, list):
                parts += [] if value is None else [f"{name}={value}"]
            elif value and isinstance(value[0], ast.stmt):
                parts.append(f"{name}={self.block(value)}")
            elif value:
                items = [self.shape(x) if isinstance(x, ast.AST) else str(x) for x in value]
                parts.append(f"{name}=[{','.join(items)}]")
        return f"({' '.join(parts)})"

    def _truth(self, node: ast.expr) -> bool | None:
        return self.constants.get(node, syntax.truth(node))

    def _snippet(self, node: ast.expr | ast.stmt, shape: str) -> Snippet:
        return snippet(syntax.written(node, self._lines), shape)

    def _asserts(self, node: ast.expr | ast.stmt, shape: str, can_fail: bool = True) -> None:
        if self._live and can_fail:
            self.code.assertions.append(self._snippet(node, self._guard + shape))

    def _skips(self, node: ast.expr | ast.stmt) -> None:
        if self._live and self._guard:
            self.code.markers.append(self._snippet(node, self._guard))
        elif self._live:
            self.code.skip = syntax.written(node, self._lines)

    def _name(self, node: ast.Name) -> str:
        self.code.names.add(node.id)
        return node.id

    def _attribute(self, node: ast.Attribute) -> str:
        self.code.names.add(node.attr)
        return f"{self.shape(node.value)}.{node.attr}"

    def _constant(self, node: ast.Constant) -> str:
        value = node.value
        text = hex(value) if type(value) is int and value.bit_length() > 64 else ascii(value)
        self.code.add_value(value if isinstance(value, str) else text)
        return text

    def _f_string(self, node: ast.JoinedStr) -> str:
        # Python 3.12 splits the literal parts differently, and adds empty ones.
        pieces = [
            ascii(part.value)[1:-1] if isinstance(part, ast.Constant) else self.shape(part)
            for part in node.values
        ]
        return "'" + "".join(pieces) + "'"

    def _assert(self, node: ast.Assert) -> str:
        shape = f"assert {self.shape(node.test)}"
        self._asserts(node, shape, self._truth(node.test) is not True)
        if isinstance(node.test, ast.Compare):
            self.code.repeats |= syntax.repeats(node.test.left, *node.test.comparators)
        return shape

    def _raise(self, node: ast.Raise) -> str:
        shape = self._plain(node)
        raised = syntax.last_name(node.exc) if node.exc else ""
        if raised == "SkipTest":
            self._skips(node)
        elif raised == "AssertionError" or (self._guard.endswith("?") and raised):
            self._asserts(node, shape)
        return shape

    def _call(self, node: ast.Call) -> str:
        full = syntax.dotted(node.func)
        name = full.rpartition(".")[2]
        asserts = name in _EXPECTATIONS or is_assertion_name(name) or full.startswith("expect.")
        outer, self.code.in_call = self.code.in_call, not asserts
        arguments = ",".join([self.shape(argument) for argument in (*node.args, *node.keywords)])
        self.code.in_call = outer
        shape = f"{self.shape(node.func)}({arguments})"
        if full in _SKIPS:
            self._skips(node)
        elif name == "importorskip":
            self.code.markers.append(self._snippet(node, shape))
        elif asserts:
            self.code.repeats |= syntax.repeats(*node.args)
            self._asserts(node, shape, not syntax.cannot_fail(name, node.args))
        if self._live:
            self.code.calls.add(name)
        is_plain = isinstance(node.func, ast.Name)
        (self.code.plain_calls if is_plain else self.code.member_calls).add(name)
        return shape

    def _branch(self, node: ast.If | ast.While) -> str:
        test, known = self.shape(node.test), self._truth(node.test)
        guard = f"{test}?" if known is None else ""
        body = self.block(node.body, known is not False, guard)
        orelse = self.block(node.orelse, known is not True, guard and f"not {guard}")
        if any(map(syntax.leaves, node.body + node.orelse)):
            self._guard += guard and f"unless {test};"
        return f"{type(node).__name__} {test}{body}{orelse}"

    def _loop(self, node: ast.For) -> str:
        head = f"for {self.shape(node.target)} in {self.shape(node.iter)}"
        body = self.block(node.body, syntax.truth(node.iter) is not False)
        return head + body + self.block(node.orelse)

    def _try(self, node: ast.Try) -> str:
        returns = any(isinstance(statement, ast.Return) for statement in node.finalbody)
        body = self.block(node.body, not (returns or any(map(syntax.swallows, node.handlers))))
        handlers = [
            (self.shape(handler.type) if handler.type else "")
            + self.block(handler.body, guard="except?")
            for handler in node.handlers
        ]
        return f"try{body}{handlers}{self.block(node.orelse)}{self.block(node.finalbody)}"

    def _with(self, node: ast.With) -> str:
        managers = (syntax.dotted(item.context_expr) for item in node.items)
        muffled = syntax.suppresses(node) or not self.mufflers.isdisjoint(managers)
        outer, self._live = self._live, self._live and not muffled
        shape = f"with {[self.shape(item) for item in node.items]}{self.block(node.body)}"
        self._live = outer
        return shape

    def _class(self, node: ast.ClassDef) -> str:
        """Its methods may be called by the code under test, without being named here."""
        outer, self._guard = self._guard, "class"
        shape = self._plain(node)
        self._guard = outer
        return shape


_SPECIAL: dict[type, Callable[[Scanner, Any], str]] = {
    ast.Name: Scanner._name,
    ast.Attribute: Scanner._attribute,
    ast.Constant: Scanner._constant,
    ast.JoinedStr: Scanner._f_string,
    ast.Assert: Scanner._assert,
    ast.Raise: Scanner._raise,
    ast.Call: Scanner._call,
    ast.If: Scanner._branch,
    ast.While: Scanner._branch,
    ast.For: Scanner._loop,
    ast.Try: Scanner._try,
    ast.With: Scanner._with,
    ast.ClassDef: Scanner._class,
}
