"""The programs that a shell command would start, and where, as far as its text shows."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from string import Template

from msgspec import Struct

from keystone.ecosystems.commands.shell import is_assignment, split_commands

MAX_NESTING = 4

_SHELLS = ("sh", "bash", "zsh", "dash")


class Command(Struct, frozen=True):
    words: tuple[str, ...]
    folder: str
    outputs: tuple[str, ...]  # the files that it is redirected to
    variables: dict[str, str]


def simple_commands(script: str, folder: str, depth: int = 0) -> Iterator[Command]:
    """Follows `cd`, variables, `sh -c`, `eval` and `$(...)`."""
    here, variables = folder, dict(os.environ)
    for simple in split_commands(script):
        variables["PWD"] = here
        words = tuple(_expand(word, variables) for word in simple.words)
        outputs = tuple(_expand(word, variables) for word in simple.outputs)
        assignments = (*simple.variables, *filter(is_assignment, words))
        assigned = dict(_expand(each, variables).split("=", 1) for each in assignments)
        yield Command(words, here, outputs, variables | assigned)
        if words[:1] in ((), ("export",)):
            variables |= assigned
        scripts = _inner_scripts(words, assignments, simple.document)
        for inner in scripts if depth < MAX_NESTING else ():
            yield from simple_commands(inner, here, depth + 1)
        if simple.then == ")" or words[:1] == ("popd",):
            here = folder
        elif words[:1] in (("cd",), ("pushd",)):
            here = resolve(words[-1] if words[1:] else "~", here)


def resolve(word: str, folder: str) -> str:
    return os.path.join(folder, os.path.expanduser(word))


def _expand(word: str, variables: dict[str, str]) -> str:
    return Template(word.replace("$(pwd)", "${PWD}")).safe_substitute(variables)


def _inner_scripts(
    words: tuple[str, ...], assignments: tuple[str, ...], document: str
) -> Iterator[str]:
    if words[:1] == ("eval",):
        yield " ".join(words[1:])
    if any(os.path.basename(word) in _SHELLS for word in words):
        yield document  # which is only text to any other program
        pairs = pairwise(words)
        yield from (script for flag, script in pairs if re.fullmatch(r"-[a-z]*c", flag))
    for word in {*assignments, *words}:
        if substitution := re.fullmatch(r"(?:\w+=)?\$\((.*)\)", word, re.S):
            yield substitution[1]
