"""Tests as their source files define them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SourceTest:
    """One test definition. `file`, `groups` and `name` are as in a `TestResult`."""

    file: str
    groups: tuple[str, ...]
    name: str
    lines: tuple[int, int]
    heading: str = ""  # the exact text of the first line in `lines`, for citations
    labels: str = ""  # where ids may stand: names, docstring, markers, the comment above
    body: str = ""  # a digest of its syntax tree, blind to its name, layout and comments
    assertions: tuple[str, ...] = ()
    skip: str = ""  # the marker that skips it or expects it to fail, as written
    focused: bool = False

    @property
    def key(self) -> str:
        return "::".join((self.file, *self.groups, self.name))


@dataclass(frozen=True)
class TestFile:
    path: str
    digest: str  # of its bytes, so that an unchanged file is not parsed twice
    tests: tuple[SourceTest, ...] = ()
    unparsed: bool = False  # it has a syntax error, so `tests` may lack some
