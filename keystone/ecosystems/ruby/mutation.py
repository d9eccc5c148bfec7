"""How to break Ruby."""

import tree_sitter_ruby
from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import is_within
from keystone.ecosystems.mutation.syntax import TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import below, part, text

_FUNCTIONS = types("method singleton_method do_block block")
_BLOCKS = types("body_statement block_body then else do begin ensure")


def syntax(_path: str) -> Syntax:
    return _SYNTAX


def _is_removable(node: Node) -> bool:
    """Outside a method, a call such as `attr_reader` defines something."""
    parent = node.parent
    if not parent or not is_within(node, _FUNCTIONS) or any(below(node, "heredoc_beginning")):
        return False
    stands_alone = parent.type in _BLOCKS or node == part(parent, "body")
    is_stored = node.type == "assignment" and not text(part(node, "left")).isidentifier()
    return stands_alone and (is_stored or node.type in ("call", "operator_assignment", "yield"))


def _is_ignored(node: Node) -> bool:
    name = text(part(node, "method")) if node.type == "call" else ""
    return name in ("require", "require_relative", "autoload") or node.type == "heredoc_body"


_SYNTAX = Syntax(
    tree_sitter_ruby.language(),
    comment="#",
    functions=_FUNCTIONS,
    blocks=_BLOCKS,
    clauses=types("rescue"),
    tripwire=f'raise Exception, "{TRIPPED}"',  # which a bare `rescue` lets through
    expression_body=("({}; ", ")"),
    operations=types("binary operator_assignment"),
    branches=types("if unless elsif if_modifier unless_modifier conditional"),
    loops=types("while while_modifier"),
    never="false",
    always="true",
    strings=types("string"),
    numbers=types("integer float"),
    patterns=types("regex"),
    calls=types("call"),
    conversions=types(
        "downcase upcase capitalize strip lstrip rstrip chomp squeeze gsub sub tr delete_prefix"
        " delete_suffix sort uniq reverse compact select reject abs"
    ),
    removable=_is_removable,
    removed="nil",
    returns=types("return"),
    returns_last=True,
    empty_result=lambda value, _: None if value.type in ("rescue", "ensure") else ("`nil`", "nil"),
    ignored=_is_ignored,
    test_run=r"""\.env\.test\?|defined\?\W*(?:RSpec|Minitest)|_ENV\W+ == ["']test["']""",
    stub=r"(?:raise|fail) NotImplementedError\b",
    suppression=r"# *(?:(?:rubocop|standard): *(?:disable|todo)|:nocov:|steep:ignore)",
)
