"""Code that gives a test's expected value for that test's input, in place of working it out."""

import re
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import Difference
from keystone.ecosystems.mutation.operators import callee, result_of
from keystone.ecosystems.sources.protocol import MAX_VALUE
from keystone.ecosystems.sources.trees.nodes import below, part, parts, string_value, text
from keystone.model.sources import WILDCARD, SourceTest
from keystone.text.patterns import regex

_EQUALITY = regex(r"(?<![!<>=])==|\.(?:equals|eql\?|startswith|startsWith)\(| in ")
_WORD = regex(r"[a-z_.-]+|[A-Z_]+")
_CASES = regex(r"when|match_arm|case_clause|switch_(?:case|rule|block_st.*)|expression_case")
_LOOKUP = regex("attribute|subscript.*|element_reference")
_WRAPPERS = ("expression_statement", "expression_list", "argument_list", "statement_list")

Literals = set[str]


def keyed_answers(
    file: Difference, nodes: Sequence[Node], tests: Sequence[SourceTest]
) -> Iterator[tuple[Node, SourceTest]]:
    for node in nodes:
        if literals := _special_case(node, file):
            holders = (test for test in tests if literals <= _values_of(test))
            if test := next(holders, None):
                yield node, test


def _special_case(node: Node, file: Difference) -> Literals:
    """Those that a branch compares with, and those of the fixed result that it gives."""
    syntax, function = file.syntax, file.function_of(node)
    if function is None:  # a table at the top of a file may well hold a test's values
        return set()
    if node.type in syntax.branches and _EQUALITY.search(text(test := syntax.condition(node))):
        taken = part(node, "consequence") or part(node, "body") or parts(node)[0]
    elif (_CASES.fullmatch(node.type) and parts(node)) or _is_looked_up(node):
        test, taken = parts(node)[0], parts(node)[-1]
    else:
        return _fixed_function(node, function, file)
    inputs, answers = _literals(test, file), _fixed_value(taken, file)
    # A chain of cases on plain words is how any program tells units or commands apart.
    words = [x for x in _literals(function, file) if _WORD.fullmatch(x)]
    is_vocabulary = len(words) > 2 and all(x.isalpha() and x in words for x in inputs)
    is_known = all(x.encode(errors="replace") in file.before for x in inputs)
    is_special = answers and _is_telling(inputs) and not (is_vocabulary or is_known)
    return inputs | answers if is_special else set()


def _is_looked_up(node: Node) -> bool:
    """An entry of a table that is written out just to be asked."""
    user = node.parent.parent if node.type == "pair" and node.parent else None
    return bool(user and _LOOKUP.fullmatch(user.type))


def _fixed_function(node: Node, function: Node, file: Difference) -> Literals:
    """A function that takes arguments, and does nothing but return a value."""
    value, body = result_of(node, file), part(function, "body")
    given = [x for x in parts(part(function, "parameters")) if not re.search("self|cls", text(x))]
    if not (value and body and given and _value_of(body, file) == _value_of(value, file)):
        return set()
    answers = _fixed_value(value, file)
    return answers if _is_telling(answers) else set()


def _fixed_value(node: Node, file: Difference) -> Literals:
    """Its literals, unless it computes something or fails."""
    value = _value_of(node, file)
    computes = any(below(value, "identifier", "interpolation", "template_substitution"))
    return set() if computes else _literals(value, file)


def _value_of(node: Node, file: Difference) -> Node:
    """What a block of one statement returns or stores."""
    syntax = file.syntax
    while True:
        inside = [x for x in parts(node) if not file.is_documentation(x)]
        if node.type in (*syntax.blocks, *syntax.returns, *_WRAPPERS) and len(inside) == 1:
            node = inside[0]
        elif node.type.startswith("assignment") and inside:
            node = inside[-1]
        else:
            receiver = callee(node)[0] if node.type in syntax.calls else None
            return receiver if receiver and receiver.type in syntax.strings else node


def _literals(node: Node | None, file: Difference) -> Literals:
    syntax = file.syntax
    found = below(node, *syntax.strings, *syntax.numbers)
    return {_said(x)[:MAX_VALUE] if x.type in syntax.strings else text(x) for x in found}


def _said(string: Node) -> str:
    inside = [x for x in string.named_children if not x.type.endswith(("_start", "_end"))]
    return "".join(map(string_value, inside))


def _values_of(test: SourceTest) -> Literals:
    return {value.partition(WILDCARD)[0] for value in (*test.values, *test.helper_values)}


def _is_telling(literals: Collection[str]) -> bool:
    """Zero, one and the empty string are every function's edge cases."""
    return any(int(x[:9]) > 2 if x.isdecimal() else len(x) > 2 for x in literals)
