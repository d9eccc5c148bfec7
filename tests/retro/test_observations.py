import re
from pathlib import Path

import pytest

from keystone.retro.look_back import look_back
from keystone.retro.observations import RULES
from keystone.retro.scope import parse_period
from tests.support.history import NOW, Log


def times(count, step, **fields):
    return {"steps": " ".join([step] * count), **fields}


def blocks(log, passing, failing):
    for first in ["pass"] * passing + ["bug"] * failing:
        log.block("Work").add(first)


def first_try_fell(log, n):
    blocks(log.at("2026-02-10"), 20, 0)
    blocks(log.at("2026-02-20"), 20 - n, n)


def measured(field, before):
    def build(log, value):
        log.at("2026-02-10").add(**times(10, "pass", **{field: before}))
        log.at("2026-02-20").add(**times(10, "pass", **{field: value}))

    return build


def of_ten(step, rest, **fields):
    return lambda log, n: log.add(**times(n, step, **fields)).add(**times(10 - n, rest))


def in_blocks(step, rest, **fields):
    """Two failures a block, which is too few blocks and loops for the rules about those."""

    def build(log, n):
        for number in range(10):
            if number % 2 == 0:
                log.block("Work")
            log.add(**(times(1, step, **fields) if number < n else times(1, rest)))

    return build


# A history, the value just short of the rule, the value that reaches it, and what is then said.
CASES = {
    "shortcuts": (
        of_ten("bug", "pass", reasons=["test_lost"]),
        1,
        2,
        "2 shortcuts were caught in 10 runs",
    ),
    "first_try_fell": (first_try_fell, 2, 3, "from 20 of 20 (100%) to 17 of 20 (85%)"),
    "flaky_test": (of_ten("pass", "pass", flaky_tests=["t"]), 1, 2, "t was flaky in 2 runs"),
    "often_blocked": (of_ten("blocked", "pass", reasons=["timeout"]), 1, 2, "2 of them by timeout"),
    "unproven_criteria": (in_blocks("spec", "bug", reasons=["no_coverage"]), 2, 3, "3 of 10 (30%)"),
    "same_test_fails": (in_blocks("bug", "bug", failed_tests=["t"]), 3, 4, "t failed in 4 of 10"),
    "guards_bypassed": (lambda log, n: log.block("A").add(**times(n, "waive")), 2, 3, "3 waivers"),
    "misjudged_failures": (of_ten("replan", "cause", reclassified=True), 2, 3, "3 of 10 (30%)"),
    "often_rejected": (of_ten("reject", "approve"), 2, 3, "3 of 10 (30%) reviews"),
    "coverage_fell": (measured("coverage", 80), 78.1, 78, "from 80.0% to 78.0%"),
    "tests_slowed": (measured("test_seconds", 20), 29, 30, "from 20s to 30s"),
    "block_in_circles": (lambda log, n: log.block("A").add(**times(n, "bug")), 2, 3, "3 times"),
    "first_try_low": (lambda log, n: blocks(log, 10 - n, n), 5, 6, "4 of 10 (40%)"),
    "often_failed": (of_ten("spec", "pass"), 4, 5, "0 with fail_bug and 5 with fail_spec"),
}


def observed(log):
    return {found.rule: found for found in log.retro("2w").observations}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_speaks_from_its_threshold_on(tmp_path, rule):
    build, short, enough, said = CASES[rule]
    build(quiet := Log(tmp_path / "quiet"), short)
    build(loud := Log(tmp_path / "loud"), enough)
    assert observed(quiet) == {}
    assert list(observed(loud)) == [rule]
    assert said in observed(loud)[rule].finding


def test_a_small_sample_gives_no_rate(tmp_path):
    assert observed(Log(tmp_path).add(**times(9, "blocked"))) == {}


def test_only_the_first_three_rules_speak(tmp_path):
    log = Log(tmp_path).block("A").add(**times(10, "blocked")).add("waive waive waive")
    log.add("bug bug bug", reasons=["test_lost"], flaky_tests=["t"])
    assert list(observed(log)) == ["shortcuts", "flaky_test", "often_blocked"]


def test_coverage_is_not_compared_across_projects(tmp_path):
    measured("coverage", 80)(Log(tmp_path / "a"), 40)
    retro = look_back([tmp_path / "a", tmp_path / "b"], parse_period("2w", None, NOW))
    assert (retro.figures.coverage.mean, retro.observations) == (40, ())


def test_the_manual_states_every_rule_in_order():
    manual = (Path(__file__).parents[2] / "docs/retro.md").read_text()
    section = manual.partition("## Observations")[2].partition("\n## ")[0]
    assert re.findall(r"(?m)^\| `(\w+)` \|", section) == list(RULES)
