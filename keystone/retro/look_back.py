"""A retro in one pass over the history."""

from collections.abc import Sequence
from pathlib import Path

from keystone.model.retro import Retro
from keystone.retro.blocks import Tracker
from keystone.retro.figures import figures_of
from keystone.retro.observations import observe
from keystone.retro.scope import OneBlock, Period
from keystone.retro.tally import Tally
from keystone.store.event_line import Skipped
from keystone.store.events import History


def look_back(roots: Sequence[Path], scope: Period | OneBlock) -> Retro:
    history = History(roots)
    within, before = Tally(), Tally()
    tracker = Tracker()
    events = 0
    for lines in history.batches():
        events += len(lines)
        for part, tally in zip(scope.divide(lines), (None, before, within, None), strict=True):
            if part:
                tracker.add(part, tally)
                if tally:
                    tally.add(part)
    tracker.finish()

    label, label_before = scope.labels()
    figures = figures_of(within, label)
    earlier = figures_of(before, label_before, figures) if label_before else None
    newer = history.skipped[Skipped.NEWER]
    return Retro(
        projects=tuple(map(str, roots)),
        figures=figures,
        before=earlier,
        observations=observe(figures, earlier, one_project=len(roots) == 1),
        other_events=events - figures.events,
        duplicates=history.duplicates,
        damaged_lines=history.skipped[Skipped.DAMAGED] + newer,
        newer_lines=newer,
    )
