"""Following each block through its stages. It counts whole, in the period of its last stage."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from heapq import nlargest
from operator import attrgetter
from typing import Any

from msgspec import Struct

from keystone.model.retro import NOT_STAGES, BlockFigures, is_loop, result_of
from keystone.model.verdict import Result
from keystone.model.workflow import DONE, Builtin
from keystone.retro.tally import Tally
from keystone.store.event_line import Line, stamp

MAX_TRACKED = 2_000  # blocks followed at once; past that, half of them are taken as finished
MOST_LOOPS = 5
LATEST = 12


class _Track(Struct):
    id: str
    began: datetime
    last: datetime
    tally: Tally | None
    title: str = ""
    verifies: int = 0
    loops: int = 0
    first_try: bool | None = None
    done: bool = False

    def seconds(self) -> int:
        return int((self.last - self.began).total_seconds())

    def figures(self) -> BlockFigures:
        times = stamp(self.began), stamp(self.last), self.seconds()
        return BlockFigures(self.id, self.title, *times, self.done, self.verifies, self.loops)


class Tracker:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}

    def add(self, lines: list[Line], tally: Tally | None) -> None:
        """`tally` is that of the period in which the lines lie, if it is counted."""
        tracks = self._tracks
        for line in lines:
            skill = line.skill
            if not line.block or skill in NOT_STAGES:
                continue
            track = tracks.get(line.block)
            if track is None:
                track = tracks[line.block] = _Track(line.block, line.ts, line.ts, tally)
            elif track.done:
                continue
            elif line.ts >= track.last:  # a clock set back gives no time
                if tally:
                    gap = line.ts - track.last
                    tally.stage_seconds[skill].append(gap.days * 86400 + gap.seconds)
                track.last, track.tally = line.ts, tally
            # Literals, since this runs for every event and an enum's member is slow to find.
            if skill == "writing-plan":
                track.title = line.note or track.title
            elif skill not in {"test-first", "implement", "diagnose"}:
                verified, looped, passed = _meaning(skill, line.decision, line.verify_result)
                track.verifies += verified
                track.loops += looped
                if track.first_try is None:
                    track.first_try = passed
            if line.next_skill == DONE:
                track.done = True
        if len(tracks) > MAX_TRACKED:
            self._make_room()

    def finish(self) -> None:
        _count(list(self._tracks.values()))

    def _make_room(self) -> None:
        """The oldest blocks go, and those that are done before any that is open."""
        tracks = sorted(self._tracks.values(), key=attrgetter("done"), reverse=True)
        _count([self._tracks.pop(track.id) for track in tracks[: MAX_TRACKED // 2]])


@lru_cache
def _meaning(stage: str, decision: str, verify_result: str | None) -> tuple[int, int, bool | None]:
    """The verifies and loops that an event adds, and if it was a try, whether it passed."""
    result = result_of(decision, verify_result) if stage == Builtin.VERIFY else None
    passed = None if result in (None, Result.BLOCKED) else result is Result.PASS
    return int(result is not None), int(is_loop(stage, decision, verify_result)), passed


def _count(finished: list[_Track]) -> None:
    for tally in filter(None, {track.tally for track in finished}):
        tracks = [track for track in finished if track.tally is tally]
        blocks = tally.blocks
        first_tries = [track.first_try for track in tracks]
        looped = [track for track in tracks if track.loops]
        blocks.count += len(tracks)
        blocks.judged += len(tracks) - first_tries.count(None)
        blocks.passed_first_try += first_tries.count(True)
        blocks.loops += sum(track.loops for track in looped)
        blocks.seconds_until_done.extend([track.seconds() for track in tracks if track.done])
        blocks.most_loops = _top(MOST_LOOPS, blocks.most_loops, looped, attrgetter("loops"))
        blocks.latest = _top(LATEST, blocks.latest, tracks[::-1], attrgetter("last"))


def _top(
    count: int, so_far: list[BlockFigures], tracks: list[_Track], key: Callable[[object], Any]
) -> list[BlockFigures]:
    rivals = [track.figures() for track in nlargest(count, tracks, key=key)]
    return nlargest(count, so_far + rivals, key=key)
