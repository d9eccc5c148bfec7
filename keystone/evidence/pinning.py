"""Red before green: which evidence fails now, and the pins that hold it from then on."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from keystone.evidence.baseline.edits import pinned_edit
from keystone.evidence.failures import defects
from keystone.evidence.linking import TestLink
from keystone.evidence.runs import is_environmental, judge_command
from keystone.model.baseline import Pin
from keystone.model.plans import Criterion, LinkKind
from keystone.model.results import CommandRun, LoadError
from keystone.model.sources import SourceTest
from keystone.model.verdict import Code


def is_red(
    criterion: Criterion,
    links: Sequence[TestLink],
    errors: Sequence[LoadError],
    commands: Mapping[str, CommandRun],
) -> bool:
    """Whether its evidence fails because the work is not done, and not for want of a service."""
    runs = (commands.get(link.target) for link in criterion.links if link.kind is LinkKind.RUN)
    codes = {reason.code for run in runs if run for reason in judge_command(run)}
    return (
        # The program that a `run:` line calls may be the very thing to be written.
        not codes.isdisjoint((Code.COMMAND_FAILED, Code.RUNNER_MISSING))
        or any(defects(link.results) for link in links)
        or any(_cannot_load(link, errors) for link in links)
    )


def repin(
    old: Sequence[Pin],
    linked: Mapping[str, Sequence[TestLink]],
    today: Callable[[SourceTest], Iterable[SourceTest]],
) -> tuple[tuple[Pin, ...], list[SourceTest]]:
    """The pins from now on, and the tests that are pinned again although they changed.

    A pinned test that is gone keeps its pin, so that the loss still shows.
    """
    pins = {
        (name, test.key): Pin(name, test)
        for name, links in linked.items()
        for link in links
        for test in link.sources
    }
    changed: dict[str, SourceTest] = {}
    for pin in old:
        successors = [now for now in today(pin.test) if (pin.criterion, now.key) in pins]
        if not successors:
            pins[pin.criterion, pin.test.key] = pin
        changed |= {now.key: now for now in successors if _differs(pin.test, now)}
    return tuple(pins.values()), list(changed.values())


def _differs(then: SourceTest, now: SourceTest) -> bool:
    return now.skip != then.skip or pinned_edit(then, now) is not None


def _cannot_load(link: TestLink, errors: Sequence[LoadError]) -> bool:
    """A compiler or a shared helper may name another file than the test's, or none."""
    errors = [error for error in errors if not is_environmental(error.message)]
    is_written = any(not source.skip for source in link.sources)
    return bool(errors) and is_written and not link.results
