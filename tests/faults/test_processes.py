"""Signals, hanging tests and hostile output."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import tiny
from tests.support.processes import still_running
from tests.support.repo import KEYSTONE
from tests.support.shop import reasons

PEAK_MEMORY = """
import sys
from keystone.cli.entry import main
status = main()
print(next(line for line in open("/proc/self/status") if "VmHWM" in line), file=sys.stderr)
sys.exit(status)
"""


def hanging(pids):
    """A test that starts a child, notes both process ids, and never ends."""
    child = "subprocess.Popen(['sleep', '600'])"
    note = f"open({str(pids)!r} + '~', 'w').write(f'{{os.getpid()}} {{child.pid}}')"
    return (
        f"child = {child}; {note}; os.rename({str(pids)!r} + '~', {str(pids)!r}); time.sleep(600)"
    )


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)],
)
def test_a_signal_leaves_nothing_running_and_nothing_recorded(make_repo, tmp_path, number, status):
    pids = tmp_path / "pids"
    repo = tiny.ready(make_repo(tiny.project(hanging(pids))))
    before = repo.state()
    run = subprocess.Popen(
        [KEYSTONE, "verify"],
        cwd=repo.path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may be ignoring it
    )
    eventually(pids.exists)
    run.send_signal(number)
    assert (run.communicate()[1], run.returncode) == (b"", status)
    eventually(lambda: not still_running(pids))
    assert repo.state() == before


def test_a_hanging_test_is_blocked_at_the_time_limit(make_repo):
    repo = make_repo(tiny.project("time.sleep(600)", "[run]\ntimeout = 1\n"))
    assert reasons(repo.json("verify", expect=12))[0] == "timeout"


def test_bytes_that_are_not_utf8_in_output_messages_and_names(make_repo):
    body = r"os.write(1, b'\xff\xfe\x00\x1b[2J'); self.fail(os.fsdecode(b'caf\xe9 \x1b[31m'))"
    repo = tiny.ready(make_repo(tiny.project(body)))
    repo.write({"caf\udce9.py": b"# \xe9\nx = 1\n"})
    assert "caf" in repo.json("verify", expect=10)["blocking_reasons"][0]["detail"]
    for words in (("diagnose",), ("review",), ("review", "--json"), ("report",), ("retro",)):
        assert "\x1b" not in repo.keystone(*words).stdout


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs /proc")
def test_two_gigabytes_of_output_are_not_held_in_memory(make_repo):
    body = r"for _ in range(2048): sys.stdout.buffer.write((b'x' * 1023 + b'\n') * 1024)"
    repo = tiny.ready(make_repo(tiny.project(body, "[run]\nkeep = 1\n")))
    done = repo.run(sys.executable, "-c", PEAK_MEMORY, "verify", expect=0)
    assert int(done.stderr.split()[1]) < 100_000  # kB

    repo.write(tiny.project(config="[run]\nkeep = 1\n"))
    repo.keystone("verify")
    logs = list(repo.path.glob(".keystone/runs/*/logs/*"))
    assert [log.stat().st_size < 1000 for log in logs] == [True]  # the old log was pruned
    assert len(list(repo.path.glob(".keystone/runs/*/receipt.json"))) == 2
