"""Which of the changed files a session changed, when people and other agents share the checkout.

An edit tool names its file. Any other change belongs to whoever last began a tool call that
could have made it, in a turn that had not ended.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from msgspec import Struct

from keystone.agents.hooks.session import EDIT, SHELL, Note

CLOCK_SLACK_NS = 10_000_000  # files are stamped by a clock that lags


class _Call(Struct, frozen=True):
    start: float
    end: float
    paths: frozenset[str] | None  # None for a shell command

    def could_have_changed(self, path: str, at: int) -> bool:
        return self.start <= at <= self.end and (self.paths is None or path in self.paths)


def own_changes(
    changed_at: Mapping[str, int], mine: Sequence[Note], others: Sequence[Sequence[Note]]
) -> list[str]:
    """`changed_at` has the time of each changed file, by its absolute path."""
    own, theirs = list(_calls(mine)), [call for notes in others for call in _calls(notes)]

    def is_own(path: str, at: int) -> bool:
        able = [call for call in own if call.could_have_changed(path, at)]
        rival = max((x.start for x in theirs if x.could_have_changed(path, at)), default=-inf)
        return any(call.paths is not None or call.start >= rival for call in able)

    return [path for path, at in changed_at.items() if is_own(path, at)]


def _calls(notes: Sequence[Note]) -> Iterator[_Call]:
    turn_end = inf
    for note in reversed(notes):
        if note.kind == EDIT:
            yield _Call(note.time - CLOCK_SLACK_NS, inf, note.names)
        elif note.kind == SHELL:
            yield _Call(note.time - CLOCK_SLACK_NS, turn_end, None)
        else:
            turn_end = note.time
