"""Where two versions of a file differ, and the part of a syntax tree that lies there."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from msgspec import Struct
from tree_sitter import Node

from keystone.ecosystems.mutation.syntax import Syntax, Types
from keystone.ecosystems.sources.trees.nodes import last_line, line, parts
from keystone.model.strength import ChangedFile


class Hunk(Struct, frozen=True):
    lines: range  # as they are numbered now; empty where lines were only removed
    start: int  # byte offsets
    end: int
    old: bytes


class Difference:
    """A changed source file, parsed."""

    def __init__(self, file: ChangedFile, syntax: Syntax) -> None:
        self.path, self.syntax = file.path, syntax
        self.before, self.source = file.before or b"", file.after or b""
        self.words_before = set(re.findall(rb"[\w$\x80-\xff]+", self.before))
        self.lines = self.source.split(b"\n")
        self.starts = [0, *accumulate(len(each) + 1 for each in self.lines)]
        self.root = syntax.parse(self.source)
        self.hunks = list(self._hunks())
        self.hunk_at = {number: hunk for hunk in self.hunks for number in hunk.lines}
        self._changed = sorted(self.hunk_at)
        self.new_lines = {*self.hunk_at} - {*self._only_commented()} | {*self._under_new_names()}
        self._changed = sorted(self.new_lines)

    def nodes(self) -> Iterator[Node]:
        """Those that have a changed line and are not ignored, in source order."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if self._is_changed(node) and not node.is_error and not self._is_ignored(node):
                yield node
                waiting += reversed(node.children)

    def function_of(self, node: Node) -> Node | None:
        """The innermost function whose body holds the node."""
        child = node
        for parent in ancestors(node):
            if parent.type in self.syntax.functions and child == parent.child_by_field_name("body"):
                return parent
            child = parent
        return None

    def is_documentation(self, node: Node) -> bool:
        """A string that stands alone."""
        is_statement = node.type == "expression_statement"
        return is_statement and all(part.type in self.syntax.strings for part in parts(node))

    def inline_tests(self) -> set[int]:
        """The lines of tests that stand among the code."""
        tests = filter(self.syntax.is_test, self.root.named_children)
        return {number for test in tests for number in range(line(test), last_line(test) + 1)}

    def quote(self, number: int) -> str:
        return self.lines[number - 1].decode(errors="replace").strip()

    def _only_commented(self) -> Iterator[int]:
        """The lines whose code was there before, with another comment after it or none."""
        marker = self.syntax.comment.encode()
        for number, hunk in self.hunk_at.items():
            whole = self.lines[number - 1].rstrip()
            end = self.starts[number - 1] + len(whole)
            last = self.root.descendant_for_byte_range(max(end - 1, 0), end)
            has_comment = last and "comment" in last.type and line(last) == number
            code = whole[: last.start_point[1]].rstrip() if last and has_comment else whole
            rests = (x[len(code) :].strip() for x in hunk.old.split(b"\n") if x.startswith(code))
            if code and any(x.startswith(marker) or (has_comment and not x) for x in rests):
                yield number

    def _under_new_names(self) -> Iterator[int]:
        """A renamed function is new as a whole: only its body can show that a test calls it."""
        for node in self.nodes():
            name = node.child_by_field_name("name") if node.type in self.syntax.functions else None
            if name and name.text not in self.words_before:
                yield from range(line(node), last_line(node) + 1)

    def _is_changed(self, node: Node) -> bool:
        at = bisect_left(self._changed, line(node))
        return at < len(self._changed) and self._changed[at] <= last_line(node)

    def _is_ignored(self, node: Node) -> bool:
        return "comment" in node.type or self.is_documentation(node) or self.syntax.ignored(node)

    def _hunks(self) -> Iterator[Hunk]:
        old = self.before.split(b"\n")
        # A change of line endings changes no line.
        then, now = ([each.rstrip() for each in side] for side in (old, self.lines))
        matcher = SequenceMatcher(None, then, now)
        for kind, old_first, old_end, first, end in matcher.get_opcodes():
            if kind != "equal":
                was = b"".join(each + b"\n" for each in old[old_first:old_end])
                yield Hunk(range(first + 1, end + 1), self.starts[first], self.starts[end], was)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def is_within(node: Node, kinds: Types) -> bool:
    return any(parent.type in kinds for parent in ancestors(node))
