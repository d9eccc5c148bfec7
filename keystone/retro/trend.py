"""Figures over time, by the day, the week or the month."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta

from keystone.model.retro import Mean, Point, Trend, result_of
from keystone.model.verdict import Result
from keystone.model.workflow import Builtin
from keystone.retro.tally import Tally

MAX_POINTS = 36

# The first unit whose span of days holds the period is used.
_UNITS: tuple[tuple[str, float, Callable[[date], date]], ...] = (
    ("day", 31, lambda day: day),
    ("week", 182, lambda day: day - timedelta(day.weekday())),
    ("month", float("inf"), lambda day: day.replace(day=1)),
)


def trend_of(tally: Tally) -> Trend:
    """A point for each unit in which something was verified or measured."""
    verifies: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for (day, skill, decision, verify_result, _), count in tally.kinds.items():
        if skill == Builtin.VERIFY and (result := result_of(decision, verify_result)):
            verifies[day][result] += count
    days = sorted({*verifies, *tally.coverage, *tally.test_seconds})
    span = days[-1] - days[0] if days else 0
    unit, _, start_of = next(unit for unit in _UNITS if span < unit[1])
    groups: defaultdict[date, list[int]] = defaultdict(list)
    for day in days:
        groups[start_of(date.fromordinal(day))].append(day)
    points = (
        Point(
            start.isoformat(),
            {result.value: sum(verifies[day][result] for day in group) for result in Result},
            mean_of(tally.coverage.get(day, ()) for day in group),
            mean_of(tally.test_seconds.get(day, ()) for day in group),
        )
        for start, group in list(groups.items())[-MAX_POINTS:]
    )
    return Trend(unit, tuple(points))


def mean_of(by_day: Iterable[Sequence[float]]) -> Mean | None:
    days = list(by_day)
    runs = sum(map(len, days))
    return Mean(round(sum(map(sum, days)) / runs, 2), runs) if runs else None
