"""Writing a command's output to its log: masked, bounded, and never held whole in memory."""

import os
import re
from collections import deque
from pathlib import Path
from typing import BinaryIO

from keystone.ecosystems.registry import pattern
from keystone.text.clean import one_line, strip_ansi
from keystone.text.patterns import regex
from keystone.text.secrets import MASK

MAX_HEAD_BYTES = 128 * 1024 * 1024
MAX_TAIL_BYTES = 4 * 1024 * 1024
EXCERPT_BYTES = 128 * 1024  # of each end of a log, searched for the line that explains a failure
RECENT_BYTES = 2048
LINE_CHARACTERS = 1000

# The likeliest explanation first. A wrapper's own complaint says only that something failed.
_EXPLANATIONS = (
    regex(
        r"^E {2,}\S|\b[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: |^(?:FAIL|FAILED|not ok)\b"
        r"|(?i:(?<![\w./-])(?:error|fatal|panic)(?:\[\w+\]| TS\d+)?:)|^\[ERROR\] \S"
        r"|: (?:command )?not found$|^g?make\S* \S+ No such file|"
        r"No module named|^\S+:\d+(?::\d+)?:? \S"
    ),
    regex(
        r"(?<![\w./-])(?<!\b0 )(?<!\bno )"
        r"(?:errors?|fail(?:ed|ure)?|cannot|could not|denied|refused|no such|not met)"
        r"(?![\w/-]|\.\w)",
        re.I,
    ),
)
_NOISE = regex(
    rf"^(?:g?make\S* (?:\*|\w+ dir)|[>$] |{pattern(lambda each: each.running.noise)})|(?i:warning:)"
)


class LogWriter:
    """Keeps the head and the tail of the output, with a line between that says what was cut."""

    def __init__(self, file: BinaryIO, secrets: tuple[str, ...]) -> None:
        self._file = file
        self._secrets = [os.fsencode(secret) for secret in secrets]
        self._undecided = b""
        self._size = 0
        self._tail: deque[bytes] = deque()
        self._tail_size = 0
        self._recent = b""

    def write(self, chunk: bytes) -> None:
        data = self._undecided + chunk
        cut = self._safe_length(data)
        self._undecided = data[cut:]
        self._keep(data[:cut])

    def finish(self) -> None:
        self._keep(self._undecided)
        if (dropped := self._size - MAX_HEAD_BYTES - self._tail_size) > 0:
            self._file.write(f"\n[keystone: {dropped} bytes of output left out]\n".encode())
        self._file.writelines(self._tail)
        self._file.flush()

    def latest_line(self) -> str:
        return _last_line(_lines(self._recent))

    def _safe_length(self, data: bytes) -> int:
        """How much can be masked now, leaving whatever may be the start of a secret."""
        cut = len(data)
        for secret in self._secrets:
            at = data.find(secret[:1], max(0, len(data) - len(secret) + 1))
            while at >= 0 and not secret.startswith(data[at:]):
                at = data.find(secret[:1], at + 1)
            cut = min(cut, at) if at >= 0 else cut
        for secret in self._secrets:  # the cut must not divide a whole one
            at = data.find(secret, max(0, cut - len(secret) + 1), cut + len(secret) - 1)
            cut = at if at >= 0 else cut
        return cut

    def _keep(self, data: bytes) -> None:
        for secret in self._secrets:
            data = data.replace(secret, MASK.encode())
        room = max(0, MAX_HEAD_BYTES - self._size)
        self._size += len(data)
        self._recent = (self._recent + data[-RECENT_BYTES:])[-RECENT_BYTES:]
        if room:
            self._file.write(data[:room])
            self._file.flush()
        if rest := data[room:]:
            self._tail.append(rest)
            self._tail_size += len(rest)
            while self._tail_size - len(self._tail[0]) >= MAX_TAIL_BYTES:
                self._tail_size -= len(self._tail.popleft())


def telling_lines(log: Path) -> tuple[str, str]:
    """The line that best says what went wrong, if any does, and the last line."""
    with log.open("rb") as file:
        data = file.read(EXCERPT_BYTES)
        if (tail_start := log.stat().st_size - EXCERPT_BYTES) > EXCERPT_BYTES:
            file.seek(tail_start)
            data += b"\n"
        lines = _lines(data + file.read(EXCERPT_BYTES))
    found = (
        line for pattern in _EXPLANATIONS for line in lines
        if pattern.search(line) and not _NOISE.search(line)
    )  # fmt: skip
    return one_line(next(found, "")), _last_line(lines)


def _lines(data: bytes) -> list[str]:
    text = strip_ansi(data.decode(errors="replace"))
    return [line.strip()[:LINE_CHARACTERS] for line in text.splitlines() if line.strip()]


def _last_line(lines: list[str]) -> str:
    return one_line(lines[-1]) if lines else ""
