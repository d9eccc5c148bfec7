"""Every ecosystem, and the ways to ask them all one question. It is data, and reads no file."""

import re
from collections.abc import Callable
from functools import cache

from keystone.ecosystems import (
    cpp,
    dart,
    dotnet,
    elixir,
    go,
    javascript,
    jvm,
    php,
    python,
    ruby,
    rust,
)
from keystone.ecosystems.protocol import Ecosystem, Names, Pattern, TestCode

# A project's linters run in this order.
ECOSYSTEMS: tuple[Ecosystem, ...] = (
    javascript.ECOSYSTEM,
    python.ECOSYSTEM,
    go.ECOSYSTEM,
    rust.ECOSYSTEM,
    ruby.ECOSYSTEM,
    dart.ECOSYSTEM,
    jvm.ECOSYSTEM,
    php.ECOSYSTEM,
    elixir.ECOSYSTEM,
    cpp.ECOSYSTEM,
    dotnet.ECOSYSTEM,
)


def names(pick: Callable[[Ecosystem], Names]) -> tuple[str, ...]:
    """What all of them list in one field."""
    return tuple(dict.fromkeys(name for each in ECOSYSTEMS for name in pick(each).split()))


def pattern(pick: Callable[[Ecosystem], Pattern]) -> Pattern:
    """Matches what any of them matches with one field."""
    return f"(?:{'|'.join(filter(None, map(pick, ECOSYSTEMS)))})"


SUFFIXES = tuple(suffix for each in ECOSYSTEMS for suffix in each.files.suffixes)
LANGUAGES = tuple(each.test_code for each in ECOSYSTEMS if each.test_code)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_FOREIGN = {".keystone", *names(lambda each: f"{each.files.installed} {each.files.vendored}")}


@cache
def starting(program: str) -> tuple[Ecosystem, ...]:
    """The ecosystems that know this program."""
    return tuple(each for each in ECOSYSTEMS if program in each.commands.programs.split())


def is_foreign(path: str) -> bool:
    """Whether a file is other people's code."""
    return not _FOREIGN.isdisjoint(path.split("/")[:-1])


def language_of(path: str) -> TestCode | None:
    """None where we cannot read the language, and for other people's code."""
    language = _BY_SUFFIX.get(path[path.rfind(".") :]) or _BY_SUFFIX.get(path.rpartition("/")[2])
    return None if language is None or is_foreign(path) else language


def is_test_file(path: str) -> bool:
    """Whether the whole file is test code: tests, or their helpers."""
    language = language_of(path)
    return language is not None and re.search(language.paths, path) is not None
