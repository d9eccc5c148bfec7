"""Which lines of a Python file can run."""

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.text.files import read_bytes
from keystone.text.patterns import regex

_NO_COVER = regex(rb"#\s*pragma[:\s]?\s*no\s*cover|^\s*if (?:\w+\.)?TYPE_CHECKING:", re.I)
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def statements_in(path: Path) -> dict[int, range]:
    """The first line of each statement, with the lines that show it ran. Empty if unreadable."""
    try:
        source = read_bytes(path, path.name)
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (KeystoneError, SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    lines = enumerate(source.splitlines(), 1)
    excluded = {number for number, line in lines if _NO_COVER.search(line)}
    return dict(_statements(module, excluded))


def _statements(module: ast.Module, excluded: set[int]) -> Iterator[tuple[int, range]]:
    pending: list[ast.AST] = list(module.body)
    while pending:
        node = pending.pop()
        blocks = {name: getattr(node, name) for name in _BLOCKS if hasattr(node, name)}
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            span = _own_lines(node, blocks.get("body", []))
            if not excluded.isdisjoint(span):
                blocks = {"orelse": node.orelse} if isinstance(node, ast.If) else {}
            elif _does_something(node):
                yield node.lineno, span
        pending.extend(child for block in blocks.values() for child in block)


def _own_lines(node: ast.stmt | ast.ExceptHandler, body: list[ast.stmt]) -> range:
    """From the first decorator to the last line before the body."""
    last = max(node.lineno, _first_line(body[0]) - 1) if body else node.end_lineno or node.lineno
    if isinstance(node, ast.Match):
        last = node.subject.end_lineno or node.lineno
    return range(_first_line(node), last + 1)


def _first_line(node: ast.stmt | ast.ExceptHandler) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _does_something(node: ast.AST) -> bool:
    """Docstrings, `...` and declarations compile to nothing that a tracer reliably sees."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is not None
    return not isinstance(node, ast.Global | ast.Nonlocal)
