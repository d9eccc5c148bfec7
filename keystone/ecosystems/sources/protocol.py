"""What a language's reader hands over: its tests and helpers, each as it stands alone."""

import hashlib
from collections.abc import Iterable, Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from keystone.model.sources import WILDCARD, Snippet
from keystone.text.words import words_of

MAX_QUOTE = 160
MAX_VALUE = 32


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=6).hexdigest()


def snippet(text: str, shape: str) -> Snippet:
    return Snippet(text, digest(shape))


def quoted(text: str) -> str:
    """Source text on one line, short enough to store and to show."""
    line = " ".join(text[: MAX_QUOTE * 10].split())
    return line if len(line) <= MAX_QUOTE else line[: MAX_QUOTE - 1] + "…"


def comments_above(lines: list[str], first: int, last: int, openers: tuple[str, ...]) -> list[str]:
    """The comments just above line `first`, and among the markers from there to line `last`."""
    while first > 1 and lines[first - 2].lstrip().startswith(openers):
        first -= 1
    return [
        line.strip() for line in lines[first - 1 : last - 1] if line.lstrip().startswith(openers)
    ]


def is_assertion_name(name: str) -> bool:
    """`assert_called`, `_assertValid` or `softAssert`, but not `assertion_count`."""
    return "ssert" in name and "assert" in words_of(name)


class Code(Struct):
    """What a stretch of syntax holds."""

    shape: str = ""  # canonical: blind to layout, quotes and comments
    assertions: list[Snippet] = []
    rows: list[Snippet] = []
    values: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)  # only those that can be reached
    plain_calls: set[str] = field(default_factory=set)  # `f(x)`, and not `a.f(x)`
    defined: set[str] = field(default_factory=set)  # local functions that hide an import
    patched: set[str] = field(default_factory=set)
    member_calls: set[str] = field(default_factory=set)  # `a.f(x)`
    inputs: set[str] = field(default_factory=set)
    in_call: bool = False  # while the arguments of a call that is no assertion are being read
    repeats: bool = False
    wrappers: list[Snippet] = []
    is_method: bool = False
    skip: str = ""
    markers: list[Snippet] = []

    def add_value(self, value: str) -> None:
        """A long value is kept as its start, to show, and a digest, to compare."""
        start = value[:MAX_VALUE].encode(errors="replace").decode()
        value = value if start == value else f"{start}{WILDCARD}{digest(value)}"
        self.values.add(value)
        if self.in_call:
            self.inputs.add(value)


class Scope(Struct, frozen=True):
    """What a file, a class or a describe block passes on to the tests inside it."""

    groups: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    skip: str = ""
    markers: tuple[Snippet, ...] = ()
    inverted: str = ""
    focus_line: int = 0
    shared: bool = False
    parameters: tuple[Code, ...] = ()  # tables of rows that it runs once for each of
    setup: tuple[Code, ...] = ()  # what runs before each test
    constants: Mapping[str, Code] = {}

    def labelled(self, *labels: str) -> "Scope":
        return replace(self, labels=(*self.labels, *labels)) if any(labels) else self

    def skipped(self, marker: str) -> "Scope":
        return replace(self, skip=self.skip or marker)

    def within(self, group: str) -> "Scope":
        return replace(self, groups=(*self.groups, group))

    def over(self, table: Code) -> "Scope":
        return replace(self, parameters=(*self.parameters, table))

    def sharing(self, setup: Iterable[Code], constants: Mapping[str, Code]) -> "Scope":
        known = {**self.constants, **constants}
        return replace(self, setup=(*self.setup, *setup), constants=known)

    def marked(self, *markers: Snippet) -> "Scope":
        return replace(self, markers=(*self.markers, *markers))


class Draft(Struct, frozen=True):
    """A test before its helpers are looked up. `scope` includes its own markers."""

    name: str
    lines: tuple[int, int]
    code: Code
    scope: Scope
    title: str = ""


class Outline(Struct):
    tests: list[Draft] = []
    helpers: dict[str, list[Code]] = {}
    unparsed: bool = False
    imports: dict[str, str] | None = None  # None where the language's imports are not read
    patched: set[str] = field(default_factory=set)  # for every test that the file governs

    def add_helper(self, name: str, code: Code) -> None:
        self.helpers.setdefault(name, []).append(code)
