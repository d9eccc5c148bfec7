"""Seeing through `npx`, `uv run` and their like to the tool that they start."""

import os
import re
from collections.abc import Collection

from msgspec import Struct

from keystone.ecosystems.commands.shell import is_assignment
from keystone.ecosystems.protocol import Commands
from keystone.ecosystems.registry import ECOSYSTEMS, names, pattern, starting
from keystone.text.patterns import regex

Words = tuple[str, ...]

_WRAPPER = regex(
    "env|time|exec|nice|xvfb-run|dotenv|mise exec|nix develop|timeout .*|"
    + pattern(lambda each: each.commands.wrappers)
)
_VALUE_OPTIONS = (
    "--env-file",
    "-p",
    "-e",
    "-n",
    "-u",
    *names(lambda each: each.commands.wrapper_options),
)
_ALIASES = {form: name for each in ECOSYSTEMS for form, name in each.commands.aliases.items()}


class ScriptCall(Struct, frozen=True):
    manager: str
    name: str
    arguments: Words
    folder: str = "."
    in_workspaces: bool = False
    required: bool = True  # it fails unless the manifest has that script


def program_name(word: str) -> str:
    """`./node_modules/.bin/jest` is `jest`, and `python3.12` is `python`."""
    name = os.path.basename(word).removesuffix("@latest")
    return next((usual for form, usual in _ALIASES.items() if re.fullmatch(form, name)), name)


def unwrap(words: Words) -> Words:
    """The tool's name and arguments: `uv run --frozen python -m pytest -q` is `pytest -q`."""
    while words:
        named = (program_name(words[0]), *words[1:2])
        length = next((n for n in (1, 2) if _WRAPPER.fullmatch(" ".join(named[:n]))), 0)
        inner = skip_options(words[length:], _VALUE_OPTIONS) if length else ()
        if not inner:
            return (named[0], *words[1:])
        words = inner
    return ()


def commands_of(words: Words) -> list[Commands]:
    """What the ecosystems that know this command's program say about their commands."""
    return [each.commands for each in starting(program_name(words[0]))] if words else []


def script_call(words: Words) -> ScriptCall | None:
    """The script in a manifest that the command asks for."""
    return next(filter(None, (each.script_call(words) for each in commands_of(words))), None)


def tool_words(words: Words) -> Words:
    """Also without a package manager, which starts the binary when it has no such script."""
    call = script_call(words := unwrap(words))
    return (call.name, *call.arguments) if call else words


def option_value(words: Words, options: tuple[str, ...]) -> str | None:
    for word, following in zip(words, (*words[1:], None), strict=False):
        name, equals, value = word.partition("=")
        if name in options:
            return value if equals else following
    return None


def skip_options(words: Words, with_values: Collection[str] = ()) -> Words:
    """What follows the leading options and `NAME=value` words."""
    index = 0
    while index < len(words) and (words[index][:1] in ("-", "+") or is_assignment(words[index])):
        index += 2 if words[index] in with_values else 1
    return words[index:]
