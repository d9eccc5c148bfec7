import json

import pytest
from msgspec.structs import fields

from keystone.model.events import Event
from keystone.store.event_line import Skipped, decode_events, decode_lines
from tests.support.history import shell_line


def test_every_field_of_an_event_is_read_back():
    samples = {bool: True, tuple: ("a", "b")}
    values = {f.name: samples.get(type(f.default), "x") for f in fields(Event)}
    values |= dict.fromkeys(("version", "test_pass", "test_fail", "test_skip", "job_steps"), 1)
    values |= dict.fromkeys(("confidence", "coverage", "test_seconds", "job_seconds"), 0.5)
    values["ts"] = "2026-01-31T09:30:00Z"
    assert decode_events([json.dumps(values).encode()]) == [Event(**values)]


@pytest.mark.parametrize(
    ("field", "written", "read"),
    [
        ("test_pass", "12", 12),
        ("test_pass", "", None),
        ("test_pass", "many", None),
        ("coverage", "81.5", 81.5),
        ("coverage", "nan", None),
        ("coverage", 250, None),
        ("test_seconds", -1, None),
        ("verify_result", "", None),
        ("escalate", "true", True),
        ("reasons", None, ()),
        ("block", {"id": 1}, None),
        ("version", "1.0.0", None),
        ("note", "\udc80", "\udc80"),
        ("ts", "2026-02-01T01:30:00+02:00", "2026-01-31T23:30:00Z"),
        ("ts", "2026-02-01T01:30:00-0100", "2026-02-01T02:30:00Z"),
        ("ts", "2026-02-01 01:30:00", "2026-02-01T01:30:00Z"),
        ("ts", "2026-02-01T01:30:00.123456789Z", "2026-02-01T01:30:00Z"),
        ("ts", "2026-02-01", "2026-02-01T00:00:00Z"),
        ("ts", "0001-01-01T00:00:00+23:00", "0001-01-01T00:00:00Z"),
        ("ts", 1769909400, "2026-02-01T01:30:00Z"),
    ],
)
def test_an_odd_field_never_costs_the_event(field, written, read):
    (event,) = decode_events([shell_line(unknown=[1], **{field: written}).encode()])
    assert (event.decision, getattr(event, field)) == ("verify-pass", read)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (b" \r\n", Skipped.BLANK),
        (b'{"skill": "ver', Skipped.DAMAGED),
        (b"[1]", Skipped.DAMAGED),
        (b"{}", Skipped.DAMAGED),
        (b"\xff\x00", Skipped.DAMAGED),
        pytest.param(b'{"a":' + b"[" * 100_000, Skipped.DAMAGED, id="deep"),
        (shell_line(ts="yesterday").encode(), Skipped.DAMAGED),
        (shell_line(skill="").encode(), Skipped.DAMAGED),
        (shell_line().encode() * 2, Skipped.DAMAGED),
        (shell_line(version=2).encode(), Skipped.NEWER),
        (b'{"version": "2.1", "stage": "verify"}', Skipped.NEWER),
    ],
)
def test_an_unreadable_line_spoils_only_itself(text, why):
    lines, skipped = decode_lines(
        [text, shell_line().encode(), text, shell_line("blocked").encode()]
    )
    assert [line.decision for line in lines] == ["verify-pass", "verify-blocked"]
    assert skipped == {0: why, 2: why}
