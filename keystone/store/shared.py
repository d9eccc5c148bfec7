"""What was pulled from other clones, and the rule for merging events. No guard looks here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.receipt import Receipt
from keystone.store import disk, layout, receipts, records
from keystone.store.event_line import decode_lines
from keystone.store.events import MAX_LINE_BYTES
from keystone.store.receipts import RECEIPT

JOB_ORIGIN = "job-"  # before the id of a fleet's job

_PADDING = b"\xef\xbb\xbf \t\r"  # a byte-order mark, or white space


class EventText(Struct, frozen=True):
    text: bytes
    id: str | None  # a shell script's line has none, and is known by its text

    @property
    def key(self) -> str | bytes:
        return self.id or self.text


def split_events(data: bytes) -> tuple[list[EventText], int]:
    """The events in a month's file, and how many of its lines are damaged or too new."""
    stripped = (line.lstrip(_PADDING).rstrip() for line in data.split(b"\n"))
    texts = [text if len(text) < MAX_LINE_BYTES else b"too long" for text in stripped if text]
    lines, skipped = decode_lines(texts)
    readable = (text for index, text in enumerate(texts) if index not in skipped)
    events = [EventText(text, line.id) for text, line in zip(readable, lines, strict=True)]
    return events, len(skipped)


def join_events(events: Iterable[EventText]) -> bytes:
    return b"".join(event.text + b"\n" for event in events)


def tally(events: Iterable[EventText]) -> Counter[str | bytes]:
    return Counter(event.key for event in events)


def unseen(events: Sequence[EventText], known: Counter[str | bytes]) -> list[EventText]:
    """An id counts once. Like lines without one are events of the same second, so each counts."""
    met: Counter[str | bytes] = Counter()
    new = []
    for event in events:
        met[event.key] += 1
        if met[event.key] > known[event.key] and (not event.id or met[event.key] == 1):
            new.append(event)
    return new


def own_months(root: Path) -> list[str]:
    return sorted(path.stem for path in (root / layout.EVENTS).glob("*.jsonl"))


def own_log(root: Path, month: str) -> bytes:
    return _read(root / layout.EVENTS / f"{month}.jsonl")


def pulled_log(root: Path, origin: str, month: str) -> bytes:
    return _read(root / _log_path(origin, month))


def save_pulled_log(root: Path, origin: str, month: str, data: bytes) -> None:
    disk.replace_file(root / _log_path(origin, month), data)


def decode_receipt(data: bytes, shown: str) -> Receipt:
    """One that may come from anywhere."""
    receipt = receipts.decode_receipt(data, shown)
    try:
        records.encode(receipt)
    except TypeError as error:  # a number too large to be written again
        raise KeystoneError(f"{shown} is damaged: {error}.", "Run that verify again.") from error
    return receipt


def pulled_receipts(root: Path) -> dict[str, str]:
    """The path of each from the root, by its run's id."""
    found = sorted(root.glob(f"{layout.SHARED}/*/runs/*/{RECEIPT}"))
    return {path.parent.name: str(path.relative_to(root)) for path in found}


def save_pulled_receipt(root: Path, origin: str, receipt: Receipt) -> None:
    """It is labelled with the origin that it was filed under, whatever it says of itself."""
    path = f"{layout.SHARED}/{origin}/runs/{receipt.id}/{RECEIPT}"
    records.save(root, path, replace(receipt, origin=origin), indent=False)


def _log_path(origin: str, month: str) -> str:
    return f"{layout.SHARED}/{origin}/events/{month}.jsonl"


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
