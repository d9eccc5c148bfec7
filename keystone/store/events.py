"""Reading telemetry as a stream: one project's own log, or many logs without duplicates."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.events import Event
from keystone.store import layout
from keystone.store.event_line import Line, Skipped, decode_events, decode_lines

MAX_LINE_BYTES = 4 * 1024 * 1024
_CHUNK_BYTES = 64 * 1024  # what is decoded at once stays in the processor's cache

_OWN = f"{layout.EVENTS}/*.jsonl"
_PULLED = f"{layout.HOME}/shared/*/events/*.jsonl"


def read_events(root: Path) -> Iterator[Event]:
    """The project's own events in file order. Lines that cannot be read are left out."""
    for path in _files(root, _OWN):
        for chunk in _chunks(path):
            yield from decode_events(_split(chunk))


class History:
    """The own and pulled events of some projects, a month at a time and each event once.

    Reading gives batches of events, and adds to the counts of what was passed over.
    """

    def __init__(self, roots: Iterable[Path]) -> None:
        self.duplicates = 0
        self.skipped: Counter[Skipped] = Counter()
        self._months: dict[str, dict[Path, None]] = defaultdict(dict)
        for root in roots:
            for path in _files(root, _OWN) + _files(root, _PULLED):
                self._months[path.name][path.resolve()] = None

    def batches(self, containing: bytes = b"") -> Iterator[list[Line]]:
        """Stretches of a file that lack the given bytes are not decoded."""
        for name in sorted(self._months):
            # Copies of an event lie in files of one name, so memory is bounded by a month.
            yield from self._month(list(self._months[name]), containing)

    def _month(self, paths: Sequence[Path], containing: bytes) -> Iterator[list[Line]]:
        seen = _Seen()
        for path in paths:
            seen.begin_file()
            for chunk in _chunks(path):
                if containing not in chunk:
                    continue
                texts = _split(chunk)
                lines, skipped = decode_lines(texts)
                read = len(lines)
                if len(paths) > 1:
                    lines, skipped = seen.without_copied_texts(texts, lines, skipped)
                lines = seen.without_known_ids(lines)
                self.duplicates += read - len(lines)
                self.skipped.update(skipped.values())
                yield lines


class _Seen:
    """What a month's files have held so far, as hashes: the text would take twice the memory.

    A line without an id counts as often as it occurs in the one file that has it most.
    """

    def __init__(self) -> None:
        self._ids: set[int] = set()
        self._in_earlier_files: Counter[int] = Counter()
        self._in_this_file = array("q")

    def begin_file(self) -> None:
        self._in_earlier_files.update(self._in_this_file)
        self._in_this_file = array("q")

    def without_known_ids(self, lines: list[Line]) -> list[Line]:
        ids, given = self._ids, [line.id for line in lines if line.id]
        keys = set(map(hash, given))
        if len(keys) == len(given) and ids.isdisjoint(keys):  # the usual case, without a loop
            ids |= keys
            return lines
        new = []
        for line in lines:
            if line.id:
                key = hash(line.id)
                if key in ids:
                    continue
                ids.add(key)
            new.append(line)
        return new

    def without_copied_texts(
        self, texts: list[bytes], lines: list[Line], skipped: dict[int, Skipped]
    ) -> tuple[list[Line], dict[int, Skipped]]:
        is_new = self._is_new
        readable = (text for index, text in enumerate(texts) if index not in skipped)
        pairs = zip(lines, readable if skipped else texts, strict=True)
        return (
            [line for line, text in pairs if line.id or is_new(text)],
            {index: why for index, why in skipped.items() if is_new(texts[index])},
        )

    def _is_new(self, text: bytes) -> bool:
        key = hash(text.strip(b"\xef\xbb\xbf\r\n"))  # a copy may have gained a BOM or CRLF
        self._in_this_file.append(key)
        if unmatched := self._in_earlier_files.get(key):
            self._in_earlier_files[key] = unmatched - 1
        return not unmatched


def _files(root: Path, pattern: str) -> list[Path]:
    return sorted(path for path in root.glob(pattern) if path.is_file())


def _split(chunk: bytes) -> list[bytes]:
    return BytesIO(chunk).readlines()  # six times as fast as `bytes.split`


def _chunks(path: Path) -> Iterator[bytes]:
    """Whole lines, some at a time. One that is over the limit is cut short, and so damaged."""
    try:
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                rest = file.readline(MAX_LINE_BYTES)
                yield chunk + rest
                while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = file.readline(MAX_LINE_BYTES)
    except OSError as error:
        cause = f"Cannot read {path}: {error.strerror}."
        raise KeystoneError(cause, "Check its permissions.") from error
