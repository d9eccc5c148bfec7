"""Where a crate's tests stand, and what keeps them from running."""

import re
from collections.abc import Collection, Iterator

from keystone.ecosystems.sources.settings.options import Choice
from keystone.model.sources import Effect

_TESTS = b"#[cfg(test)]"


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
    if not now or _TESTS not in now:
        return None
    return (then or b"").partition(_TESTS)[0] + now[now.index(_TESTS) :]
