"""The steps of a few blocks. They are read again, since keeping every block's would cost more."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from keystone.model.retro import NOT_STAGES, BlockFigures, Step, Timeline
from keystone.model.workflow import DONE
from keystone.store.event_line import Line
from keystone.store.events import History

MAX_STEPS = 60


def timelines_of(history: History, blocks: Sequence[BlockFigures]) -> list[Timeline]:
    if not blocks:
        return []
    kept: dict[str | None, list[Line]] = {block.id: [] for block in blocks}
    unfinished = set(kept)
    stages: Counter[str | None] = Counter()
    # Ids start with their time, so recent ones share a start that most of the history lacks.
    start = os.path.commonprefix([block.id for block in blocks])  # noqa: RUF071  # not paths
    never_escaped = re.split(r"[^0-9A-Za-z_-]", start)[0]
    for lines in history.batches(containing=never_escaped.encode()):
        for line in lines:
            if line.block in unfinished and line.skill not in NOT_STAGES:
                stages[line.block] += 1
                if line.next_skill == DONE:
                    unfinished.remove(line.block)
                if stages[line.block] <= MAX_STEPS:
                    kept[line.block].append(line)
    return [
        Timeline(block, _steps(kept[block.id]), max(0, stages[block.id] - MAX_STEPS))
        for block in blocks
    ]


def _steps(lines: list[Line]) -> tuple[Step, ...]:
    moments = list(accumulate((line.ts for line in lines), max))  # a clock may be set back
    return tuple(
        Step(line.skill, line.decision, (end - start).total_seconds())
        for line, start, end in zip(lines, moments[:1] + moments, moments, strict=False)
    )
