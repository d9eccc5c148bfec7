import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from keystone.errors import KeystoneError
from keystone.evidence.runs import evidence_line
from keystone.system import process_tree
from keystone.system.process import run_process
from keystone.system.watchdog import wait_for_watchdog
from tests.support.processes import still_running

# Each sleeper writes its process id. The second leaves the group, the third ignores SIGTERM.
SLEEPERS = (
    "sleep 300 & echo $! >> pids; set -m; sleep 300 & echo $! >> pids; set +m;"
    " (trap '' TERM; exec sleep 300) & echo $! >> pids; echo ready"
)
CALLER = """
import os, signal, sys, threading, time
from pathlib import Path
from keystone.system.process import run_process
signal.signal(signal.SIGTERM, signal.default_int_handler)
def run(**options):
    run_process(sys.argv[1], cwd=Path(), env=os.environ, log=Path("log"), timeout=300, **options)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(process_tree, "GRACE_SECONDS", 0.1)
    defaults = {"cwd": tmp_path, "env": os.environ, "log": tmp_path / "log", "timeout": 60}
    return lambda command, **options: run_process(command, **defaults | options)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_sleepers_end(folder):
    assert len((folder / "pids").read_text().split()) == 3
    wait_until(lambda: not still_running(folder / "pids"))


def test_gives_the_status_and_the_telling_lines(run):
    done = run(
        "echo '0 errors so far'; printf '\\033[31merror: bad \\377\\n' >&2; echo end; exit 3"
    )
    assert (done.exit_status, done.first_error, done.last_line) == (3, "error: bad \ufffd", "end")
    assert not done.leaked


def test_death_by_signal_reads_as_in_a_shell(run):
    assert run("kill -9 $$").exit_status == 137


def test_stdin_is_closed_unless_given(run):
    assert run("wc -c").last_line == "0"
    assert run("wc -c", stdin=b"x" * 500_000).last_line == "500000"
    assert run("true", stdin=b"x" * 500_000).exit_status == 0


def test_secrets_reach_neither_the_log_nor_the_result(run):
    done = run("API_TOKEN=opensesame; printf open; sleep 0.1; echo sesame $API_TOKEN")
    assert Path(done.log).read_text() == "*** ***\n"
    assert "opensesame" not in repr(done)


def test_a_leaked_child_is_ended_and_not_waited_for(run, tmp_path):
    done = run(SLEEPERS)
    assert (done.exit_status, done.leaked) == (0, True)
    assert evidence_line(done).endswith("ready (it left a process running, which was ended)")
    assert_sleepers_end(tmp_path)


def test_the_time_limit_ends_everything(run, tmp_path):
    assert run(f"{SLEEPERS}; wait", timeout=2).timed_out
    assert_sleepers_end(tmp_path)


def test_an_interrupt_ends_everything(run, tmp_path):
    def interrupt(line):
        if line == "ready":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(f"{SLEEPERS}; wait", progress=interrupt)
    assert_sleepers_end(tmp_path)


@pytest.mark.parametrize("daemon", [True, False])
def test_a_run_in_another_thread_ends_with_the_main_thread(tmp_path, daemon):
    script = f"{CALLER}threading.Thread(target=run, daemon={daemon}).start(); time.sleep(300)"
    log = tmp_path / "log"
    argv = [sys.executable, "-c", script, f"{SLEEPERS}; wait"]
    with subprocess.Popen(argv, cwd=tmp_path, stderr=subprocess.DEVNULL) as keystone:
        wait_until(lambda: log.exists() and "ready" in log.read_text())
        keystone.send_signal(signal.SIGTERM)
    assert_sleepers_end(tmp_path)


def test_after_a_kill_the_lock_is_free_only_when_everything_has_ended(tmp_path):
    log = tmp_path / "log"
    argv = [sys.executable, "-c", f"{CALLER}run(lock=Path('lock'))", f"{SLEEPERS}; wait"]
    with subprocess.Popen(argv, cwd=tmp_path) as keystone:
        wait_until(lambda: log.exists() and "ready" in log.read_text())
        keystone.kill()
    wait_for_watchdog(tmp_path / "lock")
    assert not still_running(tmp_path / "pids")


def test_where_processes_cannot_be_listed_the_group_is_still_ended(run, tmp_path, monkeypatch):
    def refuse():
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(psutil, "pids", refuse)
    assert not run("true").leaked
    assert run("sleep 300 & echo $! > pids").leaked
    wait_until(lambda: not still_running(tmp_path / "pids"))


def test_a_line_longer_than_the_log_stays_out_of_memory(tmp_path):
    script = f"{CALLER}import tracemalloc as t; t.start(); run(); print(t.get_traced_memory()[1])"
    command = "head -c 200000000 /dev/zero; echo; echo the end"
    peak = subprocess.check_output([sys.executable, "-c", script, command], cwd=tmp_path)
    with (tmp_path / "log").open("rb") as log:
        size = log.seek(-8, os.SEEK_END)
        assert log.read() == b"the end\n"
    (tmp_path / "log").unlink()
    assert int(peak) < 20_000_000
    assert size < 150_000_000


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_explained(run):
    with pytest.raises(KeystoneError, match="No space left"):
        run("yes", log=Path("/dev/full"))


def test_a_missing_folder_is_explained(run, tmp_path):
    with pytest.raises(KeystoneError, match=r"Cannot start a command in .*absent"):
        run("true", cwd=tmp_path / "absent")
