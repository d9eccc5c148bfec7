"""How to break Rust. The original code stays in sight, for crates that deny unused names."""

import tree_sitter_rust
from tree_sitter import Node

from keystone.ecosystems.mutation.syntax import TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import part, parts, text
from keystone.text.patterns import regex

_EFFECTS = types(
    "call_expression assignment_expression compound_assignment_expr macro_invocation"
    " try_expression await_expression return_expression continue_expression"
)
_IGNORED = types("attribute_item inner_attribute_item use_declaration array_type extern_modifier")
_FOR_TESTS = regex(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:rs)?test\b)")
_WITHOUT_DEFAULT = regex(r"(?:\w+::)*Result\b|impl |&(?!str|'\w+ str)|!")


def syntax(_path: str) -> Syntax:
    return _SYNTAX


def _is_ignored(node: Node) -> bool:
    """A macro's format does not compile without its braces."""
    is_format = node.type == "token_tree" and "{" in text(node)
    return is_format or node.type in _IGNORED or _is_test(node)


def _is_test(node: Node) -> bool:
    above = node.prev_named_sibling if node.type.endswith("_item") else None
    while above and (above.type == "attribute_item" or "comment" in above.type):
        if _FOR_TESTS.match(text(above)):
            return True
        above = above.prev_named_sibling
    return False


def _default(value: Node, function: Node) -> tuple[str, str] | None:
    kind = text(part(function, "return_type"))
    if not kind or _WITHOUT_DEFAULT.match(kind):
        return None
    return "the default value", f"if true {{ Default::default() }} else {{ {text(value)} }}"


_SYNTAX = Syntax(
    tree_sitter_rust.language(),
    comment="//",
    functions=types("function_item"),
    blocks=types("block"),
    tripwire=f'if true {{ panic!("{TRIPPED}") }};',
    operations=types("binary_expression compound_assignment_expr"),
    branches=types("if_expression"),
    loops=types("while_expression"),
    never="false && ({})",
    always="true || ({})",
    strings=types("string_literal raw_string_literal"),
    numbers=types("integer_literal float_literal"),
    calls=types("call_expression macro_invocation"),
    conversions=types("trim trim_start trim_end trim_matches trim_end_matches abs rev min max"),
    removable=lambda node: node.type == "expression_statement" and parts(node)[0].type in _EFFECTS,
    removed="if false { {} }",
    returns=types("return_expression"),
    returns_last=True,
    empty_result=_default,
    ignored=_is_ignored,
    is_test=_is_test,
    rejection="error: could not compile",
    test_run=r"cfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)\]",
    stub=r"\b(?:todo|unimplemented)!",
    suppression=r"#!?\[(?:allow|expect)\(",
)
