"""One pass over a tree-sitter tree, for its canonical shape and what it asserts."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import ClassVar

from tree_sitter import Node

from keystone.ecosystems.sources.protocol import Code, quoted, snippet
from keystone.ecosystems.sources.trees import flow, nodes
from keystone.ecosystems.sources.trees.constants import cannot_fail, truth
from keystone.ecosystems.sources.trees.nodes import Link, part, text, written

_PUNCTUATION = {",", ";", "(", ")", "{", "}", "do", "end", "then", "function", "=>"}
_IGNORED = {"comment", "line_comment", "block_comment", "type_annotation", "empty_statement"}
# Wrappers that a formatter adds or takes away.
_TRANSPARENT = {
    *("expression_statement", "parenthesized_expression", "formal_parameters"),
    "required_parameter",
}
_ASSERTS = ("assert_statement", "static_assert_declaration")
_STRINGS = {
    *("string", "template_string", "string_literal", "raw_string_literal"),
    *("interpreted_string_literal", "bare_string", "heredoc_content", "jsx_text"),
    "encapsed_string",
}
_CONSTANTS = {
    *("true", "false", "nil", "null", "boolean"),
    *("number", "integer", "float", "simple_symbol", "atom", "regex"),
}


class Act(Enum):
    """What a call does to the test."""

    ASSERTS = auto()
    FAILS = auto()  # whenever it is reached, so its conditions are the assertion
    SKIPS = auto()
    MAY_SKIP = auto()  # depending on its arguments


class Scanner(ABC):
    """A language's subclass says what its calls look like and what they do."""

    CHAINS: ClassVar[set[str]]  # the types of node that `links` takes apart

    def __init__(self) -> None:
        self.code = Code()
        self._live = True  # a failure here would fail the test
        self._guard = ""  # the conditions under which this point is reached
        self._condition = ""  # the innermost of them, as written
        self._linked: set[int] = set()
        self._dead: set[int] = set()
        self._mentions: Counter[str] = Counter()
        self._closures: list[tuple[str, slice]] = []
        self.left_out: set[int] = set()  # nodes that are no part of the shape

    @staticmethod
    @abstractmethod
    def links(node: Node) -> list[Link]:
        """`a.b(x).c`, from left to right."""

    @abstractmethod
    def act(self, links: list[Link]) -> Act | None: ...

    def operands(self, links: list[Link]) -> list[str]:
        return [text(argument) for link in links for argument in link.arguments or ()]

    def muffled(self, node: Node) -> Iterable[Node | None]:
        """The parts of the node that never run, or whose failures it swallows."""
        return ()

    def note(self, node: Node, links: list[Link]) -> None:
        """Records what else a chain of calls tells."""
        return

    def closure_name(self, statement: Node) -> str:
        """The name, if all that the statement does is to define a function."""
        return ""

    @classmethod
    def scan(cls, *given: Node | None) -> Code:
        return cls().read(given)

    @classmethod
    def table(cls, rows: Iterable[Node]) -> Code:
        scanner = cls()
        scanner.code.rows = [snippet(written(row), scanner.shape(row)) for row in rows]
        return scanner.code

    def read(self, given: Iterable[Node | None]) -> Code:
        self.code.shape = " ".join([self.shape(node) for node in given if node])
        for name, assertions in reversed(self._closures):
            if name == "_" or self._mentions[name] < 2:
                del self.code.assertions[assertions]  # defined, and never used
        self.code.names.update(self._mentions)
        return self.code

    def shape(self, node: Node) -> str:
        if node.type in _IGNORED or node.id in self.left_out:
            return ""
        if not node.is_named:
            return "" if node.type in _PUNCTUATION else node.type
        self._dead.update(dead.id for dead in self.muffled(node) if dead)
        outer = self._live
        self._live &= node.id not in self._dead
        shape = self._named(node)
        self._live = outer
        return shape

    def _named(self, node: Node) -> str:
        kind = node.type
        if kind in _STRINGS:
            return self._string(node)
        if kind in flow.BLOCKS:
            return self._block(node.children)
        if kind in flow.BRANCHES:
            return self._branch(node)
        if kind == "pair":  # quotes around a key, and Ruby's two ways of writing one, are style
            key, value = text(part(node, "key")).strip("'\":"), part(node, "value")
            self.code.add_value(key)
            return f"({key} {self.shape(value) if value else ''})"
        if kind in self.CHAINS and node.id not in self._linked:
            return self._chain(node)
        return self._plain(node)

    def _plain(self, node: Node) -> str:
        kind = node.type
        if kind in _CONSTANTS or (kind.endswith("_literal") and not node.named_child_count):
            self.code.add_value(text(node))
            return text(node)
        if not node.child_count:
            self._mentions[text(node)] += 1
            return text(node)
        shape = " ".join(filter(None, [self.shape(child) for child in node.children]))
        if kind in _ASSERTS and truth(text(nodes.parts(node)[0])) is not True:
            self._record(Act.ASSERTS, node, shape)
        elif kind == "throw_statement" and self._condition:
            self._record(Act.FAILS, node, shape)
        return shape if kind in _TRANSPARENT else f"({shape})"

    def _string(self, node: Node) -> str:
        value = nodes.string_value(node)
        if node.type in ("jsx_text", "heredoc_content"):
            value = " ".join(value.split())  # indenting the test indents these too
            if not value:
                return ""
        self.code.add_value(value)
        return ascii(value) + "".join(map(self.shape, nodes.interpolations(node)))

    def _block(self, statements: Sequence[Node]) -> str:
        outer = self._live, self._guard
        shapes = []
        for statement in statements:
            before = len(self.code.assertions)
            shapes.append(self.shape(statement))
            if name := self.closure_name(statement):
                self._closures.append((name, slice(before, len(self.code.assertions))))
            self._live &= not flow.leaves(statement)
            if (branch := flow.unwrapped(statement)).type in flow.BRANCHES and flow.may_leave(
                branch
            ):
                self._guard += f"unless {type(self).scan(part(branch, 'condition')).shape};"
        self._live, self._guard = outer
        shapes = list(filter(None, shapes))
        return shapes[0] if len(shapes) == 1 else "{" + " ".join(shapes) + "}"

    def _branch(self, node: Node) -> str:
        start, condition = part(node, "initializer"), part(node, "condition")
        shapes = [self.shape(x) for x in (start, condition) if x]
        keyword = flow.keyword(node)
        test, known = f"{keyword} {' '.join(shapes)}", flow.taken(node)
        outer = self._live, self._guard, self._condition
        for arm, side in zip(flow.arms(node), (True, False), strict=True):
            self._live &= known in (None, side)
            if known is None:
                self._guard += f"{side} {test}?"
                self._condition = f"{keyword} {text(condition)}" + ("" if side else " … else")
            shapes.append(self.shape(arm) if arm else "")
            self._live, self._guard, self._condition = outer
        return f"({keyword} {' '.join(shapes)})"

    def _chain(self, node: Node) -> str:
        links = self.links(node)
        inner = node
        # The shorter chains within this one are judged with it.
        while inner.child_count and inner.children[0].is_named:
            inner = inner.children[0]
            self._linked.add(inner.id)
        act = self.act(links) if links else None
        values = set(self.code.values) if act is Act.FAILS else None
        outer, self.code.in_call = self.code.in_call, act is None
        shape = self._plain(node)
        self.code.in_call = outer
        if values is not None:
            self.code.values = values  # a failure's wording is no expectation
        if act is Act.ASSERTS and cannot_fail([x.name for x in links], self.operands(links)):
            act = None
            self.code.repeats |= any(x.endswith(")") for x in self.operands(links)[1:2])
        if act is Act.MAY_SKIP:
            self._record(act, node, "".join("".join(self.operands(links)[:1]).split()))
        elif act:
            self._record(act, node, shape)
        self.note(node, links)
        if links and links[0].arguments and text(node).startswith(links[0].name):
            self.code.plain_calls.add(links[0].name)
        self.code.member_calls.update(x.name for x in links[1:] if x.arguments is not None)
        if self._live:
            self.code.calls.update(x.name for x in links if x.arguments is not None and x.name)
        return shape

    def _record(self, act: Act, node: Node, shape: str) -> None:
        if not self._live:
            return
        if act is Act.ASSERTS:
            self.code.assertions.append(snippet(written(node), self._guard + shape))
        elif act is Act.FAILS:
            shown = quoted(f"{self._condition} {text(node)}")
            self.code.assertions.append(snippet(shown, self._guard))
        elif act is Act.MAY_SKIP or self._guard:
            condition = self._guard + (shape if act is Act.MAY_SKIP else "")
            self.code.markers.append(snippet(written(node), condition))
        else:
            self.code.skip = written(node)
