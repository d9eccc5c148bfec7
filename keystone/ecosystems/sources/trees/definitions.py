"""The names that a file of the product offers. The grammars spell definitions much alike."""

import re
from collections.abc import Iterator
from functools import cache
from posixpath import basename

from tree_sitter import Node

from keystone.ecosystems.registry import language_of
from keystone.ecosystems.sources.trees.nodes import below, part, parts, text
from keystone.model.sources import Definition, Offered
from keystone.text.files import MAX_FILE_BYTES
from keystone.text.patterns import regex

_FUNCTION = regex(
    r"(.*_)?(func|function|method|constructor|lambda|closure)"
    r"(_(definition|declaration|item|literal|expression|signature|elem))?"
)
_NAMED = regex(
    r"class|module|.*method|enum_(variant|constant)|.*_(definition|declaration|item|signature|elem)"
    r"|type_spec"
)
_VARIABLES = {"variable_declarator", "var_spec", "const_spec"}
_ASSIGNMENTS = {"assignment", "assignment_expression"}
_ENTRIES = {"pair", "keyed_element", "switch_case", "expression_case", "when", "match_arm"}
_LISTS = {"list", "tuple", "set", "array", "array_expression", "literal_element"}
_ONE_WORD = regex(r"[\w$-][\w$./-]{2,}")


def read_definitions(path: str, source: str) -> Iterator[Definition]:
    """Local variables are left out, and so are tests that stand among the code."""
    language, module = language_of(path), basename(path).partition(".")[0]
    yield Definition(Offered.MODULE, basename(path), module, source)
    if language is None or len(source) > MAX_FILE_BYTES:
        return
    waiting = [(node, module, False) for node in parts(language.syntax_tree(path, source))]
    while waiting:
        node, owner, is_local = waiting.pop()
        if _is_test(node):
            continue
        if name := _name(node, is_local):
            owner = _receiver(node) or owner
            yield Definition(Offered.CODE, owner, name, text(node))
            owner = owner if is_local else name
        elif node.type == "impl_item":
            owner = _receiver(node)
        if entry := _entry(node):
            yield Definition(Offered.ENTRY, owner, entry, text(node))
        if _is_function(node.type):
            if not is_local:
                yield from (Definition(Offered.OPTION, owner, x) for x in _parameters(node))
            is_local = True
        waiting += [(child, owner, is_local) for child in node.named_children if child.child_count]


@cache
def _is_function(kind: str) -> bool:
    return _FUNCTION.fullmatch(kind) is not None


@cache
def _defines(kind: str) -> bool:
    return kind in _VARIABLES or _NAMED.fullmatch(kind) is not None


def _name(node: Node, is_local: bool) -> str:
    if node.type in _ASSIGNMENTS:
        target = part(node, "left")
        holder, member = part(target, "object"), parts(target)[-1:]
        if holder and member and (text(holder) in ("self", "this") or not is_local):
            return text(member[0])
        return text(target) if not is_local and text(target).isidentifier() else ""
    if is_local or not _defines(node.type):
        return ""
    name = text(part(node, "name") or part(node, "property"))
    is_import = text(part(part(node, "value"), "function")) == "require"
    return "" if is_import or not name.rstrip("?!=").isidentifier() else name


def _receiver(node: Node) -> str:
    holder = part(node, "type") if node.type == "impl_item" else part(node, "receiver")
    return text(next(below(holder, "type_identifier"), None))


def _entry(node: Node) -> str:
    """A key, a case, a string in a list, or a command line's flag."""
    name = ""
    if node.type in _ENTRIES and parts(node):
        name = text(parts(node)[0]).strip("'\"`:")
    elif node.type.endswith(("string", "string_literal")):
        name = text(node).strip("'\"`")
        is_listed = node.parent is not None and node.parent.type in _LISTS
        name = name if is_listed or name.startswith("--") else ""
    return name if _ONE_WORD.fullmatch(name) and not name.isdigit() else ""


def _parameters(function: Node) -> Iterator[str]:
    for parameter in parts(part(function, "parameters")):
        unpacked = [*map(text, below(parameter, "shorthand_property_identifier_pattern"))]
        name = text(part(parameter, "name") or next(below(parameter, "identifier"), None))
        yield from unpacked or filter(None, [name])


def _is_test(node: Node) -> bool:
    above = node.prev_named_sibling if node.type.endswith("_item") else None
    while above and above.type == "attribute_item":
        if re.search(r"(?<!not\()\b\w*test\b", text(above)):
            return True
        above = above.prev_named_sibling
    return False
