import shutil
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict

from keystone.model.events import Event
from keystone.store import events, layout, telemetry
from keystone.store.event_line import Skipped
from keystone.store.events import History, read_events
from tests.support.history import Log, shell_line


def read(*roots):
    history = History(roots)
    return [line for batch in history.batches() for line in batch], history


def test_events_come_back_as_written_in_file_order(tmp_path):
    late = Event("verify", "2026-02-02T00:00:00Z", "verify-fail-bug", failed_tests=("é\u2028",))
    for event in (late, Event("gate", "2026-02-01T00:00:00Z", "gate-verified")):
        telemetry.append(tmp_path, asdict(event))
    Log(tmp_path, "2026-01-01").raw("damaged").add("plan")
    found = list(read_events(tmp_path))
    assert [event.skill for event in found] == ["writing-plan", "verify", "gate"]
    assert found[1].failed_tests == late.failed_tests


def test_a_project_without_a_log_has_no_events(tmp_path):
    assert list(read_events(tmp_path)) == []
    (tmp_path / layout.EVENTS / "folder.jsonl").mkdir(parents=True)
    assert read(tmp_path)[0] == []


def test_identical_script_lines_are_two_events_but_a_copied_file_adds_none(tmp_path):
    Log(tmp_path / "a").raw(shell_line()).raw(shell_line()).raw("damaged")
    copy = Log(tmp_path / "b").raw("\ufeff" + shell_line(), b"\r\n").raw("damaged", b"\r\n")
    assert len(read(tmp_path / "a")[0]) == 2
    lines, history = read(tmp_path / "a", tmp_path / "b")
    assert (len(lines), history.duplicates, history.skipped) == (2, 1, {Skipped.DAMAGED: 1})
    copy.raw(shell_line()).raw(shell_line(), b"")
    assert len(read(tmp_path / "a", tmp_path / "b")[0]) == 3


def test_pulled_events_join_the_history_but_not_the_own_log(tmp_path):
    Log(tmp_path / "ours").add("plan")
    shutil.copytree(tmp_path / "ours", tmp_path / "theirs")
    Log(tmp_path / "theirs", "2026-02-17").add("code")
    for origin in ("ci", "laptop"):
        pulled = tmp_path / "ours/.keystone/shared" / origin / "events"
        shutil.copytree(tmp_path / "theirs" / layout.EVENTS, pulled)
    lines, history = read(tmp_path / "ours")
    assert ([line.skill for line in lines], history.duplicates) == (
        ["writing-plan", "implement"],
        3,
    )
    assert len(list(read_events(tmp_path / "ours"))) == 1


def test_a_line_over_the_limit_is_one_damaged_line(tmp_path):
    Log(tmp_path).add("plan").raw(shell_line(note="x" * 3 * events.MAX_LINE_BYTES)).add("code")
    lines, history = read(tmp_path)
    assert (len(lines), history.skipped) == (2, {Skipped.DAMAGED: 1})


@given(
    files=st.lists(st.lists(st.integers(0, 19), max_size=25), min_size=1, max_size=4),
    chunk=st.sampled_from([1, 400, 5000]),
)
def test_copies_are_found_in_any_order_and_across_chunks(
    tmp_path_factory, monkeypatch, files, chunk
):
    monkeypatch.setattr(events, "_CHUNK_BYTES", chunk)
    folder, expected = tmp_path_factory.mktemp("clones"), Counter()
    for clone, numbers in enumerate(files):
        log = Log(folder / str(clone))
        for n in numbers:
            ts = f"2026-02-01T00:00:{n // 3:02}Z"
            log.raw(shell_line(ts=ts, note=str(n), id=f"id{n}" if n % 4 else None))
        expected |= Counter({str(n): 1 if n % 4 else numbers.count(n) for n in numbers})
    assert Counter(line.note for line in read(*folder.iterdir())[0]) == expected
