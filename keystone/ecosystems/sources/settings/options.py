"""The options on a runner's command line that choose tests."""

import re
import shlex
from collections.abc import Callable, Iterator
from posixpath import basename

from keystone.ecosystems.protocol import Options
from keystone.ecosystems.registry import LANGUAGES
from keystone.model.sources import Effect

Choice = tuple[str, str, Effect]  # a setting's name, one of its values, and what that does


def _all(pick: Callable[[Options], str]) -> set[str]:
    return {name for language in LANGUAGES for name in pick(language.options).split()}


_LEAVE_OUT = _all(lambda options: options.leave_out)
_KEEP_ONLY = _all(lambda options: options.keep_only)
_EXPRESSIONS = _all(lambda options: options.expressions)
_SWITCHES = _all(lambda options: options.switches)
_TAKE_A_FILE = _all(lambda options: options.take_a_file)
_RUNNERS = {"test", *_all(lambda options: options.runners)}


def in_makefile(source: str) -> Iterator[Choice]:
    for recipe in re.findall(r"^tests?\s*:.*\n((?:\t.*\n?)+)", source, re.MULTILINE):
        yield from in_command(recipe.replace("\\\n", " "))


def in_command(command: str) -> Iterator[Choice]:
    """The choices in a shell command, from each runner that it starts."""
    for part in re.split(r"&&|\|\||;|\n", command):
        words = _words(part)
        start = next((i for i, word in enumerate(words) if basename(word) in _RUNNERS), None)
        if start is not None:
            yield from in_arguments(words[start + 1 :])


def in_options(options: str) -> Iterator[Choice]:
    return in_arguments(_words(options))


def in_arguments(words: list[str]) -> Iterator[Choice]:
    rest = iter(words)
    for word in rest:
        name, _, value = word.partition("=")
        if re.fullmatch("-[km].+", word) and not word.startswith("-mod"):
            name, value = word[:2], word[2:]
        if name in _LEAVE_OUT | _KEEP_ONLY | _EXPRESSIONS | _TAKE_A_FILE:
            yield from _option(name, value or next(rest, ""), "--invert" in words)
        elif name in _SWITCHES:
            yield name, value, Effect.UNKNOWN
        elif re.fullmatch(r"[\w.*][^=$>]*[/*][^=$>]*|tests?|spec|\S*test\S*\.\w+", word):
            yield "path", word, Effect.KEEPS_ONLY


def in_expression(name: str, expression: str) -> Iterator[Choice]:
    """`not slow and not db`, `~slow` or `!slow`; anything harder is left unevaluated."""
    terms = [term.strip() for term in re.split(r" and |,|&", expression)]
    for term in terms:
        if negated := re.fullmatch(r"(?:not |[~!])\s*([^()|]+)", term.replace(" or ", "|")):
            yield f"{name} not", negated[1], Effect.LEAVES_OUT
        elif re.search(r"[()~!]|\bnot\b", term):
            yield name, term, Effect.UNKNOWN
        else:
            yield name, term.replace(" or ", "|"), Effect.KEEPS_ONLY


def _option(name: str, value: str, inverted: bool) -> Iterator[Choice]:
    if name in _EXPRESSIONS:
        yield from in_expression(name, value)
    elif name in _LEAVE_OUT or (inverted and name in ("-g", "--grep", "--fgrep")):
        yield name, value, Effect.LEAVES_OUT
    elif name in _KEEP_ONLY:
        yield name, value, Effect.UNKNOWN if "(?!" in value else Effect.KEEPS_ONLY


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text, comments=True)
    except ValueError:
        return text.split()
