"""Splitting a shell command into its simple commands, without running anything."""

import re
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_COMMANDS = ("command", "declaration_command", "unset_command", "test_command")
_ASSIGNMENTS = ("variable_assignment", "variable_assignments")
_LOGIC = ("if_statement", "while_statement", "for_statement", "case_statement", "negated_command")
_TESTS = (("[",), ("[[",), ("test",))
_OPERATORS = ("&&", "||", "|", "|&", ";", "&", ")")


class Simple(Struct, frozen=True):
    """One program with its arguments, unquoted and without redirections."""

    words: tuple[str, ...]
    variables: tuple[str, ...] = ()  # the `NAME=value` words in front
    text: str = ""  # as written
    then: str = ""  # the operator after it, such as `&&`, `|` or `;`
    outputs: tuple[str, ...] = ()  # the files that it is redirected to
    document: str = ""  # its here-document
    in_logic: bool = False  # in a condition, a loop or a function, so it may never run


def split_commands(command: str) -> tuple[Simple, ...]:
    """The simple commands in order. Substitutions stay unexpanded inside their words."""
    source = command.encode(errors="replace")
    found: list[Simple] = []
    start = end = 0  # of the latest command
    waiting = [(_parser().parse(source).root_node, False)]
    while waiting:
        node, in_logic = waiting.pop()
        inner = node.children
        if node.type in (*_COMMANDS, *_ASSIGNMENTS):
            is_guarded = any(last.words[:1] in _TESTS and last.then for last in found[-1:])
            found.append(replace(_simple(node), in_logic=in_logic or is_guarded))
            start, end = node.byte_range
            inner = node.children_by_field_name("redirect")
        elif node.type in ("file_redirect", "herestring_redirect"):
            if not found or found[-1].then or b"\n" in source[end : node.start_byte]:
                found.append(Simple((), in_logic=in_logic))  # it stands alone, or after a group
                start = node.start_byte
            end, inner = max(end, node.end_byte), []
            text = source[start:end].decode(errors="replace")
            found[-1] = _redirected(replace(found[-1], text=text), node)
        elif found and node.type == "heredoc_body":
            found[-1], inner = replace(found[-1], document=_text(node)), []
        elif found and node.type in _OPERATORS and not found[-1].then:
            found[-1] = replace(found[-1], then=node.type)
        in_logic |= node.type in (*_LOGIC, "function_definition")
        waiting += [(child, in_logic) for child in reversed(inner)]
    return tuple(found)


def is_assignment(word: str) -> bool:
    return re.match(r"[A-Za-z_]\w*=", word) is not None


def is_literal(word: str) -> bool:
    """Whether the shell would leave this word as it is."""
    return not re.search(r"[$`*?\[{]|^~", word)


@cache
def _parser() -> "Parser":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _simple(node: "Node") -> Simple:
    if node.type == "variable_assignment":
        return Simple((), (_unquoted(node),), _text(node))
    parts = [child for child in node.children if not child.type.endswith("_redirect")]
    words = tuple(map(_unquoted, parts))
    leading = next((at for at, part in enumerate(parts) if part.type not in _ASSIGNMENTS), None)
    return Simple(words[leading:] if leading is not None else (), words[:leading], _text(node))


def _redirected(simple: Simple, redirect: "Node") -> Simple:
    """The grammar gives a redirection the words after its file too."""
    names = tuple(map(_unquoted, redirect.children_by_field_name("destination")))
    writes = any(child.type in (">", ">>", ">|", "&>", "&>>") for child in redirect.children)
    outputs = simple.outputs + (names[:1] if writes else ())
    return replace(simple, words=simple.words + names[1:], outputs=outputs)


def _unquoted(node: "Node") -> str:
    if node.type in ("concatenation", "command_name", "variable_assignment"):
        return "".join(map(_unquoted, node.children))
    if node.type == "raw_string":
        return _text(node)[1:-1]
    if node.type == "string":
        return re.sub(r'\\([$`"\\])', r"\1", _text(node)[1:-1])
    return re.sub(r"\\(.)", r"\1", _text(node)) if node.type == "word" else _text(node)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
