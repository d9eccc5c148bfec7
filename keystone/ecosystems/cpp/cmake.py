"""The tests that CMake's lists add, and the lines without which others would not run."""

import re
from collections.abc import Iterator

import tree_sitter_cmake
from msgspec.structs import replace
from tree_sitter import Node

from keystone.ecosystems.sources.protocol import (
    Code,
    Draft,
    Outline,
    Scope,
    comments_above,
    snippet,
)
from keystone.ecosystems.sources.settings.options import Choice
from keystone.ecosystems.sources.trees import nodes
from keystone.ecosystems.sources.trees.nodes import below, parts, text, written
from keystone.model.sources import WILDCARD, Effect
from keystone.text.patterns import regex

_OWN_ADDER = regex(r"\w*add_\w*test|(?!add_|set_|get_)\w+_test")  # such as `add_unit_test(x)`
_FALSE = regex(r"(?i)0|false|off|no")
_VARIABLE = regex(r"\$\{[^}]*\}")


def syntax_tree(source: str) -> Node:
    return nodes.parse(tree_sitter_cmake.language(), source)


def outline(source: str) -> Outline:
    root, lines = syntax_tree(source), source.split("\n")
    found = Outline(unparsed=nodes.may_hide_tests(root, "(?i)add_test"))
    commands = list(_commands(root, Scope()))
    properties = [x for x, _ in commands if _name(x) in ("set_tests_properties", "set_property")]
    for node, scope in commands:
        words = _words(node)
        if not words or not _OWN_ADDER.fullmatch(_name(node)):
            continue
        name, *rest = words[1:] if words[0] == "NAME" and words[1:] else words
        code = Code(" ".join(rest), [snippet(written(node), " ".join(rest))], values=set(rest))
        for each in (each for each in properties if name in _words(each)):
            if _switches_on(each, "DISABLED"):
                scope = scope.skipped(written(each))
            elif _switches_on(each, "WILL_FAIL"):
                scope = replace(scope, inverted=written(each))
        title = _VARIABLE.sub(WILDCARD, name)
        title = title if _name(node) == "add_test" else f"{WILDCARD}{title}{WILDCARD}"
        line = nodes.line(node)
        scope = scope.labelled(*comments_above(lines, line, line, ("#",)))
        found.tests.append(Draft(title, (line, nodes.last_line(node)), code, scope))
    return found


def in_lists(source: str) -> Iterator[Choice]:
    if not re.search("(?i)test", source):
        return
    for node, scope in _commands(syntax_tree(source), Scope()):
        name, words = _name(node), [] if scope.skip else _words(node)
        if name == "add_subdirectory":
            yield from (
                (name, word, Effect.DECLARES) for word in words[:1] if "test" in word.lower()
            )
        elif name in ("add_executable", "target_sources", "set"):
            sources = (
                word for word in words if re.fullmatch(r"(?i)[\w/.-]*test[\w/.-]*\.c\w*", word)
            )
            yield from (("source", word, Effect.DECLARES) for word in sources)


def _commands(node: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
    """Those outside functions and macros, each with the conditions and loops around it."""
    inner = scope
    for child in parts(node):
        if child.type == "normal_command":
            yield child, scope
        elif child.type in ("if_command", "elseif_command", "else_command"):
            condition = " ".join(_words(child))
            inner = scope.marked(snippet(f"if ({condition})", condition))
            inner = inner.skipped(written(child) if _FALSE.fullmatch(condition) else "")
        elif child.type == "foreach_command":
            inner = scope.over(Code(rows=[snippet(word, word) for word in _words(child)[1:]]))
        elif child.type not in ("function_def", "macro_def"):
            yield from _commands(child, inner)


def _name(command: Node) -> str:
    return text(parts(command)[0]).lower()


def _words(command: Node) -> list[str]:
    return [text(argument).strip('"') for argument in below(command, "argument")]


def _switches_on(command: Node, name: str) -> bool:
    words = _words(command)
    return name in words[:-1] and not _FALSE.fullmatch(words[words.index(name) + 1])
