"""A project's commands, and where each came from."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    TEST = "test"
    LINT = "lint"
    TYPECHECK = "typecheck"
    BUILD = "build"
    E2E = "e2e"
    COVERAGE = "coverage"


class Source(StrEnum):
    """Where a command was found."""

    FLAG = "flag"
    ENV = "env"
    CONFIG = "config"
    DOCS = "docs"
    STACK = "stack"
    MAKEFILE = "makefile"
    TASK = "task"  # of just, Task or mise
    README = "readme"
    CI = "ci"
    SEAL = "seal"  # what the block was approved with
    NONE = "none"


class Obstacle(StrEnum):
    """Why there is no command to run."""

    ABSENT = "absent"  # the project has none
    AMBIGUOUS = "ambiguous"
    UNDECLARED = "undeclared"  # it names a script or target that the manifest lacks
    TOOL_MISSING = "tool_missing"
    REWRITES = "rewrites"  # it is meant to change files
    FORBIDDEN = "forbidden"  # the instruction files say not to run it


class Command(Struct, frozen=True):
    """`declared` is what was found; `command` is what to run, or None with an `obstacle`."""

    command: str | None
    declared: str | None
    source: Source
    origin: str = ""  # `AGENTS.md:12`, or the name of a flag or variable
    obstacle: Obstacle | None = None
    reason: str | None = None
    fix: str | None = None
    candidates: tuple[str, ...] = ()

    @property
    def is_needless(self) -> bool:
        """It is switched off, left to another suite, or a guess that came to nothing."""
        is_meant = self.source is Source.CONFIG or self.declared is not None
        return self.obstacle is Obstacle.ABSENT and is_meant


class Suite(Struct, frozen=True):
    """A folder with its own commands. A project of one part has one, at `.`."""

    name: str
    folder: str  # relative to the project root
    commands: dict[Kind, Command]
    result_files: tuple[str, ...] = ()  # globs below `folder`: JUnit XML, TAP or CTRF
    coverage_files: tuple[str, ...] = ()  # likewise: LCOV, Cobertura or JaCoCo
