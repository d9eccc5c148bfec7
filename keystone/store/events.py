"""Reading telemetry as a stream: one project's own log, or many logs without duplicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.events import Event
from keystone.store import layout
from keystone.store.event_copies import SeenIds, SeenTexts
from keystone.store.event_line import Line, Skipped, decode_events, decode_lines

MAX_LINE_BYTES = 4 * 1024 * 1024
_CHUNK_BYTES = 64 * 1024  # what is decoded at once stays in the processor's cache

_OWN = f"{layout.EVENTS}/*.jsonl"
_PULLED = f"{layout.SHARED}/*/events/*.jsonl"


def read_events(root: Path) -> Iterator[Event]:
    """The project's own events in file order. Lines that cannot be read are left out."""
    for path in _files(root, _OWN):
        for chunk in _chunks(path):
            yield from decode_events(_split(chunk))


def pulled_events(root: Path, block: str) -> Iterator[Event]:
    """What other clones have shared about one block."""
    for path in _files(root, _PULLED):
        if path.stem.replace("-", "") >= block[:6]:  # an id starts with its date
            chunks = (chunk for chunk in _chunks(path) if block.encode() in chunk)
            yield from (x for c in chunks for x in decode_events(_split(c)) if x.block == block)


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
        ids, texts_seen = SeenIds(), SeenTexts()
        for path in paths:
            texts_seen.begin_file()
            for chunk in _chunks(path):
                if containing not in chunk:
                    continue
                texts = _split(chunk)
                lines, skipped = decode_lines(texts)
                read = len(lines)
                if len(paths) > 1:
                    lines, skipped = texts_seen.unseen(texts, lines, skipped)
                lines = ids.unseen(lines)
                self.duplicates += read - len(lines)
                self.skipped.update(skipped.values())
                yield lines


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
