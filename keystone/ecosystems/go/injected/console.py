"""Turns the events of `go test -json` back into the text that the project's flags asked for."""

import json
import signal
import sys
from collections import defaultdict
from typing import Any, BinaryIO

MAX_HELD_LINES = 10_000  # for each test
CHATTER = ("=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "PASS\n")


def write(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()


def show(text: str) -> None:
    write(sys.stdout.buffer, text.encode(errors="replace"))


class Brief:
    """Like `go test` without -v: a test's output is shown only if it does not pass."""

    def __init__(self) -> None:
        self._held: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)

    def read(self, event: dict[str, Any]) -> None:
        held, test = self._held[event.get("Package", "")], event.get("Test")
        text = event.get("Output", "")
        if text.startswith(CHATTER):
            return
        if not test:
            if text.startswith("FAIL"):  # the process died, and these tests never ended
                show("".join(line for lines in held.values() for line in lines))
                held.clear()
            show(text)
        elif event["Action"] == "fail":
            show("".join(held.pop(test, [])))
        elif event["Action"] in ("pass", "skip"):
            held.pop(test, None)
        elif len(lines := held.setdefault(test, [])) < MAX_HELD_LINES:
            lines.append(text)


def parse(line: bytes) -> dict[str, Any] | None:
    try:
        event = json.loads(line)
    except ValueError:
        return None
    return event if isinstance(event, dict) and "Action" in event else None


def main(style: str) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    brief = Brief()
    for line in sys.stdin.buffer:
        event = parse(line)
        if event is None:
            write(sys.stderr.buffer, line)
        elif style == "json":
            write(sys.stdout.buffer, line)
        elif style == "verbose":
            show(event.get("Output", ""))
        else:
            brief.read(event)


if __name__ == "__main__":
    main(sys.argv[1])
