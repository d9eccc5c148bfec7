"""Tests as their source files define them."""

from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

# Stands in a name for the part that is only known when the test runs, as in `adds ${a}`.
WILDCARD = "…"
# Stands for a fixture's name where the code runs for every test, unasked.
ALWAYS = ""


@dataclass(frozen=True)  # a struct cannot leave a field out of a comparison
class Snippet:
    """A piece of source: its text to show, and a digest of its syntax tree to compare."""

    text: str = field(compare=False)
    digest: str


class SourceTest(Struct, frozen=True):
    """One test definition. `file`, `groups` and `name` are as in a `TestResult`."""

    file: str
    groups: tuple[str, ...]
    name: str
    lines: tuple[int, int]
    heading: str = ""  # the exact text of the first line in `lines`, for citations
    labels: str = ""  # where ids may stand: names, docstring, markers, the comment above
    body: str = ""  # a digest of its syntax tree, blind to its name, layout and comments
    assertions: tuple[Snippet, ...] = ()  # only those that can be reached and can fail
    skip: str = ""  # the marker that always skips it or expects it to fail, as written
    focused: bool = False
    title: str = ""  # another name that a runner or a user may know it by
    focus_line: int = 0  # of the marker that focuses it, which may be on a group
    rows: tuple[Snippet, ...] = ()  # its parameters, which `body` leaves out
    markers: tuple[Snippet, ...] = ()  # what else may decide whether it runs: tags and conditions
    inverted: str = ""  # the marker under which the runner reports a failure as a pass
    values: tuple[str, ...] = ()  # its literals, with those of the constants that it names
    calls: tuple[str, ...] = ()  # the names of the functions and fixtures that it uses
    imported: tuple[str, ...] = ()  # the plain names among them that its file does not define
    helper_assertions: tuple[str, ...] = ()  # digests, from those of them that are in its file
    helper_values: tuple[str, ...] = ()  # likewise their literals, and those of its set-up
    helper_bodies: tuple[str, ...] = ()  # likewise digests of their syntax trees
    faked: tuple[str, ...] = ()  # the calls that its file answers, with no help from the product
    patched: tuple[str, ...] = ()  # the functions and modules that mocks in its file replace
    wrappers: tuple[Snippet, ...] = ()  # the decorators that stand between it and the runner
    shared: bool = False  # it runs under the groups that inherit or include it
    inputs: tuple[str, ...] = ()  # the values that it passes to a call, and not to an assertion
    modules: tuple[str, ...] = ()  # where its file imports `imported` from
    repeats: bool = False  # it compares two calls that are alike, which only shows that they agree

    @property
    def key(self) -> str:
        return "::".join((self.file, *self.groups, self.name))


class TestFile(Struct, frozen=True):
    path: str
    digest: str  # of its bytes, so that an unchanged file is not parsed twice
    tests: tuple[SourceTest, ...] = ()
    unparsed: bool = False  # it has a syntax error, so `tests` may lack some
    helpers: dict[str, bool] = {}  # by name: whether it asserts
    skipping: tuple[str, ...] = ()  # the helpers that may skip the test that calls them
    imports: dict[str, str] = {}  # by name: its module's last name
    patches: dict[str, tuple[str, ...]] = {}  # by fixture, or `ALWAYS`


class Offered(StrEnum):
    """The kinds of thing that a product offers by name."""

    MODULE = "module"
    CODE = "code"  # a function, a type, a constant or a field
    OPTION = "option"  # a parameter
    ENTRY = "entry"  # a key in a table, a case, or a flag


@dataclass(frozen=True)
class Definition:
    kind: Offered
    owner: str  # the name of the class, function or module that holds it
    name: str
    text: str = field(default="", compare=False)


class Effect(StrEnum):
    """How a runner's setting chooses tests."""

    LEAVES_OUT = "leaves_out"  # the tests that its value names
    KEEPS_ONLY = "keeps_only"  # the tests that its value names
    DECLARES = "declares"  # the tests that its value names run only while it stands
    ALTERS = "alters"  # it chooses none, but changes what all of them run against
    OVERRULES = "overrules"  # it chooses none, but can report any failure as a pass
    UNKNOWN = "unknown"  # code, or an expression that we do not evaluate


@dataclass(frozen=True)
class Setting:
    """One value in a runner's settings that bears on which tests run."""

    file: str
    name: str
    value: str
    effect: Effect
    suffixes: tuple[str, ...] = ()  # of the test files that it governs; empty for all
    line: int = field(default=1, compare=False)
    quote: str = field(default="", compare=False)

    @property
    def shown(self) -> str:
        return f"`{self.name} {self.value}` in {self.file}"
