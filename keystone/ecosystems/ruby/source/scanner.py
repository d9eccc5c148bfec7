"""What calls do inside a Ruby test."""

import re
from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from keystone.ecosystems.sources.trees.nodes import Link, part, parts, text
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

_ASSERTION = regex(r"(assert|refute)(_\w+)?|(must|wont)_\w+|should(_not|_receive)?|expects")
# A bare `rescue` takes only a StandardError, which a failed assertion is not.
_FAILURES = regex(r"\bException\b|Assertion|ExpectationNotMet")


class Ruby(Scanner):
    CHAINS: ClassVar = {"call", "identifier"}

    @staticmethod
    def links(node: Node) -> list[Link]:
        if node.type != "call":
            return [Link(text(node), () if node.type == "identifier" else None, node)]
        owner = part(node, "receiver")
        arguments = parts(part(node, "arguments")) + tuple(filter(None, [part(node, "block")]))
        link = Link(text(part(node, "method")), arguments, node)
        return [*Ruby.links(owner), link] if owner else [link]

    def act(self, links: list[Link]) -> Act | None:
        names, node = [link.name for link in links], links[-1].node
        if node.parent and part(node.parent, "method") == node:
            return None  # the name within a call, which is judged as a whole
        stands_alone = node.type == "call" or bool(node.parent and _holds_statements(node.parent))
        if len(names) == 1 and stands_alone:
            if names[0] in ("skip", "pending", "omit"):
                return Act.SKIPS
            if names[0] == "flunk" or (names[0] in ("raise", "fail") and self._condition):
                return Act.FAILS
        expects = re.match("(is_)?expect", names[0]) and {"to", "not_to", "to_not"} & {*names}
        return Act.ASSERTS if expects or any(map(_ASSERTION.fullmatch, names)) else None

    def operands(self, links: list[Link]) -> list[str]:
        """Looks inside the matcher of `to eq(1)`."""
        given = [x for link in links for x in link.arguments or ()]
        if links[-1].name != "to" or len(given) != 2:
            return list(map(text, given))
        matcher = Ruby.links(given[1])[-1]
        is_plain = re.fullmatch("eq|eql|equal|be(_truthy)?", matcher.name)
        return list(map(text, [given[0], *(matcher.arguments or ())] if is_plain else given))

    def muffled(self, node: Node) -> Iterable[Node | None]:
        if node.type not in ("begin", "body_statement"):
            return ()
        swallows = any(
            _FAILURES.search(text(part(clause, "exceptions")))
            and not re.search(r"\b(raise|flunk|fail|assert|expect)", text(part(clause, "body")))
            for clause in parts(node)
            if clause.type == "rescue"
        )
        return parts(node) if swallows else ()

    def closure_name(self, statement: Node) -> str:
        value = text(part(statement, "right")) if statement.type == "assignment" else ""
        return text(part(statement, "left")) if re.match(r"->|lambda\b|proc\b", value) else ""


def _holds_statements(node: Node) -> bool:
    return node.type in ("body_statement", "block_body", "then", "else") or "modifier" in node.type
