"""What calls do inside a PHP test."""

from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from keystone.ecosystems.sources.protocol import is_assertion_name
from keystone.ecosystems.sources.trees import flow
from keystone.ecosystems.sources.trees.nodes import Link, part, parts, text
from keystone.ecosystems.sources.trees.scanner import Act, Scanner
from keystone.text.patterns import regex

_EXPECTS = regex(
    r"expect(s|Exception\w*|Output\w*|Error\w*|Warning\w*|Deprecation\w*)|should[A-Z]\w*"
)
# A failed assertion is a RuntimeException.
_FAILURES = r"\b(Throwable|(Runtime)?Exception|AssertionFailedError|ExpectationFailedException)\b"


class Php(Scanner):
    CHAINS: ClassVar = {
        *("function_call_expression", "scoped_call_expression"),
        *("member_call_expression", "nullsafe_member_call_expression"),
    }

    @staticmethod
    def links(node: Node) -> list[Link]:
        """Without the receiver, so that `$this->`, `self::` and neither are all one."""
        name = part(node, "name") or part(node, "function")
        if name is None or not node.type.endswith("_expression"):
            return []
        given = part(node, "arguments")
        values = given and tuple((parts(each) or (each,))[-1] for each in parts(given))
        link = Link(text(name).rpartition("\\")[2], values, node)
        owner = part(node, "object")
        return [*Php.links(owner), link] if owner else [link]

    def act(self, links: list[Link]) -> Act | None:
        names = [link.name for link in links]
        if names[-1] in ("markTestSkipped", "markTestIncomplete"):
            return Act.SKIPS
        if names in (["fail"], ["test", "fail"]):
            return Act.FAILS
        expects = names[0] == "expect" and any(
            name.startswith(("to", "sequence")) for name in names
        )
        asserts = any(is_assertion_name(name) or _EXPECTS.fullmatch(name) for name in names)
        return Act.ASSERTS if expects or asserts else None

    def muffled(self, node: Node) -> Iterable[Node | None]:
        return flow.swallowed(node, _FAILURES)

    def closure_name(self, statement: Node) -> str:
        assignment = flow.unwrapped(statement)
        value = part(assignment, "right")
        defines = value and value.type in ("anonymous_function", "arrow_function")
        return text(part(assignment, "left")).lstrip("$") if defines else ""
