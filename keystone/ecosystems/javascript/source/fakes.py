"""What JavaScript code imports, and which of those things it swaps for a fake."""

import re
from collections.abc import Iterator
from posixpath import basename

from tree_sitter import Node

from keystone.ecosystems.sources.trees.nodes import Link, below, part, string_value, text
from keystone.text.patterns import regex

_TOOLS = regex(r"node:.*|@jest/.*|vitest|bun:test|assert|chai|sinon")
_REQUIRED = regex(r"""(?:require|await import)\(\s*["']([^"']+)""")
_KEEPS_THE_REST = regex(r"Actual|[oO]riginal|spy:")


def imports(root: Node) -> Iterator[tuple[str, str]]:
    """Each name that may be the product's, with the last part of its module's name."""
    for statement in root.named_children:
        if source := part(statement, "source"):
            yield from _names(statement, string_value(source))
        elif statement.type in ("lexical_declaration", "variable_declaration"):
            for declarator in statement.named_children:
                if found := _REQUIRED.match(text(part(declarator, "value"))):
                    yield from _names(part(declarator, "name"), found[1])


def patched(links: list[Link]) -> list[str]:
    """The functions or the module that a chain such as `vi.spyOn(a, "b").mock…()` replaces."""
    names = [link.name for link in links]
    if len(links) < 2 or not (given := links[1].arguments):
        return []
    if names[0] in ("jest", "vi", "mock") and names[1] in ("mock", "doMock", "module"):
        factory = " ".join(map(text, given[1:]))
        if _KEEPS_THE_REST.search(factory):
            return re.findall(r"(\w+)\s*:", factory)
        return [_stem(string_value(given[0]))]
    stubs = names[:2] == ["sinon", "stub"] or (
        names[1] == "spyOn" and any(name.startswith("mock") for name in names[2:])
    )
    return [string_value(name) for name in given[1:2]] if stubs else []


def _names(pattern: Node | None, module: str) -> Iterator[tuple[str, str]]:
    if not _TOOLS.fullmatch(module):
        for name in below(pattern, "identifier", "shorthand_property_identifier_pattern"):
            yield text(name), _stem(module)


def _stem(module: str) -> str:
    return basename(module).partition(".")[0]
