import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple, fields

from keystone.model.events import Event
from keystone.model.retro import Mean, Share
from keystone.reports.retro.text import retro_json, retro_markdown, retro_text
from keystone.retro import blocks, tally
from keystone.retro.look_back import look_back
from keystone.retro.page import retro_page
from keystone.retro.scope import find_block
from keystone.store.events import History
from keystone.store.records import encode
from tests.support.history import STEPS, Log, known_history, shell_line


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return known_history(tmp_path_factory.mktemp("known"))


@pytest.fixture(scope="module")
def week(known):
    return known.retro("2026-02-16", "2026-02-22")


def pairs(counts):
    return [astuple(count) for count in counts]


def test_verifies_are_split_by_result_and_deciding_reason(week):
    now = week.figures
    assert (now.events, week.other_events, week.damaged_lines) == (34, 8, 1)
    assert now.verify == {"pass": 3, "fail_bug": 3, "fail_spec": 2, "blocked": 1}
    assert {result: pairs(counts) for result, counts in now.reasons.items()} == {
        "fail_bug": [("test_failed", 2), ("unstated", 1)],
        "fail_spec": [("no_coverage", 1), ("plan_changed", 1)],
        "blocked": [("environment", 1)],
    }
    assert now.gate == {"verified": 1, "not_verified": 0, "inconclusive": 0}


def test_a_blocked_verify_is_not_a_try(week):
    assert week.figures.first_try == Share(1, 3)


def test_loops_and_time_by_block(week):
    found = week.figures.blocks
    assert (found.count, found.done, found.loops) == (4, 2, 5)
    assert found.median_seconds == (80 + 200) / 2 * 60
    worst = [(b.title, b.loops, b.verifies, b.done) for b in found.most_loops]
    assert worst == [("Circles", 4, 5, True), ("Docs", 1, 1, False)]
    assert [block.title for block in found.latest] == ["Just begun", "Docs", "Circles", "Clean"]


def test_loops_and_time_by_stage(week):
    assert pairs(week.figures.stages) == [
        ("writing-plan", 6, 0, 600, 1200),
        ("test-first", 4, 0, 600, 3000),
        ("implement", 7, 0, 600, 5400),
        ("verify", 9, 5, 600, 4800),
        ("diagnose", 2, 0, 600, 1200),
        ("review", 3, 1, 600, 2400),
    ]


def test_tests_criteria_and_departures(week):
    now = week.figures
    assert pairs(now.failed_tests) == [("t::a", 2), ("t::b", 1)]
    assert pairs(now.flaky_tests) == [("t::b", 1)]
    assert pairs(now.unproven) == [("C2: sorts", 1)]
    assert pairs(now.shortcuts) == [("plan_changed", 1), ("test_changed", 1), ("test_lost", 1)]
    assert pairs(now.waived_tests) == [("t::c", 1)]
    assert (now.waivers, now.exceptions, now.amendments, now.set_by_hand) == (1, 1, 2, 1)
    assert now.reclassified == Share(1, 2)


def test_only_passing_runs_of_the_whole_suite_are_measured(week):
    assert (week.figures.coverage, week.figures.test_seconds) == (Mean(83.33, 3), Mean(6, 3))
    assert [(p.start, p.coverage, p.test_seconds) for p in week.figures.trend.points] == [
        ("2026-02-16", Mean(80, 1), Mean(4, 1)),
        ("2026-02-17", Mean(85, 2), Mean(7, 2)),
        ("2026-02-18", None, None),
    ]


def test_the_period_before_is_counted_alike(week, known):
    before = week.before
    assert (before.since, before.until) == ("2026-02-09T00:00:00Z", "2026-02-16T00:00:00Z")
    assert (before.events, before.first_try, before.coverage) == (8, Share(0, 1), Mean(90, 1))
    assert before == known.retro("2026-02-09", "2026-02-15").figures


def test_a_block_stands_beside_the_one_before(known, week):
    circles, clean = (block.id for block in week.figures.blocks.latest[2:])
    retro = look_back([known.root], find_block(History([known.root]).batches(), circles[-6:]))
    assert (retro.figures.block, retro.figures.events) == (circles, 21)
    assert (retro.before.block, retro.before.first_try) == (clean, Share(1, 1))


def test_a_block_counts_whole_in_the_period_of_its_last_stage(tmp_path):
    log = Log(tmp_path, "2026-01-31T12:00").block("Long").add("bug").at("2026-02-02").add("pass")
    retro = log.retro("2026-02-01")
    assert (retro.figures.first_try, retro.before.first_try) == (Share(0, 1), Share(0, 0))
    assert (retro.figures.verify["fail_bug"], retro.before.verify["fail_bug"]) == (0, 1)


def test_a_clock_set_back_and_a_verify_after_review_add_no_time(tmp_path):
    log = Log(tmp_path).block("A").add("code", -5).add("pass", 15).add("approve").add("bug", 999)
    found = log.retro().figures.blocks
    assert (found.median_seconds, found.loops) == (1200, 0)


def test_scripts_may_name_their_own_stages_and_fill_in_one_field(tmp_path):
    log = Log(tmp_path).raw(shell_line("fail_spec", decision="")).raw(shell_line(verify_result=""))
    now = log.raw(shell_line(skill="qa", decision="qa-fail")).retro().figures
    assert now.verify == {"pass": 1, "fail_bug": 0, "fail_spec": 1, "blocked": 0}
    assert [(stage.stage, stage.loops) for stage in now.stages] == [("verify", 1), ("qa", 1)]


@pytest.mark.parametrize(
    ("last", "unit", "starts"),
    [
        ("2026-01-02T00:30+01:00", "day", ["2026-01-01"]),
        ("2026-03-04T12:00Z", "week", ["2025-12-29", "2026-03-02"]),
        ("2026-09-09T12:00Z", "month", ["2026-01-01", "2026-09-01"]),
    ],
)
def test_the_trend_takes_a_unit_that_suits_the_span(tmp_path, last, unit, starts):
    log = Log(tmp_path).raw(shell_line(ts="2026-01-01T12:00:00Z")).raw(shell_line(ts=last))
    trend = log.retro().figures.trend
    assert (trend.unit, [point.start for point in trend.points]) == (unit, starts)


def test_the_limits_on_memory_keep_open_blocks_and_common_names(tmp_path, monkeypatch):
    log = Log(tmp_path).block("Slow").add("bug bug", failed_tests=["often"])
    slow = log.id
    for number in range(150):
        log.block("Quick").add("bug", failed_tests=[f"once{number}"]).add("pass approve")
    log.id = slow
    unbounded = log.add("pass approve").retro().figures
    monkeypatch.setattr(blocks, "MAX_TRACKED", 20)
    monkeypatch.setattr(tally, "MAX_NAMES", 20)
    bounded = log.retro().figures
    assert (bounded.blocks, bounded.first_try) == (unbounded.blocks, Share(0, 151))
    assert astuple(bounded.failed_tests[0]) == ("often", 2)


ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
TIMES = st.datetimes().map(lambda at: at.isoformat()) | st.sampled_from(
    ["2026-02-16T09:00:00Z", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00"]
)
LINES = st.binary(max_size=20) | st.builds(
    lambda step, ts, block, odd: json.dumps(
        dict(zip(("skill", "decision", "next_skill"), step, strict=True), ts=ts, block=block) | odd
    ),
    st.sampled_from(list(STEPS.values())),
    TIMES,
    st.sampled_from([None, "a", "b"]),
    st.dictionaries(st.sampled_from([field.name for field in fields(Event)]), ODD, max_size=4),
)


@given(lines=st.lists(LINES, min_size=1, max_size=12), since=st.sampled_from([None, "2w"]))
def test_any_log_is_accounted_for_and_renders(tmp_path_factory, lines, since):
    log = Log(tmp_path_factory.mktemp("log"))
    for line in lines:
        log.raw(line)
    retro = log.retro(since)
    written = next(log.root.rglob("*.jsonl")).read_bytes().split(b"\n")
    filled = [line for line in written if line.decode(errors="replace").strip("\ufeff \t\r")]
    read = retro.figures.events + retro.other_events + retro.duplicates + retro.damaged_lines
    assert read == len(filled)
    assert json.loads(encode(retro_json(retro)))["events"] == retro.figures.events
    for form in (retro_text(retro), retro_markdown(retro), retro_page(retro, [log.root])):
        assert b"Keystone retro" in form.encode()
