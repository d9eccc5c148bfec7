"""What a retro covers, a period or a block, and what it is compared with."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from keystone.errors import KeystoneError, UsageError
from keystone.store.event_line import Line, stamp
from keystone.text.clean import counted, listed, one_line

LAST_BLOCK = "last"

_EARLIEST = datetime.min.replace(tzinfo=UTC)
_LATEST = datetime.max.replace(tzinfo=UTC)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_FORMS = "Give a date (2026-01-31), a time (2026-01-31T09:30Z) or an age (12h, 7d, 2w)."


class Parts(NamedTuple):
    """A batch of events, divided."""

    earlier: list[Line]
    before: list[Line]
    within: list[Line]
    later: list[Line]


class Label(Struct, frozen=True):
    since: str | None = None
    until: str | None = None
    block: str | None = None


class Period(Struct, frozen=True):
    since: datetime | None = None
    until: datetime | None = None  # the first moment that is left out
    before_since: datetime | None = None

    def labels(self) -> tuple[Label, Label | None]:
        since, until, before_since = (
            stamp(moment) if moment else None
            for moment in (self.since, self.until, self.before_since)
        )
        return Label(since, until), Label(before_since, since) if before_since else None

    def divide(self, lines: list[Line]) -> Parts:
        if not (self.since or self.until):
            return Parts([], [], lines, [])
        since = self.since or _EARLIEST
        bounds = (self.before_since or since, since, self.until or _LATEST)
        parts: tuple[list[Line], ...] = ([], [], [], [])
        for line in lines:
            parts[bisect_right(bounds, line.ts)].append(line)
        return Parts(*parts)


class OneBlock(Struct, frozen=True):
    id: str
    id_before: str | None

    def labels(self) -> tuple[Label, Label | None]:
        return Label(block=self.id), Label(block=self.id_before) if self.id_before else None

    def divide(self, lines: list[Line]) -> Parts:
        before = [line for line in lines if line.block == self.id_before] if self.id_before else []
        return Parts([], before, [line for line in lines if line.block == self.id], [])


def parse_period(since: str | None, until: str | None, now: datetime) -> Period:
    """Both dates are included. The period before is as long, and ends where this one starts."""
    start = None if since is None else _moment("--since", since, now, timedelta())
    end = None if until is None else _moment("--until", until, now, _UNITS["d"])
    if start and end and start >= end:
        raise UsageError(f"--since {since} is not before --until {until}.", "Swap them.")
    if start is None or start >= (end or now):
        return Period(start, end)
    return Period(start, end, start - min((end or now) - start, start - _EARLIEST))


def _moment(flag: str, text: str, now: datetime, into_day: timedelta) -> datetime:
    word = text.strip().upper()
    try:
        if age := re.fullmatch(r"(\d+) *([HDW])", word):
            return now - int(age[1]) * _UNITS[age[2].lower()]
        moment = datetime.fromisoformat(word)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return moment if re.search("[T :]", word) else moment + into_day
    except ValueError:
        raise UsageError(f"{flag}: {one_line(text)!r} is not a date or an age.", _FORMS) from None
    except OverflowError:
        raise UsageError(f"{flag}: {one_line(text)} is outside the calendar.", _FORMS) from None


def find_block(batches: Iterable[list[Line]], wanted: str) -> OneBlock:
    """The block with that id or that part of an id, and the one that began before it."""
    began: dict[str, datetime] = {}
    for lines in batches:
        for line in lines:
            if line.block and line.block not in began:
                began[line.block] = line.ts
    ids = sorted(began, key=began.__getitem__)
    if wanted in began:
        found = [wanted]
    else:
        found = ids[-1:] if wanted == LAST_BLOCK else [name for name in ids if wanted in name]
    if not found:
        latest = listed([one_line(name) for name in ids[:-4:-1]])
        fix = f"Use `{LAST_BLOCK}` or an id; the latest are {latest}."
        cause = f"The history has no block {one_line(wanted)}."
        raise KeystoneError(cause, fix if ids else "`keystone plan approve` starts the first.")
    if len(found) > 1:
        some = listed([one_line(name) for name in found])
        cause = f"{one_line(wanted)!r} is part of {counted(len(found), 'block id')}: {some}."
        raise KeystoneError(cause, "Give more of the id.")
    position = ids.index(found[0])
    return OneBlock(found[0], ids[position - 1] if position else None)
