"""How to break Python."""

import ast
import warnings

import tree_sitter_python
from tree_sitter import Node

from keystone.ecosystems.mutation.syntax import SWAPS, TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import part, parts, text
from keystone.text.patterns import regex

_IGNORED = types("type import_statement import_from_statement future_import_statement")
_DECLARES = regex(r"__(?:all|version|slots|author)__\b|if (?:\w+\.)?TYPE_CHECKING:")
_EFFECTS = types("call await yield augmented_assignment")


def syntax(_path: str) -> Syntax:
    return _SYNTAX


def _is_removable(node: Node) -> bool:
    """To remove a name's assignment would only be a crash."""
    if node.type != "expression_statement":
        return node.type in ("raise_statement", "delete_statement", "break_statement")
    effect = parts(node)[0]
    target = part(effect, "left")
    is_stored = target is not None and target.type in ("attribute", "subscript")
    return effect.type in _EFFECTS or is_stored


def _is_ignored(node: Node) -> bool:
    if node.type == "keyword_argument":
        return text(part(node, "name")) in ("stacklevel", "encoding")
    is_statement = node.type in ("expression_statement", "if_statement")
    return node.type in _IGNORED or (is_statement and _DECLARES.match(text(node)) is not None)


def _compiles(source: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


_SYNTAX = Syntax(
    tree_sitter_python.language(),
    comment="#",
    functions=types("function_definition"),
    blocks=types("block"),
    clauses=types("case_clause"),
    tripwire=f'raise BaseException("{TRIPPED}")',  # which `except Exception` lets through
    operations=types("comparison_operator boolean_operator binary_operator augmented_assignment"),
    swaps=SWAPS | {"is": "is not", "is not": "is", "in": "not in", "not in": "in", "//": "*"},
    branches=types("if_statement elif_clause conditional_expression"),
    loops=types("while_statement"),
    condition=lambda node: part(node, "condition") or parts(node)[1],
    never="False",
    always="True",
    strings=types("string"),
    numbers=types("integer float"),
    calls=types("call"),
    conversions=types(
        "lower upper casefold title strip lstrip rstrip replace removeprefix removesuffix"
    ),
    decorators=types("decorator"),
    removable=_is_removable,
    removed="pass",
    returns=types("return_statement"),
    empty_result=lambda _value, _function: ("`None`", "(None)"),
    ignored=_is_ignored,
    compiles=_compiles,
    test_run=r"""PYTEST_(?:CURRENT_TEST|VERSION|XDIST)|_called_from_test"""
    r"""|["'](?:_?pytest|unittest|test)["'] +(?:not +)?in +sys\.(?:modules|argv)"""
    r"""|sys\.modules(?:\.get\(|\[)["'](?:pytest|unittest)""",
    stub=r"raise NotImplementedError\b",
    suppression=r"# *(?:noqa|nosec|(?:type|ty|pyright|pyrefly): *ignore|pylint: *disable"
    r"|(?:ruff|flake8): *noqa|mypy: *(?:ignore|disable)|pragma: *no cover)",
)
