"""How to break Go. The original code stays in sight, since an unused name does not compile."""

import tree_sitter_go
from tree_sitter import Node

from keystone.ecosystems.mutation.syntax import TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import part, parts, text

_REMOVABLE = types(
    "expression_statement assignment_statement inc_statement dec_statement defer_statement"
    " continue_statement break_statement"
)


def syntax(_path: str) -> Syntax:
    return _SYNTAX


def _zero_values(value: Node, function: Node) -> tuple[str, str] | None:
    result = part(function, "result")
    if result is None:
        return None
    kinds = [text(result)]
    if result.type == "parameter_list":
        kinds = [
            text(part(each, "type"))
            for each in parts(result)
            for _ in each.children_by_field_name("name") or [each]
        ]
    zeros = ", ".join(f"*new({kind})" for kind in kinds)
    return "the zero value", f"{zeros}; return {text(value)}"


def _condition(node: Node) -> Node | None:
    if node.type == "for_statement":  # it is a bare expression only in the form without clauses
        first = parts(node)[0]
        return first if first.type.endswith("_expression") else part(first, "condition")
    return part(node, "condition")


_SYNTAX = Syntax(
    tree_sitter_go.language(),
    comment="//",
    functions=types("function_declaration method_declaration func_literal"),
    blocks=types("block statement_list"),
    tripwire=f'if true {{ panic("{TRIPPED}") }}',
    operations=types("binary_expression assignment_statement"),
    branches=types("if_statement"),
    loops=types("for_statement"),
    condition=_condition,
    never="false && ({})",
    always="true || ({})",
    strings=types("interpreted_string_literal raw_string_literal"),
    numbers=types("int_literal float_literal"),
    calls=types("call_expression"),
    conversions=types("ToLower ToUpper TrimSpace Trim TrimPrefix TrimSuffix ReplaceAll"),
    removable=lambda node: (
        node.type in _REMOVABLE and node.parent is not None and node.parent.type == "statement_list"
    ),
    removed="if false { {} }",
    returns=types("return_statement"),
    empty_result=_zero_values,
    ignored=lambda node: node.type in ("import_declaration", "type_declaration", "array_type"),
    rejection=r"(?m)^\S+\.go:\d+:\d+: ",
    test_run=r"""testing\.Testing\(\)|flag\.Lookup\("test\.|HasSuffix\(os\.Args\[0\], "\.test""",
    stub=r"(?i)(?:panic|errors\.New|Errorf)\(.*(?:not (?:yet )?implemented|unimplemented|\bTODO\b)",
    suppression=r"// *(?:nolint|lint:(?:file-)?ignore|#nosec)",
)
