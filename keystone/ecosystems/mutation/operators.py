"""The ways to break one node. Each keeps the value's type where it can, since a mutant that
crashes is noticed even by a test that checks nothing."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from keystone.ecosystems.mutation.hunks import Difference, is_within
from keystone.ecosystems.sources.trees.nodes import line, part, parts, text
from keystone.text.clean import one_line
from keystone.text.patterns import regex

LONGEST_QUOTE = 48

_OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True"}
_EMPTY = regex(r"""(?:\b(?:None|nil|null|undefined|[Ff]alse|0)\b|""|''|\(\)|[ ,])*""")
_NAME_FIELDS = ("method", "name", "attribute", "property", "field")
_RECEIVER_FIELDS = ("receiver", "object", "value")


class Break(Struct, frozen=True):
    node: Node  # which is replaced
    code: str
    change: str
    decides: bool = False  # it changes which way the code goes


def breaks(node: Node, file: Difference) -> Iterator[tuple[int, Break]]:
    """Each with its operator's rank: on one line, the lowest is the most telling."""
    for rank, operator in enumerate(_OPERATORS):
        yield from ((rank, found) for found in operator(node, file))


def callee(call: Node) -> tuple[Node | None, str]:
    """The object that a call is made on, and the function's own name."""
    holder = part(call, "function") or part(call, "macro") or call
    name = next(filter(None, (part(holder, field) for field in _NAME_FIELDS)), holder)
    receiver = next(filter(None, (part(holder, field) for field in _RECEIVER_FIELDS)), None)
    return receiver, text(name)


def result_of(node: Node, file: Difference) -> Node | None:
    """The value that a statement, or a body that is one expression, gives its function."""
    syntax, parent = file.syntax, node.parent
    if node.type in syntax.returns:
        return next(iter(parts(node)), None)
    if not parent or not node.is_named or node.type in syntax.blocks:
        return None
    if parent.type in syntax.functions and node == part(parent, "body"):
        return node
    owner = parent.parent
    is_last = syntax.returns_last and parent.type in syntax.blocks and parts(parent)[-1] == node
    is_value = not node.type.endswith(("statement", "declaration"))
    return node if is_last and is_value and owner and owner.type in syntax.functions else None


def _swap(node: Node, file: Difference) -> Iterator[Break]:
    syntax = file.syntax
    if node.type in syntax.operations:
        joins_text = any(each.type in syntax.strings for each in parts(node))
        for token in (each for each in node.children if not each.is_named):
            new = syntax.swaps.get(token.type)
            if new and not (joins_text and token.type[0] in "+*%/"):
                yield Break(token, new, _became(token, new))


def _condition(node: Node, file: Difference) -> Iterator[Break]:
    syntax = file.syntax
    if node.type not in syntax.branches | syntax.loops:
        return
    test = syntax.condition(node)
    if test and test.type == "parenthesized_expression":
        test = parts(test)[0]
    if test and not test.type.startswith(("let_", "empty")) and text(test) not in _OPPOSITES:
        # A loop that always goes on would only cost a time-out.
        for template in (syntax.never, syntax.always)[: 1 if node.type in syntax.loops else 2]:
            code = template.replace("{}", text(test))
            yield Break(test, code, _became(test, template.split()[0]), decides=True)


def _removal(node: Node, file: Difference) -> Iterator[Break]:
    syntax = file.syntax
    if node.type in syntax.decorators:
        yield Break(node, "", f"{_quoted(text(node))} was removed")
    elif node.is_named and syntax.removable(node) and result_of(node, file) is None:
        code = syntax.removed.replace("{}", text(node))
        yield Break(node, code, f"{_quoted(text(node))} was removed", decides=True)


def _conversion(node: Node, file: Difference) -> Iterator[Break]:
    if node.type in file.syntax.calls:
        receiver, name = callee(node)
        kept = receiver or next(iter(parts(part(node, "arguments"))), None)
        if kept and name in file.syntax.conversions:
            yield Break(node, text(kept), f"the call of `{name}` was left out")


def _literal(node: Node, file: Difference) -> Iterator[Break]:
    syntax, old = file.syntax, text(node) if node.is_named and line(node) in file.hunk_at else ""
    new = None
    if node.type in syntax.numbers and re.fullmatch(r"0|[1-9]\d{0,8}", old):
        new = str(int(old) + 1)
    elif node.type in syntax.numbers and re.fullmatch(r"\d+\.\d+", old):
        new = f"1{old}"
    elif node.type in syntax.patterns and old:
        new = "/XX/"
    elif (
        node.type in syntax.strings
        and old
        and not (_is_key(node) or is_within(node, syntax.strings))
    ):
        new = 'b"XX"' if re.match(r"(?i)r?b", old) else '"XX"'
    elif node.type.lower() in ("true", "false", "boolean_literal"):
        new = _OPPOSITES.get(old)
    if new:
        yield Break(node, new, _became(node, new))


def _result(node: Node, file: Difference) -> Iterator[Break]:
    value = result_of(node, file)
    function = value and file.function_of(value)
    is_plain = value and (_EMPTY.fullmatch(text(value)) or text(value) in _OPPOSITES)
    if value and function and not is_plain and (empty := file.syntax.empty_result(value, function)):
        yield Break(value, empty[1], f"the result {_quoted(text(value))} became {empty[0]}")


def _is_key(node: Node) -> bool:
    """Another key is only a crash."""
    holder = node.parent.type if node.parent else ""
    return bool(re.match("subscript|index_|element_reference|concatenated|chained", holder))


def _became(node: Node, new: str) -> str:
    return f"{_quoted(text(node))} became {_quoted(new)}"


def _quoted(code: str) -> str:
    return f"`{one_line(code, LONGEST_QUOTE)}`"


_OPERATORS = (_swap, _condition, _removal, _conversion, _literal, _result)
