"""Telling an event from its copies. Only hashes are kept: the text would not fit in memory."""

from array import array
from collections import Counter
from datetime import datetime

from keystone.store.event_line import Line, Skipped

_PADDING = b"\xef\xbb\xbf\r\n"  # a copy may have gained a byte-order mark or CRLF


class SeenIds:
    """A copy has its original's time, so a batch is compared only with those that reach it.

    While a log runs forward that is none, and ids lie packed at a tenth of a set's cost.
    """

    def __init__(self) -> None:
        self._ids: set[int] = set()
        self._packed: list[tuple[datetime, array[int]]] = []  # by their latest time, rising

    def unseen(self, lines: list[Line]) -> list[Line]:
        keys = [hash(line.id) for line in lines if line.id]
        if not keys:
            return lines
        times = sorted([line.ts for line in lines])
        while self._packed and self._packed[-1][0] >= times[0]:
            self._ids.update(self._packed.pop()[1])
        distinct = set(keys)
        if len(distinct) == len(keys) and distinct.isdisjoint(self._ids):
            self._packed.append((times[-1], array("q", keys)))
            return lines
        return [line for line in lines if not line.id or self._is_new(hash(line.id))]

    def _is_new(self, key: int) -> bool:
        is_new = key not in self._ids
        self._ids.add(key)
        return is_new


class SeenTexts:
    """A line without an id counts as often as it occurs in the one file that has it most."""

    def __init__(self) -> None:
        self._in_earlier_files: Counter[int] = Counter()
        self._in_this_file = array("q")

    def begin_file(self) -> None:
        self._in_earlier_files.update(self._in_this_file)
        self._in_this_file = array("q")

    def unseen(
        self, texts: list[bytes], lines: list[Line], skipped: dict[int, Skipped]
    ) -> tuple[list[Line], dict[int, Skipped]]:
        """Takes what `decode_lines` made of the texts, and gives the same without copies."""
        is_new = self._is_new
        readable = (text for index, text in enumerate(texts) if index not in skipped)
        pairs = zip(lines, readable if skipped else texts, strict=True)
        return (
            [line for line, text in pairs if line.id or is_new(text)],
            {index: why for index, why in skipped.items() if is_new(texts[index])},
        )

    def _is_new(self, text: bytes) -> bool:
        key = hash(text.strip(_PADDING))
        self._in_this_file.append(key)
        if unmatched := self._in_earlier_files.get(key):
            self._in_earlier_files[key] = unmatched - 1
        return not unmatched
