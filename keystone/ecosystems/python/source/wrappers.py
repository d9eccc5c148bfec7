"""Decorators, context managers and pytest hooks under which a test cannot fail."""

import ast

from keystone.ecosystems.python.source import syntax

_RUNS_THE_TEST = {"obj", "function", "runtest"}


def muffles(function: syntax.Function | ast.Lambda) -> bool:
    """Whether it drops the function that it is given, or swallows the failures inside it."""
    given = {argument.arg for argument in function.args.args[:1]}
    nodes = list(ast.walk(function))
    if given and given.isdisjoint(x.id for x in nodes if isinstance(x, ast.Name)):
        return not any(isinstance(node, ast.Yield) for node in nodes) or _swallows(nodes, set())
    return _swallows(nodes, given)


def overrules(hook: syntax.Function) -> bool:
    """Whether a pytest hook reports a failed test as passed, or does not call it."""
    nodes = list(ast.walk(hook))
    if any(map(_forces_a_pass, nodes)):
        return True
    if hook.name == "pytest_pyfunc_call" and _RUNS_THE_TEST.isdisjoint(
        node.attr for node in nodes if isinstance(node, ast.Attribute)
    ):
        returned = (x.value for x in nodes if isinstance(x, ast.Return) and x.value)
        if any(map(syntax.truth, returned)):
            return True
    return hook.name in ("pytest_runtest_call", "pytest_pyfunc_call") and (
        _swallows(nodes, set()) or any(syntax.last_name(x) == "force_result" for x in nodes)
    )


def _forces_a_pass(node: ast.AST) -> bool:
    match node:
        case ast.Assign([ast.Attribute(attr="outcome")], ast.Constant("passed")):
            return True
        case ast.Assign([ast.Attribute(attr="excinfo" | "_excinfo")], ast.Constant(None)):
            return True
        case ast.Assign([ast.Attribute(attr=name)], ast.Lambda(body=ast.Constant())):
            return name.lstrip("_") in _RUNS_THE_TEST
    return False


def _swallows(nodes: list[ast.AST], given: set[str]) -> bool:
    """One that raises later, or has a last try in the open, is a retry."""
    runs = [
        node
        for node in nodes
        if isinstance(node, ast.Yield)
        or (isinstance(node, ast.Call) and syntax.dotted(node.func) in given)
    ]
    if not runs or any(isinstance(node, ast.Raise | ast.Assert) for node in nodes):
        return False
    bodies = (node.body for node in nodes if isinstance(node, ast.Try | ast.With) and _hides(node))
    hidden = {inner for body in bodies for statement in body for inner in ast.walk(statement)}
    return hidden.issuperset(runs)


def _hides(node: ast.Try | ast.With) -> bool:
    if isinstance(node, ast.Try):
        return any(map(syntax.swallows, node.handlers))
    return syntax.suppresses(node)
