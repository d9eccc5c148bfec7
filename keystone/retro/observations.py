"""The rules that turn figures into advice. docs/retro.md states each, in this order."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from keystone.model.retro import MIN_SAMPLE, Figures, Mean, Observation, Share
from keystone.model.verdict import Code, Result
from keystone.model.workflow import Builtin
from keystone.reports.retro.words import block_name, duration, share
from keystone.text.clean import counted, one_line

MAX_OBSERVATIONS = 3

_UNBLOCK: dict[str, str] = {
    Code.ENVIRONMENT: "Have the test command start the services and set the variables it needs.",
    Code.TIMEOUT: "Find the test that hangs, or raise `run.timeout` in the config.",
    Code.BASELINE_RED: "Fix or waive the tests that fail before any work begins.",
    Code.TREE_CHANGED: "Let a verify finish before editing, and have git ignore what tests write.",
    Code.NO_COMMAND: "Declare the test command in the config; see `keystone commands`.",
    Code.RUNNER_MISSING: "Install the test runner wherever the work is done.",
    Code.NOT_IMPLEMENTED: "Follow `keystone next`: `keystone implement done` comes before verify.",
    Code.NO_CONTRACT: "Link the criteria to tests first, with `keystone plan link`.",
}


class _Facts(NamedTuple):
    now: Figures
    before: Figures | None
    one_project: bool


_Said = tuple[str, str] | None  # the finding, and what to change


def observe(now: Figures, before: Figures | None, *, one_project: bool) -> tuple[Observation, ...]:
    return tuple(islice(_holding(_Facts(now, before, one_project)), MAX_OBSERVATIONS))


def _holding(facts: _Facts) -> Iterator[Observation]:
    for name, rule in RULES.items():
        if said := rule(facts):
            yield Observation(name, *said)


def _shortcuts(facts: _Facts) -> _Said:
    now = facts.now
    runs = now.verifies + sum(now.gate.values())
    if now.shortcuts_caught < max(2, runs / 20):
        return None
    kinds = ", ".join(f"{shortcut.name} {shortcut.count}" for shortcut in now.shortcuts)
    return (
        f"{now.shortcuts_caught} shortcuts were caught in {counted(runs, 'run')} ({kinds}).",
        "Tell whoever implements to report a wrong test or plan instead of changing it.",
    )


def _first_try_fell(facts: _Facts) -> _Said:
    now, before = facts.now.first_try, facts.before.first_try if facts.before else Share(0, 0)
    if now.rate is None or before.rate is None or before.rate - now.rate < 15:
        return None
    return (
        f"Blocks that passed their first verify fell from {share(before)} to {share(now)}.",
        "Compare the reasons of the two periods, and start with the one that grew most.",
    )


def _flaky_test(facts: _Facts) -> _Said:
    worst = next(iter(facts.now.flaky_tests), None)
    if worst is None or worst.count < 2:
        return None
    return (
        f"{one_line(worst.name)} was flaky in {worst.count} runs.",
        "Remove its dependence on time, order or the network; each failure costs a loop.",
    )


def _often_blocked(facts: _Facts) -> _Said:
    blocked = Share(facts.now.verify[Result.BLOCKED], facts.now.verifies)
    if not _reaches(blocked, 20):
        return None
    top = facts.now.reasons[Result.BLOCKED][0]
    return (
        f"{share(blocked)} verifies were blocked, {top.count} of them by {one_line(top.name)}.",
        _UNBLOCK.get(top.name, "Fix that cause once; a blocked verify prints the fix."),
    )


def _unproven_criteria(facts: _Facts) -> _Said:
    reasons = facts.now.reasons[Result.FAIL_SPEC]
    count = sum(reason.count for reason in reasons if reason.name == Code.NO_COVERAGE)
    unproven = Share(count, _failed(facts.now))
    if not _reaches(unproven, 25):
        return None
    return (
        f"{share(unproven)} failed verifies had green tests and a criterion without evidence.",
        "Link a test to each criterion before implementing, or mark it (manual) in the plan.",
    )


def _same_test_fails(facts: _Facts) -> _Said:
    now = facts.now
    worst = next(iter(now.failed_tests), None)
    runs = now.verifies - now.verify[Result.PASS] + sum(now.gate.values()) - now.gate["verified"]
    if worst is None or not _reaches(failures := Share(min(worst.count, runs), runs), 40):
        return None
    return (
        f"{one_line(worst.name)} failed in {share(failures)} runs that did not pass.",
        "Simplify the code that it covers, or split the test if it checks several things.",
    )


def _guards_bypassed(facts: _Facts) -> _Said:
    now = facts.now
    bypasses = now.waivers + now.exceptions + now.set_by_hand
    # Scripts that drive the state themselves make no blocks, and bypass nothing.
    if not now.blocks.count or bypasses < max(3, now.blocks.count / 2):
        return None
    return (
        f"{counted(now.blocks.count, 'block')} took {counted(now.waivers, 'waiver')}, "
        f"{counted(now.exceptions, 'exception')} and {counted(now.set_by_hand, 'state')} "
        "set by hand.",
        "Read their reasons in `keystone log`, and change the rule that keeps being set aside.",
    )


def _misjudged_failures(facts: _Facts) -> _Said:
    if not _reaches(facts.now.reclassified, 30):
        return None
    return (
        f"{share(facts.now.reclassified)} diagnoses found another kind of fault than verify did.",
        "Have someone read the criteria before the plan is approved.",
    )


def _often_rejected(facts: _Facts) -> _Said:
    review = next((stage for stage in facts.now.stages if stage.stage == Builtin.REVIEW), None)
    if review is None or not _reaches(rejected := Share(review.loops, review.runs), 25):
        return None
    return (
        f"{share(rejected)} reviews sent the work back.",
        "Turn what reviewers keep asking for into criteria, or into a stage that checks it.",
    )


def _coverage_fell(facts: _Facts) -> _Said:
    means = _comparable(facts, lambda figures: figures.coverage)
    if means is None or means[0] - means[1] < 2:
        return None
    return (
        f"Mean coverage fell from {means[0]:.1f}% to {means[1]:.1f}%.",
        "In review, ask for tests of the changed lines that no test ran.",
    )


def _tests_slowed(facts: _Facts) -> _Said:
    means = _comparable(facts, lambda figures: figures.test_seconds)
    if means is None or means[1] < max(means[0] * 1.5, means[0] + 5):
        return None
    return (
        f"The suite's mean time grew from {duration(means[0])} to {duration(means[1])}.",
        "Profile the slowest tests; every loop pays for them again.",
    )


def _block_in_circles(facts: _Facts) -> _Said:
    worst = next(iter(facts.now.blocks.most_loops), None)
    if worst is None or worst.loops < 3:
        return None
    return (
        f"“{block_name(worst)}” was sent back {worst.loops} times in {duration(worst.seconds)}.",
        "Split work like it into smaller blocks, and go back to the plan after a second failure.",
    )


def _first_try_low(facts: _Facts) -> _Said:
    first_try = facts.now.first_try
    if first_try.rate is None or first_try.rate >= 50:
        return None
    return (
        f"Only {share(first_try)} blocks passed their first verify.",
        "Run the linked tests before `keystone implement done`.",
    )


def _often_failed(facts: _Facts) -> _Said:
    """Scripts' lines name no block and no reason, so this may be all that they show."""
    now = facts.now
    failed = Share(_failed(now), now.verifies)
    if now.blocks.count or not _reaches(failed, 50):
        return None
    bugs, specs = now.verify[Result.FAIL_BUG], now.verify[Result.FAIL_SPEC]
    return (
        f"{share(failed)} verifies failed: {bugs:,} with fail_bug and {specs:,} with fail_spec.",
        "Run the tests before calling the work done."
        if bugs >= specs
        else "Agree on the criteria, and on a test for each, before implementing.",
    )


def _failed(figures: Figures) -> int:
    return figures.verify[Result.FAIL_BUG] + figures.verify[Result.FAIL_SPEC]


def _reaches(part: Share, per_cent: int) -> bool:
    return part.rate is not None and part.rate >= per_cent


def _comparable(
    facts: _Facts, measure: Callable[[Figures], Mean | None]
) -> tuple[float, float] | None:
    """The mean before and now. Over several projects it moves with their mix, and says nothing."""
    before, now = measure(facts.before) if facts.before else None, measure(facts.now)
    if not (facts.one_project and before and now) or min(before.runs, now.runs) < MIN_SAMPLE:
        return None
    return before.mean, now.mean


RULES: dict[str, Callable[[_Facts], _Said]] = {
    "shortcuts": _shortcuts,
    "first_try_fell": _first_try_fell,
    "flaky_test": _flaky_test,
    "often_blocked": _often_blocked,
    "unproven_criteria": _unproven_criteria,
    "same_test_fails": _same_test_fails,
    "guards_bypassed": _guards_bypassed,
    "misjudged_failures": _misjudged_failures,
    "often_rejected": _often_rejected,
    "coverage_fell": _coverage_fell,
    "tests_slowed": _tests_slowed,
    "block_in_circles": _block_in_circles,
    "first_try_low": _first_try_low,
    "often_failed": _often_failed,
}
