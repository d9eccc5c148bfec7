"""Conditions and assertions that the test's own code decides."""

import ast
from collections import Counter

from keystone.ecosystems.python.source import syntax


def constant_outcomes(nodes: list[ast.AST]) -> dict[ast.expr, bool]:
    """The value of each such expression, given all the nodes of one function."""
    constants = _constants(nodes)
    known = {}
    for node in nodes:
        if isinstance(node, ast.If | ast.Assert):
            value = syntax.truth(_filled(node.test, constants))
            if value is not None:
                known[node.test] = value
            elif isinstance(node, ast.Assert) and _names_nothing(node.test):
                known[node.test] = True
    for node in nodes:
        for first, second in zip(body := _body(node), body[1:], strict=False):
            match first, second:
                case ast.If(test, [ast.Return()], []), ast.Assert(claim) if _denies(test, claim):
                    known[claim] = True
        match node:
            case ast.If(test, [ast.Assert(claim), *_], []) if syntax.is_same(test, claim):
                known[claim] = True
            case ast.If(ast.UnaryOp(ast.Not(), test), [ast.Return()], []) if _is_opt_in(test):
                known[node.test] = True
            case ast.If(test, [ast.Assert(), *_], []) if _is_opt_in(test):
                known[test] = False
    return known


def _is_opt_in(test: ast.expr) -> bool:
    """An environment variable with no default. Unlike a skip, no report shows that it was unset."""
    is_lookup = syntax.dotted(test).endswith(("environ.get", "getenv"))
    return is_lookup and isinstance(test, ast.Call) and len(test.args) == 1


def _constants(nodes: list[ast.AST]) -> dict[str, ast.expr]:
    """The local names that are bound once, to a constant."""
    bound = Counter(x.id for x in nodes if isinstance(x, ast.Name) and type(x.ctx) is ast.Store)
    bound.update(x.arg for x in nodes if isinstance(x, ast.arg))
    bound.update(name for x in nodes if isinstance(x, ast.Global) for name in x.names)
    return {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        for target in node.targets
        if isinstance(target, ast.Name) and bound[target.id] == 1
    }


def _filled(node: ast.expr, constants: dict[str, ast.expr]) -> ast.expr:
    match node:
        case ast.Name(name):
            return constants.get(name, node)
        case ast.UnaryOp(op, operand):
            return ast.UnaryOp(op, _filled(operand, constants))
        case ast.Compare(left, ops, rest):
            return ast.Compare(_filled(left, constants), ops, [_filled(x, constants) for x in rest])
    return node


def _names_nothing(node: ast.expr) -> bool:
    return not any(isinstance(inner, ast.Name) for inner in ast.walk(node))


def _body(node: ast.AST) -> list[ast.stmt]:
    return node.body if isinstance(node, syntax.Function | ast.With | ast.For) else []


def _denies(test: ast.expr, claim: ast.expr) -> bool:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return syntax.is_same(operand, claim)
        case ast.Compare(left, [ast.NotEq()], right):
            return syntax.is_same(ast.Compare(left, [ast.Eq()], right), claim)
    return False
