"""What the tests were when a block began, and how they differ now."""

from dataclasses import dataclass, field

from keystone.model.plans import Waiver
from keystone.model.results import Status
from keystone.model.sources import Setting, SourceTest, TestFile
from keystone.model.verdict import Finding, Reason


@dataclass(frozen=True)
class Baseline:
    """Recorded by `plan approve`, or read from a base commit, which has no results."""

    commit: str | None = None
    files: tuple[TestFile, ...] = ()
    results: dict[str, Status] | None = None  # by `TestResult.id`
    sources: dict[str, str] = field(default_factory=dict)  # `SourceTest.key` by `TestResult.id`
    settings: tuple[Setting, ...] = ()
    complete: bool = True  # False when `results` lacks tests, as after a crash
    passed: int = 0  # all that a runner with only a console summary tells


@dataclass(frozen=True)
class Pin:
    """A test that `test-first` accepted as a criterion's evidence, as it was then."""

    criterion: str
    test: SourceTest


@dataclass(frozen=True)
class Comparison:
    reasons: tuple[Reason, ...] = ()  # `test_lost` and `test_changed`
    findings: tuple[Finding, ...] = ()
    waived: tuple[Waiver, ...] = field(default=())  # the waivers that were needed
