"""How to break Java. The original code stays in sight, for the checked exceptions it declares."""

import tree_sitter_java
from tree_sitter import Node

from keystone.ecosystems.mutation.syntax import TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import part, text

_IGNORED = types("import_declaration package_declaration annotation marker_annotation")


def syntax(_path: str) -> Syntax:
    return _SYNTAX


def _empty(value: Node, function: Node) -> tuple[str, str] | None:
    kind = part(function, "type")
    if kind is None:  # a lambda does not say what it returns
        return None
    primitives = {"boolean_type": "false", "integral_type": "0", "floating_point_type": "0"}
    empty = primitives.get(kind.type, "null")
    return f"`{empty}`", f"(true ? {empty} : ({text(value)}))"


_SYNTAX = Syntax(
    tree_sitter_java.language(),
    comment="//",
    functions=types("method_declaration constructor_declaration compact_constructor_declaration"),
    blocks=types("block constructor_body switch_block_statement_group"),
    clauses=types("explicit_constructor_invocation switch_label"),
    tripwire=f'if (true) throw new Error("{TRIPPED}");',
    operations=types("binary_expression assignment_expression"),
    branches=types("if_statement ternary_expression"),
    loops=types("while_statement for_statement"),
    never="false && ({})",
    always="true || ({})",
    strings=types("string_literal"),
    numbers=types("decimal_integer_literal decimal_floating_point_literal"),
    calls=types("method_invocation"),
    conversions=types(
        "toLowerCase toUpperCase trim strip replace replaceAll substring filter sorted distinct"
    ),
    removable=lambda node: node.type in ("expression_statement", "throw_statement"),
    removed="{ if (false) { {} } }",
    returns=types("return_statement"),
    empty_result=_empty,
    ignored=lambda node: node.type in _IGNORED,
    rejection=r"COMPILATION ERROR|\.java:\d+: error",
    test_run=r'"(?:org\.(?:junit|testng|gradle\.test)|surefire\.)',
    stub=r"(?i)throw new (?:NotImplemented|.*(?:not (?:yet )?implemented|unimplemented|\bTODO\b))",
    suppression=r"@Suppress(?:FB)?Warnings|// *(?:NOSONAR|NOPMD|CHECKSTYLE:OFF)",
)
