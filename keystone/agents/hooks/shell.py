"""The programs that a shell command would start, and where, as far as its text shows."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from string import Template

from keystone.ecosystems.commands.shell import is_assignment, split_commands

MAX_NESTING = 4

_SHELLS = ("sh", "bash", "zsh", "dash")
_HERE_DOCUMENT = re.compile(
    r"(?P<shell>\b(?:ba|z|da)?sh )?(?<!<)<<-?[ \t]*['\"\\]?(?P<tag>[A-Za-z_][\w-]*+)['\"]?"
    r"(?P<rest>[^\n]*+)(?P<body>.*?)(?:\n[ \t]*(?P=tag)$|\Z)",
    re.S | re.M,
)
_OUTPUT = re.compile(r"""'[^']*'|"(?:\\.|[^\\"])*+"|\\.|(?<!\S)#.*|(?P<to>&?\d?>>?\|?)(?![&>])""")
_OUTPUT_MARK = "\ue000"  # stands in for a redirection, which `split_commands` would drop


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: str
    outputs: tuple[str, ...]  # the files that it is redirected to
    variables: dict[str, str]


def simple_commands(script: str, folder: str, depth: int = 0) -> Iterator[Command]:
    """Follows `cd`, variables, `sh -c`, `eval` and `$(...)`."""
    script = _HERE_DOCUMENT.sub(_without_text, script)
    script = _OUTPUT.sub(lambda found: f" {_OUTPUT_MARK} " if found["to"] else found[0], script)
    here, variables = folder, dict(os.environ)
    for simple in split_commands(script):
        variables["PWD"] = here
        expanded = (_expand(word, variables) for word in simple.words)
        pairs = list(pairwise(("", *expanded)))
        words = tuple(word for before, word in pairs if _OUTPUT_MARK not in (before, word))
        outputs = tuple(word for before, word in pairs if before == _OUTPUT_MARK)
        assignments = (*simple.variables, *filter(is_assignment, words))
        assigned = dict(_expand(each, variables).split("=", 1) for each in assignments)
        yield Command(words, here, outputs, variables | assigned)
        if words[:1] in ((), ("export",)):
            variables |= assigned
        for inner in _inner_scripts(words, assignments) if depth < MAX_NESTING else ():
            yield from simple_commands(inner, here, depth + 1)
        if simple.then == ")" or words[:1] == ("popd",):
            here = folder
        elif words[:1] in (("cd",), ("pushd",)):
            here = resolve(words[-1] if words[1:] else "~", here)


def resolve(word: str, folder: str) -> str:
    return os.path.join(folder, os.path.expanduser(word))


def _expand(word: str, variables: dict[str, str]) -> str:
    return Template(word.replace("$(pwd)", "${PWD}")).safe_substitute(variables)


def _without_text(document: re.Match[str]) -> str:
    """A here-document is only text, unless it is given to a shell."""
    return f"{document['rest']}{document['body'] if document['shell'] else ''}"


def _inner_scripts(words: tuple[str, ...], assignments: tuple[str, ...]) -> Iterator[str]:
    if words[:1] == ("eval",):
        yield " ".join(words[1:])
    if any(os.path.basename(word) in _SHELLS for word in words):
        pairs = pairwise(words)
        yield from (script for flag, script in pairs if re.fullmatch(r"-[a-z]*c", flag))
    for word in {*assignments, *words}:
        if substitution := re.fullmatch(r"(?:\w+=)?\$\((.*)\)", word, re.S):
            yield substitution[1]
