"""What each language's walk over a test file starts from."""

from typing import ClassVar

from tree_sitter import Node

from keystone.ecosystems.sources.protocol import Code, Draft, Outline, Scope, comments_above
from keystone.ecosystems.sources.trees.nodes import (
    C_COMMENTS,
    last_line,
    line,
    may_hide_tests,
    part,
)


class Reader:
    OPENER: ClassVar[str]  # a pattern for what opens a test
    COMMENTS: ClassVar[tuple[str, ...]] = C_COMMENTS

    def __init__(self, root: Node, source: str) -> None:
        self.root = root
        self.outline = Outline(unparsed=may_hide_tests(root, self.OPENER))
        self._lines = source.split("\n")

    def commented(self, scope: Scope, node: Node, *markers: Node) -> Scope:
        """With the comments above a definition, and among the markers that stand before it."""
        first, last = line((*markers, node)[0]), line(part(node, "name") or node)
        return scope.labelled(*comments_above(self._lines, first, last, self.COMMENTS))

    def add(self, node: Node, name: str, code: Code, scope: Scope, title: str = "") -> Draft:
        draft = Draft(name, (line(part(node, "name") or node), last_line(node)), code, scope, title)
        self.outline.tests.append(draft)
        return draft
