"""What Python code imports, and which of those things it swaps for a fake."""

import ast
import sys
from collections.abc import Collection, Iterable, Iterator

from keystone.ecosystems.python.source import syntax

_TOOLS = {*sys.stdlib_module_names, "pytest", "mock"}
_SETTERS = {"setattr", "setitem"}
_NAMESPACES = {"modules", "globals", "vars", "__dict__"}


def imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str]]:
    """Each name that may be the product's, with the last part of its module's name."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = getattr(node, "module", None) or alias.name
                if getattr(node, "level", 0) or module.partition(".")[0] not in _TOOLS:
                    yield alias.asname or alias.name.partition(".")[0], module.rpartition(".")[2]


def patched(nodes: Iterable[ast.AST], imported: Collection[str]) -> set[str]:
    """The last names of the functions and modules that are replaced."""
    found = set()
    for node in nodes:
        if isinstance(node, ast.Call) and _patches(node):
            found.add(next(filter(None, map(_target, node.args[:2])), ""))
        elif isinstance(node, ast.Assign):
            found.update(_overwritten(target, imported) for target in node.targets)
    return found - {""}


def _patches(call: ast.Call) -> bool:
    names = syntax.dotted(call.func).split(".")
    spies = any(word.arg == "wraps" for word in call.keywords)
    is_patch = names[-2:] == ["patch", "object"] or (
        names[-1] == "patch" and names[-2:-1] in ([], ["mock"], ["mocker"])  # not `client.patch`
    )
    return not spies and (is_patch or names[-1] in _SETTERS)


def _target(node: ast.expr) -> str:
    """`slug`, from `"text.slug"`, `__name__ + ".slug"` or `f"{__name__}.slug"`."""
    match node:
        case ast.Constant(str(path)):
            return path.rpartition(".")[2]
        case ast.BinOp(right=last) | ast.JoinedStr([*_, last]):
            return _target(last)
    return ""


def _overwritten(target: ast.expr, imported: Collection[str]) -> str:
    if isinstance(target, ast.Subscript) and syntax.last_name(target.value) in _NAMESPACES:
        return _target(target.slice)
    if not isinstance(target, ast.Attribute):
        return ""
    owners = syntax.dotted(target.value).split(".")
    return target.attr if owners[0] in imported or owners[-1] == "module" else ""
