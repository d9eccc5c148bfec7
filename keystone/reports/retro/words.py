"""How a retro writes its numbers and names."""

from datetime import date, timedelta

from keystone.model.retro import BlockFigures, Figures, Mean, Share
from keystone.text.clean import one_line

NOTHING = "–"

_MIDNIGHT = "T00:00:00Z"
_UNITS = ((86400, "d"), (3600, "h"), (60, "m"), (1, "s"))


def share(part: Share) -> str:
    """`3 of 4`, and from a large enough sample `30 of 40 (75%)`."""
    if not part.of:
        return NOTHING
    counts = f"{part.count:,} of {part.of:,}"
    if part.rate is None:
        return counts
    rate = min(max(part.rate, 1), 99) if 0 < part.count < part.of else part.rate
    return f"{counts} ({rate:.0f}%)"


def loops(figures: Figures) -> str:
    """`23`, and from a large enough sample `23 (1.4 a block)`."""
    total = sum(stage.loops for stage in figures.stages)
    per_cent = Share(figures.blocks.loops, figures.blocks.count).rate
    return f"{total:,}" + ("" if per_cent is None else f" ({per_cent / 100:.1f} a block)")


def number(value: float | None) -> str:
    return NOTHING if value is None else f"{round(value, 1):,g}"


def duration(seconds: float | None) -> str:
    """`4.2s`, `12m`, `3h 5m`: the two largest units."""
    if seconds is None:
        return NOTHING
    if seconds < 10:
        return f"{round(seconds, 2):.2g}s"
    whole = round(seconds)
    index = next(index for index, (size, _) in enumerate(_UNITS) if whole >= size)
    parts = []
    for size, unit in _UNITS[index : index + 2]:
        count, whole = divmod(whole, size)
        parts += [f"{count:,}{unit}"] if count else []
    return " ".join(parts)


def mean_per_cent(measured: Mean | None) -> str:
    return f"{measured.mean:.1f}%" if measured else NOTHING


def mean_duration(measured: Mean | None) -> str:
    return duration(measured.mean if measured else None)


def block_name(block: BlockFigures) -> str:
    return one_line(block.title, 80) or one_line(block.id, 80)


def moment(stamp: str) -> str:
    """`2026-01-31 09:30`, or the date alone at midnight."""
    return stamp[:10] if stamp.endswith(_MIDNIGHT) else stamp[:16].replace("T", " ")


def scope(figures: Figures) -> str:
    """What the figures cover."""
    if figures.block:
        return f"block {one_line(figures.block)}"
    start = moment(figures.since) if figures.since else figures.first_day
    open_end = None if figures.since else figures.last_day
    end = _last_included(figures.until) if figures.until else open_end
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"since {start}" if start else f"until {end}" if end else "all time"


def _last_included(until: str) -> str:
    day = date.fromisoformat(until[:10])
    is_whole_day = until.endswith(_MIDNIGHT) and day > date.min
    return str(day - timedelta(1)) if is_whole_day else moment(until)
