"""A fleet's figures, from the events that say how its jobs ended."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median

from keystone.model.fleet import ACTIVE, JobStatus
from keystone.model.retro import Count, FleetFigures
from keystone.store.event_line import Line

_STOPPED = (JobStatus.FAILED, JobStatus.BLOCKED, JobStatus.CONFLICT)


def fleet_figures(endings: Sequence[Line]) -> FleetFigures | None:
    if not endings:
        return None
    statuses = Counter(map(_status, endings))
    passes = [line for line in endings if _status(line) == JobStatus.PASSED]
    stopped = Counter(
        f"{_status(line)} at {line.job_stage or 'the start'}"
        for line in endings
        if _status(line) in _STOPPED
    )
    hours = _busy_seconds(endings) / 3600
    return FleetFigures(
        outcomes={status.value: statuses[status] for status in JobStatus if status not in ACTIVE},
        hours=round(hours, 4),
        passes_per_hour=round(len(passes) / hours, 2) if hours else None,
        steps_per_pass=median(line.job_steps or 0 for line in passes) if passes else None,
        median_seconds=median(line.job_seconds or 0 for line in passes) if passes else None,
        stopped_at=tuple(Count(*each) for each in stopped.most_common()),
    )


def _status(line: Line) -> str:
    return line.decision.removeprefix("job-")


def _busy_seconds(endings: Sequence[Line]) -> float:
    """Jobs that ran side by side count once, and a night with none under way not at all."""
    spans = sorted((x.ts.timestamp() - (x.job_seconds or 0), x.ts.timestamp()) for x in endings)
    total, reached = 0.0, -math.inf
    for start, end in spans:
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
