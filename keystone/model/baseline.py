"""What the tests were when a block began, and how they differ now."""

from collections.abc import Mapping

from msgspec import Struct, field

from keystone.model.plans import Waiver
from keystone.model.results import Status, SuiteRun
from keystone.model.sources import Definition, Setting, SourceTest, TestFile
from keystone.model.verdict import Finding, Reason

# Stands for a test's name where the runner names none.
WHOLE_SUITE = "suite"


class Baseline(Struct, frozen=True):
    """Recorded by `plan approve`, or read from a base commit, which has no results."""

    commit: str | None = None
    files: tuple[TestFile, ...] = ()
    results: dict[str, Status] | None = None  # by `TestResult.id`
    sources: dict[str, str] = {}  # `SourceTest.key` by `TestResult.id`
    settings: tuple[Setting, ...] = ()
    complete: bool = True  # False when `results` lacks tests, as after a crash
    passed: int = 0  # all that a runner with only a console summary tells


class Pin(Struct, frozen=True):
    """A test that `test-first` accepted as a criterion's evidence, as it was then."""

    criterion: str
    test: SourceTest


class Diff(Struct, frozen=True):
    """Source code by path, for what the change did to the product."""

    before: Mapping[str, str] = {}  # the changed files, tests included
    after: Mapping[str, str] = {}
    unchanged: Mapping[str, str] = {}  # read only if a test is missing
    unread: tuple[str, ...] = ()  # the changed test files in languages that we cannot read
    offered: tuple[tuple[str, Definition], ...] = ()  # by the changed files, each with its path
    offers: tuple[tuple[str, Definition], ...] = ()


class OldRun(Struct, frozen=True):
    """The base's version of the changed tests, run on today's code."""

    runs: tuple[SuiteRun, ...]
    control: tuple[SuiteRun, ...] = ()  # the same on the base's code, if any did not pass
    files: tuple[str, ...] = ()  # the test files that changed
    shared: tuple[str, ...] = ()  # the helpers, fixtures and data that changed


class Today(Struct, frozen=True):
    """All that is compared with a baseline."""

    files: tuple[TestFile, ...]
    runs: tuple[SuiteRun, ...]
    settings: tuple[Setting, ...] = ()
    diff: Diff = Diff()
    old_run: OldRun | None = None


class Terms(Struct, frozen=True):
    """What the tests are held to, beside the baseline."""

    pins: tuple[Pin, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    linked: frozenset[str] = frozenset()  # ids of the results that prove new behaviour
    required: frozenset[str] = frozenset()  # keys of the tests that prove standing requirements
    strict: bool = False  # `behaviour_changed` is a reason, and not a finding


class Comparison(Struct, frozen=True):
    reasons: tuple[Reason, ...] = ()  # `test_lost`, `test_changed` and `behaviour_changed`
    findings: tuple[Finding, ...] = ()
    waived: tuple[Waiver, ...] = field(default=())  # the waivers that were needed
