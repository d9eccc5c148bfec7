"""Questions about Python syntax that need no context."""

import ast
import operator
import warnings
from collections.abc import Callable
from typing import Any

from keystone.ecosystems.sources.protocol import quoted
from keystone.text.patterns import regex

Function = ast.FunctionDef | ast.AsyncFunctionDef

MAX_LEFT_OUT = 20

_STATEMENT = regex(r"[\w@]")
_CATCH_ALLS = {"AssertionError", "Exception", "BaseException", "failureException"}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def parse(source: str) -> tuple[ast.Module, bool]:
    """The module, and whether all of it is there.

    A project may use newer syntax than our Python reads, so the top-level statements that do
    not parse are left out.
    """
    lines = source.split("\n")
    for attempt in range(MAX_LEFT_OUT + 1):
        try:
            with warnings.catch_warnings(action="ignore"):  # about the user's invalid escapes
                return ast.parse("\n".join(lines)), attempt == 0
        except SyntaxError as error:
            _blank_statement(lines, min(error.lineno or 1, len(lines)) - 1)
        except (ValueError, MemoryError):
            break
    return ast.Module([], []), False


def _blank_statement(lines: list[str], index: int) -> None:
    starts = [i for i, line in enumerate(lines) if _STATEMENT.match(line)]
    first = max((i for i in starts if i <= index), default=0)
    end = min((i for i in starts if i > index), default=len(lines))
    for start in reversed([i for i in starts if i < first]):
        if not lines[start].startswith("@"):
            break
        first = start
    lines[first:end] = [""] * (end - first)


def written(node: ast.expr | ast.stmt, lines: list[str]) -> str:
    """The node's source text on one line. Columns count bytes."""
    part = "\n".join(lines[node.lineno - 1 : node.end_lineno]).encode()
    after = len(lines[(node.end_lineno or 1) - 1].encode()) - (node.end_col_offset or 0)
    return quoted(part[node.col_offset : len(part) - after].decode(errors="replace"))


def dotted(node: ast.AST) -> str:
    """`pytest.mark.skip`, for that name or a call of it."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def last_name(node: ast.AST) -> str:
    return dotted(node).rpartition(".")[2]


def is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return is_literal(node.left) and is_literal(node.right)
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return all(map(is_literal, node.elts))
    return isinstance(node, ast.Constant)


def is_same(left: ast.expr, right: ast.expr) -> bool:
    return type(left) is type(right) and ast.dump(left) == ast.dump(right)


def repeats(*sides: ast.expr) -> bool:
    """Whether the first two are the same call."""
    return len(sides) > 1 and isinstance(sides[0], ast.Call) and is_same(sides[0], sides[1])


def truth(node: ast.expr) -> bool | None:
    """The value of a condition, when the code under test has no say in it."""
    match node:
        case ast.Compare(left, [op], [right]):
            return _comparison(left, op, right)
        case ast.Constant(value):
            return bool(value)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return None if any(isinstance(item, ast.Starred) for item in items) else bool(items)
        case ast.UnaryOp(ast.Not(), operand):
            return None if (inner := truth(operand)) is None else not inner
        case ast.BoolOp(op, operands):
            decisive = isinstance(op, ast.Or)
            known = [truth(operand) for operand in operands]
            return decisive if decisive in known else None if None in known else not decisive
        case ast.IfExp(test, body, orelse) if (taken := truth(test)) is not None:
            return truth(body if taken else orelse)
        case ast.Call(ast.Name("range"), [ast.Constant(0)]):
            return False
    return None


def _comparison(left: ast.expr, op: ast.cmpop, right: ast.expr) -> bool | None:
    if isinstance(left, ast.Constant) and isinstance(right, ast.Constant):
        try:
            return bool(_COMPARISONS[type(op)](left.value, right.value))
        except (KeyError, TypeError):
            return None
    if isinstance(op, ast.GtE) and dotted(left) == "len" and is_same(right, ast.Constant(0)):
        return True
    if isinstance(op, ast.Eq | ast.Is) and is_same(left, right):
        return True
    return True if is_literal(left) and is_literal(right) else None


def cannot_fail(name: str, arguments: list[ast.expr]) -> bool:
    """For a call such as `assertTrue(True)` or `assertEqual(x, x)`."""
    if name in ("assertTrue", "assertFalse") and arguments:
        return truth(arguments[0]) is (name == "assertTrue")
    if name in ("assertEqual", "assertIs") and len(arguments) > 1:
        return _comparison(arguments[0], ast.Eq(), arguments[1]) is True
    return name in ("assertIsNone", "assertIsNotNone") and any(map(is_literal, arguments[:1]))


def leaves(statement: ast.stmt, value: Callable[[ast.expr], bool | None] = truth) -> bool:
    """Whether what follows the statement can never run."""
    if isinstance(statement, ast.If) and (known := value(statement.test)) is not None:
        return any(map(leaves, statement.body if known else statement.orelse))
    return isinstance(statement, ast.Return | ast.Raise | ast.Continue | ast.Break)


def catches_failures(caught: ast.expr | None) -> bool:
    if isinstance(caught, ast.Tuple):
        return any(map(catches_failures, caught.elts))
    return caught is None or last_name(caught) in _CATCH_ALLS


def suppresses(node: ast.With) -> bool:
    """Whether a failed assertion would end with this block and go no further."""
    return any(
        isinstance(call, ast.Call)
        and last_name(call) in ("suppress", "raises", "assertRaises")
        and any(map(catches_failures, call.args))
        and (last_name(call) == "suppress" or isinstance(node.body[-1], ast.Assert))
        for call in (item.context_expr for item in node.items)
    )


def swallows(handler: ast.ExceptHandler) -> bool:
    """Whether a failed assertion would end in this handler and go no further."""
    return catches_failures(handler.type) and not any(
        isinstance(node, ast.Raise)
        or (isinstance(node, ast.Assert) and not truth(node.test))
        or (isinstance(node, ast.Call) and last_name(node).startswith(("fail", "assert")))
        for node in ast.walk(handler)
    )
