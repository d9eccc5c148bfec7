"""Decoding lines of telemetry, whether Keystone or a shell script wrote them."""

import json
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from keystone.model.events import Event
from keystone.store.telemetry import FORMAT_VERSION

_LONGEST_RUN_SECONDS = 1e9


class Line(msgspec.Struct, gc=False):
    """The fields of `Event` that a retro counts, in a form that is quick to decode."""

    skill: Annotated[str, Meta(min_length=1)]
    ts: datetime  # in UTC, once decoded
    decision: str = ""
    block: str | None = None
    next_skill: str | None = None
    note: str | None = None
    verify_result: str | None = None
    reasons: tuple[str, ...] = ()
    failed_tests: tuple[str, ...] = ()
    flaky_tests: tuple[str, ...] = ()
    unproven: tuple[str, ...] = ()
    coverage: Annotated[float, Meta(ge=0, le=100)] | None = None
    test_seconds: Annotated[float, Meta(ge=0, le=_LONGEST_RUN_SECONDS)] | None = None
    tier: str | None = None
    amendment: bool = False
    exception: str | None = None
    reclassified: bool = False
    test: str | None = None
    job_stage: str | None = None
    job_steps: Annotated[int, Meta(ge=0)] | None = None
    job_seconds: Annotated[float, Meta(ge=0, le=_LONGEST_RUN_SECONDS)] | None = None
    version: Annotated[int, Meta(le=FORMAT_VERSION)] | None = None
    id: str | None = None


class _WholeLine(Line, gc=False):
    confidence: float | None = None
    actor: str | None = None
    escalate: bool = False
    test_pass: int | None = None
    test_fail: int | None = None
    test_skip: int | None = None
    run: str | None = None
    tree: str | None = None

    def event(self) -> Event:
        values = {key: value for key, value in msgspec.structs.asdict(self).items() if value != ""}
        values.update(ts=stamp(self.ts), decision=self.decision)
        return Event(**values)


class Skipped(Enum):
    BLANK = auto()
    DAMAGED = auto()
    NEWER = auto()


AnyLine = TypeVar("AnyLine", bound=Line)

_TYPES = {field.name: field.type for field in msgspec.structs.fields(_WholeLine)}


def stamp(moment: datetime) -> str:
    """A time in UTC, as `2026-01-31T09:30:00Z`."""
    return moment.isoformat(timespec="seconds")[:19] + "Z"


def decode_lines(texts: list[bytes]) -> tuple[list[Line], dict[int, Skipped]]:
    """The lines that hold an event, and by its index why each other one does not."""
    return _decode(texts, Line)


def decode_events(texts: list[bytes]) -> list[Event]:
    return [line.event() for line in _decode(texts, _WholeLine)[0]]


def _decode(texts: list[bytes], kind: type[AnyLine]) -> tuple[list[AnyLine], dict[int, Skipped]]:
    lines: list[AnyLine] = []
    skipped: dict[int, Skipped] = {}
    # Lax decoding takes "3" for 3, as a script that quotes its variables writes it.
    decoded = map(msgspec.json.Decoder(kind, strict=False).decode, texts)
    while True:
        try:
            lines.extend(decoded)  # keeps what came before an error, and resumes after it
        except (msgspec.DecodeError, ValueError, RecursionError):
            index = len(lines) + len(skipped)
            salvaged = _salvage(texts[index], kind)
            if isinstance(salvaged, Skipped):
                skipped[index] = salvaged
            else:
                lines.append(salvaged)
        else:
            break
    for line in lines:
        if line.ts.tzinfo is not UTC:
            line.ts = _in_utc(line.ts)
    return lines, skipped


def _salvage(raw: bytes, kind: type[AnyLine]) -> AnyLine | Skipped:
    """The slow way: a field that makes no sense is dropped, and the event is kept."""
    text = raw.decode(errors="replace").strip("\ufeff \t\r\n")
    if not text:
        return Skipped.BLANK
    try:
        values = json.loads(text, parse_int=float)  # `int` refuses thousands of digits
    except (ValueError, RecursionError):
        return Skipped.DAMAGED
    if not isinstance(values, dict):
        return Skipped.DAMAGED
    major = str(values.get("version")).partition(".")[0]
    if major.isdecimal() and float(major) > FORMAT_VERSION:
        return Skipped.NEWER
    values = {key: value for key, value in values.items() if key in _TYPES and value != ""}
    values["ts"] = _moment(values.get("ts"))
    return (
        _converted(values, kind)
        or _converted({key: value for key, value in values.items() if _fits(key, value)}, kind)
        or Skipped.DAMAGED
    )


def _fits(key: str, value: object) -> bool:
    return _converted(value, _TYPES[key]) is not None


def _converted(value: object, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, ValueError, OverflowError):
        return None


def _in_utc(moment: datetime) -> datetime:
    """A time without a zone is taken as UTC."""
    if moment.tzinfo:
        try:
            return moment.astimezone(UTC)
        except OverflowError:  # an offset at the very edge of the calendar
            pass
    return datetime.combine(moment, moment.time(), UTC)  # far quicker than `replace`


def _moment(value: object) -> object:
    """Python reads more forms of a time than msgspec does, such as a date alone."""
    try:
        return datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        return value
