"""The test script in `package.json`, and the settings of jest, vitest, mocha, AVA and bun."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from keystone.ecosystems.javascript.source.outline import syntax_tree
from keystone.ecosystems.sources.settings.options import Choice, in_command
from keystone.ecosystems.sources.trees.nodes import below, part, parts, string_value, text
from keystone.model.sources import Effect

_KEYS = {
    **dict.fromkeys(("testPathIgnorePatterns", "modulePathIgnorePatterns"), Effect.LEAVES_OUT),
    **dict.fromkeys(("exclude", "ignore", "pathIgnorePatterns"), Effect.LEAVES_OUT),
    **dict.fromkeys(
        ("testMatch", "testRegex", "roots", "include", "spec", "files"), Effect.KEEPS_ONLY
    ),
    **dict.fromkeys(("testNamePattern", "grep", "fgrep", "dir", "match"), Effect.KEEPS_ONLY),
    "invert": Effect.UNKNOWN,
}
_OTHER_TOOLS = {"coverage", "optimizeDeps", "deps", "typecheck", "benchmark", "build", "plugins"}


def in_package(source: str) -> Iterator[Choice]:
    top = next(below(syntax_tree(".js", f"({source})"), "object"), None)
    sections = dict(_pairs(top))
    scripts = {name: string_value(value) for name, value in _pairs(sections.get("scripts"))}
    reached = ["test"]
    for name in reached:
        script = scripts.get(name, "")
        reached += [x for x in re.findall(r"[\w:-]+", script) if x in scripts and x not in reached]
        yield from in_command(
            re.sub(r"\b(npm|pnpm|yarn) [^&;|]*?( -- |(?=[&;|]|$))", "test ", script)
        )
    for runner in sections.keys() & ("jest", "mocha", "ava"):
        yield from _in_object(sections[runner])


def in_config(source: str) -> Iterator[Choice]:
    is_json = source.lstrip().startswith("{")
    return _in_object(syntax_tree(".ts", f"({source}\n)" if is_json else source))


def in_yaml(source: str) -> Iterator[Choice]:
    """A `.mocharc` is flat: a key holds one value or a list of them."""
    for key, values in re.findall(r"^(\w+):(.*(?:\n\s*- .*)*)", source, re.MULTILINE):
        for value in re.split(r"\n\s*- ", values) if key in _KEYS else ():
            if value.strip():
                yield key, value.strip(" '\"[]"), _KEYS[key]


def _pairs(node: Node | None) -> Iterator[tuple[str, Node]]:
    for pair in parts(node):
        if value := part(pair, "value"):
            yield text(part(pair, "key")).strip("'\""), value


def _in_object(node: Node) -> Iterator[Choice]:
    key = text(part(node, "key")).strip("'\"") if node.type == "pair" else ""
    if key in _KEYS:
        for value in below(
            part(node, "value"), "string", "template_string", "regex_pattern", "true"
        ):
            said = string_value(value)
            if said.startswith("!"):
                yield key, said[1:], Effect.LEAVES_OUT
            else:
                yield key, said, Effect.UNKNOWN if "(?!" in said else _KEYS[key]
    elif key not in _OTHER_TOOLS:
        for child in parts(node):
            yield from _in_object(child)
