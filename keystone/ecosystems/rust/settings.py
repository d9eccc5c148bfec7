"""Where a crate's tests stand, and what keeps them from running."""

import re
from collections.abc import Collection, Iterator

from keystone.ecosystems.sources.settings.options import Choice
from keystone.model.sources import Effect
from keystone.text.patterns import regex

# A module of tests, or its declaration at the end; not an import that only tests use.
_TESTS = regex(rb"#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod \w+\s*(?:\{|;\s*\Z)")


def in_cargo(source: str) -> Iterator[Choice]:
    for name in re.findall(r"(?m)^\s*(autotests|test|harness)\s*=\s*false", source):
        yield name, "false", Effect.UNKNOWN


def in_module(source: str) -> Iterator[Choice]:
    """A file of tests runs only while some module declares it."""
    for name in re.findall(r"(?m)^\s*#\[cfg\(test\)\]\s*(?:pub\S* )?mod (\w+);", source):
        yield "mod", name, Effect.DECLARES


def without_change(
    _: str, then: bytes | None, now: bytes | None, __: Collection[str]
) -> bytes | None:
    """The base's code, with today's tests where they share its file."""
    if not (tests := _TESTS.search(now or b"")):
        return None
    return _TESTS.split(then or b"")[0] + tests.string[tests.start() :]
