"""Turning a period's running counts into its figures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from heapq import nsmallest
from statistics import median

from keystone.model.retro import (
    NOT_STAGES,
    Blocks,
    Count,
    Figures,
    Move,
    Share,
    StageFigures,
    is_loop,
    result_of,
)
from keystone.model.verdict import Result
from keystone.model.workflow import Builtin
from keystone.retro.fleet import fleet_figures
from keystone.retro.scope import Label
from keystone.retro.tally import Tally
from keystone.retro.trend import mean_of, trend_of

MAX_LISTED = 10  # tests or criteria in a list
MAX_ROWS = 100  # stages, moves or reasons: only a script's own names make this many
UNSTATED = "unstated"  # the reason of a verify whose line gives none

_GATE_VERDICTS = ("verified", "not_verified", "inconclusive")


def figures_of(tally: Tally, label: Label, later: Figures | None = None) -> Figures:
    """Given the `later` period, lists of tests and criteria count the names that it lists."""
    runs: Counter[str] = Counter()
    loops: Counter[str] = Counter()
    results: Counter[Result | None] = Counter()
    decisions: Counter[str] = Counter()
    moves: Counter[tuple[str, str, str | None]] = Counter()
    for (_, skill, decision, verify_result, next_skill), count in tally.kinds.items():
        runs[skill] += count
        loops[skill] += count * is_loop(skill, decision, verify_result)
        decisions[decision] += count
        if skill == Builtin.VERIFY:
            results[result_of(decision, verify_result)] += count
        if skill not in NOT_STAGES:
            moves[skill, decision, next_skill or None] += count
    days = {kind[0] for kind in tally.kinds}
    blocks = tally.blocks
    return Figures(
        since=label.since,
        until=label.until,
        block=label.block,
        events=runs.total(),
        first_day=date.fromordinal(min(days)).isoformat() if days else None,
        last_day=date.fromordinal(max(days)).isoformat() if days else None,
        verify={result.value: results[result] for result in Result},
        reasons={r.value: _reasons(tally, r, results[r]) for r in Result if r is not Result.PASS},
        gate={name: decisions[f"gate-{name.replace('_', '-')}"] for name in _GATE_VERDICTS},
        first_try=Share(blocks.passed_first_try, blocks.judged),
        blocks=Blocks(
            blocks.count,
            len(blocks.seconds_until_done),
            blocks.loops,
            _median(blocks.seconds_until_done),
            tuple(blocks.most_loops),
            tuple(blocks.latest),
        ),
        stages=_stages(tally, runs, loops),
        moves=tuple(Move(*move, count) for move, count in moves.most_common(MAX_ROWS)),
        failed_tests=_listed(tally.failed_tests, later.failed_tests if later else None),
        flaky_tests=_listed(tally.flaky_tests, later.flaky_tests if later else None),
        unproven=_listed(tally.unproven, later.unproven if later else None),
        shortcuts=_ranked(tally.shortcuts),
        waivers=runs["waive"],
        waived_tests=_listed(tally.waived_tests, later.waived_tests if later else None),
        exceptions=tally.exceptions,
        amendments=tally.amendments,
        set_by_hand=runs["state"],
        reclassified=Share(tally.reclassified, runs[Builtin.DIAGNOSE]),
        coverage=mean_of(tally.coverage.values()),
        test_seconds=mean_of(tally.test_seconds.values()),
        trend=trend_of(tally),
        fleet=fleet_figures(tally.job_endings),
    )


def _reasons(tally: Tally, result: Result, verifies: int) -> tuple[Count, ...]:
    counts: Counter[str] = Counter()
    for (decision, verify_result, code), count in tally.reasons.items():
        if result_of(decision, verify_result) is result:
            counts[code] += count
    counts[UNSTATED] += verifies - counts.total()
    return _ranked(+counts)


def _stages(tally: Tally, runs: Counter[str], loops: Counter[str]) -> tuple[StageFigures, ...]:
    """The built-in stages in their order, then the others by how often they ran."""
    names = [stage.value for stage in Builtin if runs[stage]]
    names += [name for name, _ in runs.most_common(MAX_ROWS) if name not in {*names, *NOT_STAGES}]
    stages = []
    for name in names:
        seconds = tally.stage_seconds[name]
        total = sum(seconds) if seconds else None
        stages.append(StageFigures(name, runs[name], loops[name], _median(seconds), total))
    return tuple(stages)


def _listed(counts: Counter[str], later: Sequence[Count] | None) -> tuple[Count, ...]:
    if later is not None:
        counts = +Counter({listed.name: counts[listed.name] for listed in later})
    return _ranked(counts, MAX_LISTED)


def _ranked(counts: Mapping[str, int], most: int = MAX_ROWS) -> tuple[Count, ...]:
    ranked = nsmallest(most, counts.items(), key=lambda item: (-item[1], item[0]))
    return tuple(Count(str(name), count) for name, count in ranked)


def _median(values: Sequence[float]) -> float | None:
    return median(values) if values else None
