"""How to break JavaScript and TypeScript."""

import tree_sitter_javascript
import tree_sitter_typescript
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import is_within
from keystone.ecosystems.mutation.syntax import SWAPS, TRIPPED, Syntax, types
from keystone.ecosystems.sources.trees.nodes import part, parts, text

_FUNCTIONS = types(
    "function_declaration function_expression arrow_function method_definition"
    " generator_function generator_function_declaration"
)
_IGNORED = types(
    "import_statement type_annotation type_arguments type_parameters type_alias_declaration"
    " interface_declaration ambient_declaration literal_type"
)
_EFFECTS = types(
    "call_expression await_expression yield_expression update_expression"
    " augmented_assignment_expression"
)


def syntax(path: str) -> Syntax:
    if path.endswith(".tsx"):
        return replace(_TYPESCRIPT, grammar=tree_sitter_typescript.language_tsx())
    return _TYPESCRIPT if path.endswith("ts") else _JAVASCRIPT


def _is_removable(node: Node) -> bool:
    if node.type != "expression_statement":
        return node.type == "throw_statement"
    effect = parts(node)[0]
    if effect.type == "assignment_expression":  # at the top of a file it is an export
        return is_within(node, _FUNCTIONS) and "exports" not in text(part(effect, "left"))
    return effect.type in _EFFECTS and not _calls(effect, "super")


def _is_ignored(node: Node) -> bool:
    is_module_name = node.parent is not None and node == part(node.parent, "source")
    return node.type in _IGNORED or is_module_name or _calls(node, "require", "import")


def _calls(node: Node, *names: str) -> bool:
    return node.type == "call_expression" and text(part(node, "function")) in names


_JAVASCRIPT = Syntax(
    tree_sitter_javascript.language(),
    comment="//",
    functions=_FUNCTIONS,
    blocks=types("statement_block switch_case switch_default"),
    tripwire=f'if (Math.PI) throw new Error("{TRIPPED}");',
    expression_body=("{ {} return (", "); }"),
    operations=types("binary_expression augmented_assignment_expression"),
    swaps=SWAPS | {"===": "!==", "!==": "==="},
    branches=types("if_statement ternary_expression"),
    loops=types("while_statement do_statement for_statement"),
    never="false",
    always="true",
    strings=types("string template_string"),
    numbers=types("number"),
    patterns=types("regex"),
    calls=types("call_expression"),
    conversions=types(
        "toLowerCase toUpperCase trim trimStart trimEnd replace replaceAll normalize padStart"
        " padEnd slice substring filter sort reverse toSorted toReversed"
    ),
    decorators=types("decorator"),
    removable=_is_removable,
    removed="{ }",
    returns=types("return_statement"),
    empty_result=lambda _value, _function: ("`undefined`", "(undefined)"),
    ignored=_is_ignored,
    rejection=r"error TS\d",
    test_run=r"""JEST_WORKER_ID|env\W+VITEST|NODE_TEST_CONTEXT|typeof +(?:jest|vi|describe)\b"""
    r"""|(?:NODE_ENV|\.MODE)\W* [!=]=+ *["']test["']|["']test["'] *[!=]=+ \S*NODE_ENV""",
    stub=r"(?i)throw .*(?:not (?:yet )?implemented|unimplemented|\bTODO\b)",
    suppression=r"(?://|/\*) *(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable"
    r"|biome-ignore|deno-lint-ignore|(?:istanbul|c8|v8) ignore)",
)
# The type checker narrows by conditions, and so has to see them.
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    grammar=tree_sitter_typescript.language_typescript(),
    never="false as boolean && ({})",
    always="true as boolean || ({})",
    removed="{ if (!Math.PI) { {} } }",
    empty_result=lambda value, _: ("`undefined`", f"(Math.PI ? undefined! : ({text(value)}))"),
    ignored=lambda node: _is_ignored(node) or node.type == "function_signature",
)
