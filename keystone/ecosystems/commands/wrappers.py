"""Seeing through `npx`, `uv run` and their like to the tool that they start."""

import os
import re
from collections.abc import Collection

from keystone.ecosystems.commands.shell import is_assignment

Words = tuple[str, ...]

_ALONE = "env cross-env time exec nice xvfb-run dotenv npx pnpx bunx uvx c8 nyc"
_WITH_RUN = "uv poetry pipenv pdm hatch rye pixi pipx conda coverage"
_WITH_EXEC = "npm pnpm yarn bundle mise"
_WRAPPERS = frozenset(
    {
        *((name,) for name in _ALONE.split()),
        *((name, "run") for name in _WITH_RUN.split()),
        *((name, "exec") for name in _WITH_EXEC.split()),
        *[("pnpm", "dlx"), ("yarn", "dlx"), ("bun", "x"), ("python", "-m"), ("nix", "develop")],
    }
)
_VALUE_OPTIONS = (
    *("--with", "--with-requirements", "--python", "--extra", "--group", "--only-group", "--from"),
    *("--package", "--project", "--directory", "--env-file", "--source", "--rcfile", "--reporter"),
    *("-p", "-e", "-n", "-u"),
)


def program_name(word: str) -> str:
    """`./node_modules/.bin/jest` is `jest`, and `python3.12` is `python`."""
    name = os.path.basename(word).removesuffix("@latest")
    return "python" if re.fullmatch(r"(?:python|pypy)[\d.]*", name) else name


def unwrap(words: Words) -> Words:
    """The tool's name and arguments: `uv run --frozen python -m pytest -q` is `pytest -q`."""
    while words:
        named = (program_name(words[0]), *words[1:2])
        length = 2 if named[0] == "timeout" else 0
        length = next((n for n in (2, 1) if named[:n] in _WRAPPERS), length)
        inner = skip_options(words[length:], _VALUE_OPTIONS) if length else ()
        if not inner:
            return (named[0], *words[1:])
        words = inner
    return ()


def skip_options(words: Words, with_values: Collection[str] = ()) -> Words:
    """What follows the leading options and `NAME=value` words."""
    index = 0
    while index < len(words) and (words[index][:1] in ("-", "+") or is_assignment(words[index])):
        index += 2 if words[index] in with_values else 1
    return words[index:]
