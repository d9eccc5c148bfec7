"""Appending to the telemetry log. `model.events.Event` describes a line."""

import json
import os
import time
from collections.abc import Mapping

from keystone.store import disk, layout
from keystone.store.layout import Root
from keystone.store.state import read_values
from keystone.text.secrets import masked, secret_values

FORMAT_VERSION = 1


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def new_id() -> str:
    """For runs and blocks: it sorts by time, and two clones never make the same one."""
    return time.strftime("%Y%m%d-%H%M%S-", time.gmtime()) + os.urandom(3).hex()


def append(root: Root, fields: Mapping[str, object]) -> None:
    """Writes one event, as `asdict(event)` gives it. The caller holds the lock."""
    if not is_off(root):
        month = str(fields["ts"])[:7]
        disk.append_lines(f"{root}/{layout.EVENTS}/{month}.jsonl", line_of(fields))


def is_off(root: Root) -> bool:
    return layout.has_state(root) and read_values(root).get("telemetry_consent") == "off"


def line_of(fields: Mapping[str, object]) -> bytes:
    line: dict[str, object] = {"skill": None, "ts": None, "decision": None, "confidence": 1.0}
    line |= {name: value for name, value in fields.items() if not _is_empty(value)}
    if line["skill"] == "verify":
        line.setdefault("verify_result", None)  # blocked
    line |= {"version": FORMAT_VERSION, "id": os.urandom(8).hex()}
    return json.dumps(masked(line, secret_values()), separators=(",", ":")).encode() + b"\n"


def _is_empty(value: object) -> bool:
    return value is None or value is False or value == ()
